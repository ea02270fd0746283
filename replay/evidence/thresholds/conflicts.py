"""The numbers behind conflicts between a node and what is on the display. Colours are in levels of 0 to 255."""

# Covers

FREE_SHARE = 0.3
"""A control with less than this share in the clear is covered: a person would not aim at such a sliver."""
FREE_PARTS_KEPT = 8
"""Only the largest free rectangles are followed from one obstacle to the next, which keeps the cost linear."""
DRAWER_WIDTHS = (0.15, 0.97)
"""Shares of its layout's width: a drawer is 256 dp or more even on a tablet, and leaves a strip for the scrim."""
STAND_IN_SHARE = 0.3
"""A bare view up to this share of the window may be a card's own touch area. A larger one is a scrim."""

# Slivers

HAIRLINE_DP = 4
"""Nothing can be made out in a control that shows less than this."""
LOWEST_LINE_DP = 12
"""No whole line of text is lower, so a lower control at the edge of a list is cut off."""
FILLED = 0.7
"""The least share of a box's height that a text fills when the box wraps it with no padding."""

# Text

LABELS_READ = 3
"""How many labels are read in or around a control. One alone may be meant only for screen readers."""
SURE_OF_LETTERS = 0.93
"""A reading that is nearly the claimed text is another text only if OCR is this sure of each of its letters."""
LINES_READ = 3
"""A label that shows in none of its first lines is not there; an icon above it may count as one or two."""
LENGTH_READ = 20
"""In line heights, some 40 letters. No further line is begun after that, since reading costs by length."""
SEARCHED_SHARE = 0.1
"""The text detector's time grows with the area, so it searches only boxes up to this share of the screen."""
LEGIBLE_LETTERS = 3
"""Icons read as one or two characters."""

# Lettering that cannot be read

LINE_EMS = (0.38, 1.3)
"""The least and the most that a line's ink is high, allowing for narrow and wide faces."""
TALL_LINE_EMS = (0.55, 1.7)
"""The same for Arabic, and for a text with marks above or below its letters."""
SQUARE_LINE_EMS = (0.75, 1.2)
"""The same for Korean, whose letters fill a square."""
SPACE = (0.12, 0.3)
"""In line heights: no space leaves a narrower gap than the first, and few letters leave one as wide as the second."""
SPACE_SLACK = 0.1
"""The share of a text's length by which a space may be off the place that average letters would give it."""
ICON_WIDTH = 1.4
"""In its own heights. Ink that stands apart and is no wider may be an icon."""
SHORTEST_CUT = 12
"""A text of fewer letters than this has room in any label."""
WIDEST_PADDING = 3
"""In line heights. A text that is set against a side of its box stands no farther from it."""
LESS_ROOM = 0.9
"""A label with less than this share of its recorded room may be cut short."""
SAME_LETTERS = 0.85
"""The worst stretch of a label fits its recorded picture better than this, in the same face at any size."""
OTHER_LETTERS = 0.7
"""In the same face, only other letters fit worse than this."""

# Drawings

SAME_PATCH = 40
"""No patch of a recompressed crop differs by more than this; a changed glyph differs by twice as much."""
SAME_FLAT_COLOUR = 8
"""Compression keeps a flat colour to within this."""
LIKE_RECORDED = 0.6
"""Likeness to the recorded drawing. On real screens a control scores above it, and what covers one below 0.5."""
AS_RECORDED = 0.9
"""A likeness that only the same drawing reaches."""
EDGE_REACH = 2
"""Pixels to either side of a box's edge that are compared, to get past anti-aliasing."""
SHAPE_CONTRAST = 6
"""A card differs from its page by as little as this."""
STRAY_CROSSINGS = 4
"""The rim of a round button behind an icon crosses its bounds this often; lettering or a photo, far more."""
OFF_CENTRE = 0.17
"""Icons are centred in their bounds, but for a badge or uneven padding."""
CENTRED = 0.06
"""Nine icons in ten are this near the middle, and one cover's shape in forty."""
FRAMED_SHARE = 0.1
"""In a box that is larger than this share of the screen, whatever covers it is about in the middle too."""
PLATE_SHARE = 0.4
"""An app's icon takes at least this share of its cell's shorter side."""
STRAY_INK = 0.05
"""A divider or a wallpaper may graze the middle of a box, up to this share of the control's own outlines."""
CUT_PROPORTION = 0.75
"""A box whose proportions changed by more than this was stretched, or is cut by the edge of a list."""
FAINT_CONTRAST = 40
"""Material's faintest ink, a disabled icon, differs from its ground by 60 or more. This is a trace under a veil."""
SWITCH_LOOKS_APART = 60
"""A switch's two looks must differ by this much in some patch for the pixels to tell its state."""
SWITCH_SHIFT_DP = 12
"""How far a drawn switch may lie from where its label puts it: less than half of the lowest row that takes a touch."""
SWITCH_OUTLINE_DP = 4
"""A box's outline lies within this distance of what a touch redraws in it."""
SWITCH_NEARER = 0.5
"""A drawn switch has a recorded look if it differs from that by less than this share of what it does from the other."""
WIDE_BOX = 2.0
"""A box this much wider than high may align its content to one side."""

# Scrims

SCRIM_GREYS = (60, 180)
"""What Android's scrims, from 32 to 75 percent black, make of a white page."""
SCRIM_NOISE = 10
"""How evenly a scrim darkens, allowing for off-white pages and compression."""
SCRIM_SHARE = 0.08
"""The least of the screen that a scrim shows on, as it does beside a drawer."""
SCRIM_LIGHT_LEFT = 0.75
"""The lightest scrim leaves 68 percent of the light; a pressed or restyled control keeps more."""

# Neighbours

NEIGHBOUR_REACH = 0.035
"""A label this near above or below, as a share of the screen's longer side, is under the same cover or none."""
SIDEWAYS_WEIGHT = 0.2
"""Banners, sheets and keyboards span the screen, so distance across counts for less than distance down."""

# Pages that are not ready

NOTICE_LETTERS = 48
"""A notice such as "Loading your orders, please wait…" is no longer. A longer text with an ellipsis was cut."""
VOID_DP = 120
"""The least height without a word or a control in which placeholders are looked for: two rows of a list."""
PLACEHOLDERS = 3
"""So many plain blocks, one above another, stand for content. One or two may be a picture or a gauge."""

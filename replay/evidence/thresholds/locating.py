"""The numbers behind naming a control and finding it again in a tree."""

# Controls

BACKDROP_SHARE = 0.4
"""A clickable container above this share of the screen only swallows touches. No row or card is as large."""
SPECK_DP = 1.5
"""A web page hides a text that is only for screen readers in a box of one pixel. Rounding decides if that shows."""
SAME_OFFSET = 2
"""Pixels by which two copies of one row layout may differ, from rounding dp."""
GAP_SHARE = 0.06
"""A leaf with no label above this share of the screen is a surface to draw on. A 96 dp button is under half of it."""
CANVAS_SHARE = 0.25
"""A surface above this share of the screen is a page to draw on, or the area outside a sheet. It may be empty."""
EDGE_SHARE = 0.15
"""A touch that is carried to a control of another size keeps this far from its edges."""
TRACK_INSET = 16
"""The dp between each end of a slider and its track, in the framework's and Material's styles."""
CLIPPED_SHARE = 0.5
"""A row that shows less than this share of its height is scrolled in first: its label may be the part cut off."""
ROOMY = 48
"""The dp of a cut control that are enough to touch, however long it is: Material's smallest touch target."""
SLIVER_SHARE = 0.03
"""A control at the edge of a list that shows less than this share of the list's height is cut off."""

# Names

LONGEST_SELECTOR = 80
"""Longer text is content, which changes and makes a selector hard to read."""
NAMES_TRIED = 4
"""How many of a control's labels, row texts or containers are tried in a selector. Later ones read badly."""
SEARCH_BAR = 0.4
"""A search control above this share of the screen's width is a bar, whose words are a suggestion."""
CLOSE_SPELLING = 0.75
"""A text that is this alike in its letters may be a slip for another."""
CANDIDATES_SHOWN = 5
"""More candidates than this do not help a person to choose."""

# Comparing two screens

HOLDERS = 3
"""How many containers up a control's place in the tree is compared. Higher ones are the same for the whole page."""
MIXED_LIST = 3
"""Among this many rows, a layout or an id that occurs once is the row's own and not every row's."""
NEARBY_SHARE = 0.3
"""A control that is offered for a target counts for more within this share of the screen from the recorded place."""
SHORTLIST = 4
"""How many live controls are heard as rivals. Any further one is behind these."""
LOOKED_AT = 12
"""How many of the likeliest controls have their pictures compared, at about a millisecond each."""
CONTROL_SHIFT = 16
"""The dp by which a control may shift and still be in its place: one margin of the Material grid."""
SIZE_TOLERANCE = 0.1
"""The share by which a side may differ, from rounding and fonts."""
MOST_NAMES_KEPT = 0.7
"""With this share of their words in common, two screens say the same, however their names are put together."""
FEW_NAMES_KEPT = 0.35
"""Below this share of the names in common, it is another page or another language."""
SAME_ICON = 0.8
"""One icon at two densities, in two themes or through JPEG is at least this alike."""
OTHER_ICON = 0.45
"""Unrelated icons are less alike than this. Between the two lie redrawn icons, which prove nothing."""
CLOSER_ICON = 0.1
"""Copies of one icon differ in likeness by less than this."""
PHOTO = 72
"""A picture that is wider than this in dp is no icon, and keeps its colours in any theme."""
STRETCHED = 1.3
"""A control that is this much wider than tall is no icon, and with this much more width its picture differs."""
DIALOG_SHARE = 0.7
"""A window up to this share of the screen is a dialog or a sheet."""
DIALOG_CONTROLS = 12
"""A title, a few lines, a check box and three buttons. A panel with more is a page."""

# Translation

FEWEST_TRANSLATED = 2
"""One label in other words is a rename, not a translation."""
SAME_LAYOUT = 0.8
"""A translated page keeps this share of its controls at least. A longer text may push a few off the screen."""
FEWEST_IN_ONE_ALPHABET = 4
"""Where the letters do not show another language, fewer texts in other words may be another dialog."""
TRANSLATED_TO_KEPT = 3
"""There, so many texts must differ for each that does not, such as "OK" or a brand."""
SHORTEST_PATTERN = 5
"""A shorter run of rows may repeat by chance further down a list."""

WIDEST_ROW = 60
"""More labels than this at one height are a pile, not a row: a week's calendar or a wide table has under 30."""

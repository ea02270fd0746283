"""The numbers behind reading and matching pixels. Colours are in levels of 0 to 255."""

# Ink

INK_CONTRAST = 24
"""JPEG noise on a flat colour stays under this, and disabled grey text on white is above it."""
INK_SHARE_OF_PEAK = 0.3
"""Beside strong ink, anything fainter than this share of it is a halo, a shadow or JPEG ringing."""
BLANK_PIXELS = 6
"""Fewer inked pixels than this are specks. A full stop at the lowest density has about as many."""

# Reading text

LINE_MARGIN = 0.25
"""The recogniser was trained on lines with some room around them; this is a share of the line's height."""
SMALLEST_LINE = 5
"""No script can be read at fewer pixels of height."""
READABLE_SHARE = 0.8
"""A text can be checked by OCR when the model knows this share of its letters and digits."""
TEXT_LIKELIHOOD = 0.3
"""The detector's own published cut between text and ground."""
TEXT_SEARCH_SIDE = 1280
"""The longer side at which a region is searched for text: 12 sp text on a phone is still 16 pixels high."""

# Likeness of two crops

PATCH_SIDE = 4
"""Crops are compared in patches of this many pixels: JPEG noise averages out, and one changed digit does not."""
SAME_PROPORTIONS = 0.05
"""Rounding to another density changes a box's proportions by less than this."""
HASH_WEIGHT = 0.35
"""The hashes' share in a likeness. They forgive stroke weight, while correlation tells fine shapes apart."""

COLOURED = 40
"""Ink whose channels spread less than this is grey, or the faint tint that a theme gives to grey."""
OTHER_HUE = 30
"""Degrees on the colour wheel. Red and orange are this far apart; a theme's lighter shade of one colour is nearer."""
LINK_SHARE = 0.8
"""Coloured letters are links while they are less than this share of a text. More is a coloured text."""

# Assertions about pixels

SAME_FILL = 4
"""A control whose commonest colour is this near to what surrounds it has no fill of its own."""
CHANGED_LEVELS = 10
"""A flat area that JPEG has been through stays within this of its colour."""
CHANGED_SHARE_OF_EDGE = 0.2
"""Beside an edge, JPEG's error grows to this share of the step."""

# A tester's picture file

WIDEST_SCALE = 3.0
"""How much larger or smaller than its file a picture may be drawn: Android's densities run from 160 to 480 or so."""
COARSE_FIT = 0.7
"""A coarse correlation this high earns a close look."""

# Cutting a screen into regions. Lengths are in dp.

WORKING_SCALE = 1.5
"""Pixels a dp in the reduced image. Small text keeps its shape, and a stored half-size screenshot has about as many."""
PHONE_WIDTH = 400
TABLET_WIDTH = 800
"""The shorter side that is assumed when a capture has no density. Phones run from 360 to 430."""
EDGE_CONTRAST = 20
"""The weakest step in colour that is an edge: text behind a dialog's shade has more, a card's shadow less."""
RULE_LENGTH = 60
"""A straight edge this long is a divider, an underline or a frame. Icons stop at 56, the size of a floating button."""
LARGEST_REGION = 130
"""Anything taller is a picture or a panel, and is matched by a patch around the touch."""
WORD_GAP = 0.62
"""A space is under half the height of its line. An icon stands further than this from its label."""
DOT = 7
"""The dots and bars of menu icons, accents and punctuation are no thicker."""

# The spot under a touch

ON_THE_REGION = 4
"""A touch this near to a region needs no search for a button around it."""
FINGER_REACH = 24
"""Half of Android's smallest touch target: a finger this near to a region may have meant it."""
PATCH = 56
"""The side of the square that stands for a touch on a picture, where no region can be cut out."""
LEGIBLE_CONFIDENCE = 0.85
"""Drawn words are read with more confidence than this. Icons, textures and unknown scripts mostly get less."""

# Whether two regions show the same thing

LIKE_THUMBNAIL = 0.55
"""Regions whose thumbnails are less alike than this are not compared closely."""
LOOK_WEIGHT = 0.3
"""The share of an icon's likeness that comes from its hashed look. The rest is close correlation."""
SAME_DRAWING = 0.9
"""One drawing at two densities, in two themes or through JPEG is at least this alike."""
UNMISTAKABLE = 0.97
"""A likeness that needs neither the recorded place nor the recorded neighbours."""
IDENTICAL = 0.985
"""Two phrases this alike say the same, and need not be read."""
SIMILAR_PICTURE = 0.75
"""A redrawn icon is about this alike. So are some different ones, so it also needs its setting."""
SLID = 0.8
"""The correlation at which a place is worth a close look, when a picture is slid over the screen."""
SAME_REGION = 0.9
"""A place that overlaps a region by this share is that region."""
OTHER_SCALES = (0.85, 1.18, 0.72, 1.4)
"""Pictures that fill a share of the screen do not keep their size in dp. Steps this fine still correlate."""
OTHER_FONT = 0.6
"""Another font or font scale changes a phrase's height and proportions by less than this, as a logarithm."""
MOST_READINGS = 4
"""How many phrases are read in search of the recorded words, at some 15 ms each."""
LONG_LINE = 20
"""Two lines that begin with this many letters in common are one text, wrapped at another width."""

# A region's setting. Distances are in dp.

LANDMARK = 0.75
"""Regions whose thumbnails are this alike, and like no others, pair the two screens."""
NEIGHBOURS = 12
"""About the regions of its own row and of the rows above and below."""
IN_PLACE = 12
"""A layout shifts by this much from rounding, fonts and another status bar."""
NEARBY_DP = 40
"""Less than a row of a list."""
FAR_AWAY = 200
"""Beyond this, further is no less likely."""
SOME_SUPPORT = 0.2
GOOD_SUPPORT = 0.5
FIRM_SUPPORT = 0.75
"""Weighted shares of the neighbours: more than chance gives, those on one side, and those on every side."""
PLACE_WEIGHT = 0.2
"""The place's share in a setting. It is under twice the margin, so that place alone seldom breaks a tie."""
PICTURE_WEIGHT = 2
"""Between look-alikes, six points of likeness are a clear margin."""
CLEAR_MARGIN = 0.12
"""The least lead over the runner-up."""
LABEL_REACH = 32
"""How far above or below a region its label may be. Along its row, distance counts for a twelfth."""
LABELS_ASKED = 3
"""Further regions belong to the next row."""
ARRANGED = 0.3
LABEL_OF_TWIN = 0.6
"""How well a label must lie beside a candidate to speak for it, and beside a twin to say nothing."""
LABELLED = 0.45
"""The weighted share of its labels that a region with twins must keep. One of two may be a value that changes."""
CAPTION_BESIDE = 40
CAPTION_BELOW = 16
"""Material puts a caption up to 32 dp after its icon, or up to 8 below, and ink stops short of its bounds."""
CURSOR_DP = 3
CURSOR_HEIGHT_DP = 13
"""A text cursor is 2 dp wide, and taller than the stroke of a digit in the same field."""

# Placeholders

BLOCK_DP = (32, 6)
"""The bar that stands for a line of text is at least this wide and high. A divider is lower."""
BLOCK_SHADES = (5, 70)
"""How far a placeholder's colour is from its ground: more than compression's noise, and less than any ink."""
BLOCK_FILL = 0.75
"""The share of its box that a plain shape fills. A circle fills 0.79."""

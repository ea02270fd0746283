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

HASH_WEIGHT = 0.35
"""The hashes' share in a likeness. They forgive stroke weight, while correlation tells fine shapes apart."""

COLOURED = 40
"""Ink whose channels spread less than this is grey, or the faint tint that a theme gives to grey."""
OTHER_HUE = 30
"""Degrees on the colour wheel. Red and orange are this far apart; a theme's lighter shade of one colour is nearer."""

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
SIGHTED = 0.7
"""A coarse correlation this high earns a close look."""
CANDIDATES_SHOWN = 5
"""How many look-alikes a refusal lists."""

# Cutting a screen into marks. Lengths are in dp.

SKETCH_SCALE = 1.5
"""Pixels a dp in the reduced image. Small text keeps its shape, and a stored half-size screenshot has about as many."""
PHONE_WIDTH = 400
TABLET_WIDTH = 800
"""The shorter side that is assumed when a capture has no density. Phones run from 360 to 430."""
EDGE_CONTRAST = 20
"""The weakest step in colour that is an edge: text behind a dialog's shade has more, a card's shadow less."""
EDGE_SHARE_OF_PEAK = 0.3
"""An edge this much weaker than one beside it is ringing, or the ground that an icon lies on."""
RULE_LENGTH = 60
"""A straight edge this long is a divider, an underline or a frame. Icons stop at 56, the size of a floating button."""
LARGEST_MARK = 130
"""Anything taller is a picture or a panel, and is matched by a patch around the touch."""
WORD_GAP = 0.62
"""A space is under half the height of its line. An icon stands further than this from its label."""
DOT = 7
"""The dots and bars of menu icons, accents and punctuation are no thicker."""

# The spot under a touch

FINGER_REACH = 24
"""Half of Android's smallest touch target: a finger this near to a mark may have meant it."""
PATCH = 56
"""The side of the square that stands for a touch on a picture, where no mark can be cut out."""
SURE_READING = 0.85
"""Drawn words are read with more confidence than this. Icons and unknown scripts mostly get less."""

# Whether two marks show the same thing

WORTH_A_LOOK = 0.55
SAME_PICTURE = 0.9
IDENTICAL = 0.985
SIMILAR_PICTURE = 0.75
LANDMARK = 0.75
MOST_READINGS = 4
NEIGHBOURS = 12
LABEL_REACH = 32
IN_PLACE = 12
CLEAR_MARGIN = 0.12
GOOD_SUPPORT = 0.5
SOME_SUPPORT = 0.2

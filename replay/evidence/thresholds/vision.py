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

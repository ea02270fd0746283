"""The numbers behind naming a control and finding it again in a tree."""

# Controls

BACKDROP_SHARE = 0.4
"""A clickable container above this share of the screen only swallows touches. No row or card is as large."""
SAME_OFFSET = 2
"""Pixels by which two copies of one row layout may differ, from rounding dp."""
GAP_SHARE = 0.06
"""A leaf with no label above this share of the screen is a surface to draw on. A 96 dp button is under half of it."""
CLIPPED_SHARE = 0.5
"""A row that shows less than this share of its height is scrolled in first: its label may be the part cut off."""

# Names

LONGEST_LABEL = 80
"""Longer text is content, which changes and makes a selector hard to read."""
NAMES_TRIED = 4
"""How many of a control's labels, row texts or containers are tried in a selector. Later ones read badly."""
CANDIDATES_SHOWN = 5
"""More candidates than this do not help a person to choose."""

# Comparing two screens

HOLDERS = 3
SHARED_LETTERS = 3
KEPT_OF_LONGER = 0.25
KEPT_WORDS = 0.6
FEWEST_LANDMARKS = 3
PHONE_WIDTH = 390
SAME_FRAME = 0.7
FEWEST_TRANSLATED = 2
SHORTLIST = 6

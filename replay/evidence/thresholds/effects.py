"""The numbers behind proposing and checking outcomes. Colours are in levels of 0 to 255."""

# Pages

NAVIGATION_KEPT = 0.6
"""If less than this share of what a screen named is still there, another screen has taken its place."""
MOVED = 4
"""Pixels by which a row must shift to have scrolled. Layout jitters by less."""
SNACKBAR_TOP = 0.7
"""A snackbar begins below this share of the screen's height."""
SPLASH_TEXTS = 3
"""A splash screen has a name, a slogan and a version at most."""
ICON_DP = 72
ICON_SHAPE = 1.6
"""A description in a box that is no wider than this, in dp and in heights, names an icon."""
LIKE_ROWS = 3
"""Fewer like parts than this may be the buttons of a form."""

# Proposing

LINES_IN_EXPECT = 2
"""A tester reads every `expect`. The rest is in the outcome's file."""
LONGEST_LABEL = 48
"""Longer text is prose, and too long to read in a scenario."""
SHORTEST_ECHO = 3
"""A shorter input turns up inside other texts by chance."""
MOST_MESSAGES = 3
"""A step that adds more plain texts than this has opened a section, and only its heading is the message."""
MOST_KEY_CHANGES = 6
"""A step that alters more texts than this, as "select all" does, is known by the first."""
MOST_ICONS = 3
"""So many descriptions tell a page that has no words."""
MENU_SHARE = 0.5
"""A list in a window below this share of the screen is a menu."""
MOST_DRAWN_LINES = 8
"""A surface with more lines than this is an article or a feed."""

# Checking

MOST_JOINED_PAIRS = 40_000
"""Pages with more unpaired texts than 200 each have nothing to do with each other, and no joins are sought."""
EDITED_LIKENESS = 50
"""In percent. A line that is less like every recorded text was added by a person, and has no known place."""
REFLOW = 1.4
"""How much longer a page may be on a narrower screen, or with larger text."""
STICKY_DP = 8
"""A text that is as far from an edge on two screens, to within this, sticks to that edge."""
OTHER_LAYOUT = 1.5
"""A screen this much wider has another layout: Android's medium width begins at 600 dp, and a phone has about 400."""
TELLING_WORDS = 2
"""One label in common, such as OK or a brand, goes with any language."""
FEWEST_REWORDED = 3
REWORDED_TO_KEPT = 2
"""With no dictionary, a page is in another language if so many texts differ, and so many for each that does not."""

# Pictures

TOUCH_REACH = 0.12
"""How far around a touch its answer is looked for, as a share of the shorter side: about 48 dp on a phone."""
PICTURE_CELLS = 270
"""The shorter side is reduced to this many cells for comparing, which averages compression noise away."""
CHANGED_CONTRAST = 40
"""A cell has changed if it differs by more than this. A fading ripple and JPEG noise stay below it."""
CHANGED_CELLS = 12
"""Fewer changed cells are specks. The tick of a checkbox changes about twice as many."""
CARET_CELLS = 2
"""A change no wider than this is a blinking caret."""
SAME_PICTURE = 0.8
"""Likeness at which the live spot looked as recorded before the touch, so that it should do so afterwards too."""
OTHER_PICTURE = 0.45
"""Below this likeness two drawings are unrelated."""
STATUS_BAR = 0.04
"""A status bar of 24 dp is this share of a phone's longer side, or less."""
SHORTEST_DRAWN = 2
"""One character may be a marker's shape."""
LINE_DP = 12
"""Half the height of a line of text."""

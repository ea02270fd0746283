"""The numbers behind deriving and verifying effects. Colours are in levels of 0 to 255."""

# Deriving

MOST_SELECTORS = 3
"""A tester reads every effect, and each further selector is one more thing that another device may not show."""
NEW_THINGS_NAMED = 2
"""A heading says which screen it is, and one control of the body says that more than the chrome is there."""
CANDIDATES_TRIED = 40
"""Only this many of the best nodes are turned into selectors, which keeps a long list cheap."""
LONGEST_LABEL = 48
"""Longer text is prose or a headline: it is rewritten often, and is too long to read in YAML."""
HEADLINE_WORDS = 5
"""A row of a list that has more words than this is taken for an item of a feed."""
SHORTEST_ECHO = 3
"""A shorter label turns up inside other texts by chance."""
FOLD = 0.55
"""Of a scrolling page, about this share of the screen still shows on a small phone with large text."""
NAVIGATION_KEPT = 0.6
"""If less than this share of what a screen named is still there, another screen has taken its place."""
MOVED = 4
"""Pixels by which a row must shift to have scrolled. Layout jitters by less."""

# Verifying

SHARED_IDS = 0.3
"""A build that has less than this share of the recorded ids has stripped or renamed them."""
SAME_CHANGE = 0.5
"""The share of what each step brought that the other must bring too, to vouch for a named control that is absent."""
SAME_SHAPE = 0.6
"""The same, where neither ids nor labels can be compared and only the kinds of widget are left."""
TELLING_WORDS = 2
"""One label in common, such as Undo or OK, goes with any page."""
SHORT_PAGE = 8
"""A scrolling page with more new texts than this is a form or an article, and most of them are its template."""
LONGEST_CONTROL = 80
"""A longer description of something to touch sums up a card of data. It is not the name of a button."""
TOP_BAR = 0.15
"""A toolbar ends within this share of the screen's height."""
SNACKBAR_TOP = 0.7
"""A snackbar begins below this share of the screen's height."""
SPLASH_TEXTS = 3
"""A splash screen has a name, a slogan and a version at most."""
SLIVER_DP = 4
"""Of a control that shows less than this, no letter can be read."""
ICON_DP = 72
ICON_SHAPE = 1.6
"""A description in a box that is no wider than this, in dp and in heights, names an icon."""
SIDEWAYS_SHAPE = 0.3
"""A scroller that is flatter than this is a strip of chips or tabs. How many it shows depends on the screen."""
SHORT_LIST_END = 0.7
"""A list that is cut off reaches below this share of the screen's height, even above a tab bar and an advert."""
REFLOW = 1.4
"""How much longer a page may be on a narrower screen, or with larger text."""
LARGE_COUNT = 100
COUNT_MOVES = 0.1
"""A count of at least this size may move by this share between runs."""
FEWEST_OPTIONS = 3
"""Two controls side by side are a dialog's answers."""
MOST_VARYING = 8
"""A second take that differs in more parts that decide had another outcome."""
SWITCHES_COMPARED = 6
"""Each needs a search for its twin, and "select all" turns many alike."""
OTHER_SCREEN = 0.3
"""Real screens that share a title or a tab bar have less than this in common; two versions of one, over half."""
TELLING_MARKS = 4
"""A share of fewer ids or labels than this says nothing."""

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
SURE_READING = 0.85
"""Icons and textures are read as letters too, but with less confidence."""
SHORTEST_DRAWN = 2
"""One character may be a marker's shape."""

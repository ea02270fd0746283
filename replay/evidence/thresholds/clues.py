"""What each clue counts for when a live control is held against a recorded one.

The weights add up. An id or a label that singles a control out is enough alone. Its setting is enough only if nearly
all of it agrees, and never outweighs a label that says the control is something else.
"""

from typing import NamedTuple


class Clue(NamedTuple):
    weight: float
    text: str


ENOUGH = 4.0
"""The least that a match needs."""
MARGIN = 1.5
"""The least lead over the runner-up. It is more than position gives, so that position alone breaks no tie."""
WORTH_A_LOOK = 0.0
"""Below this the same picture cannot make a match, so the pixels are not compared."""
WORTH_SHOWING = 1.0
"""A control with less in its favour is no help as a candidate."""
VETO = -30.0
"""More than all the clues in favour together."""

# What it is

OTHER_OWNER = Clue(VETO, "only one of the two is Android's own")
OTHER_INPUT = Clue(-6, "it takes another kind of input")
OTHER_SECRECY = Clue(-2, "only one of the two is a password field")
OTHER_ROLE = Clue(-0.5, "another role")
OTHER_USE = Clue(-3.5, "only one of the two can be touched")

# Its ids

SOLE_ID = Clue(5, "the same id")
LESSER_ID = Clue(2.5, "the same id on a part, or one of Android's")
SHARED_ID = Clue(0.5, "an id that other rows may have")
OTHER_ID = Clue(-1, "another id")

# Its labels

SAME_LABEL = Clue(5, "the same label")
SAME_VALUE = Clue(3, "the same value")
SAME_WORDS = Clue(3, "the same label but for a number")
SHARED_LABEL = Clue(2, "a label in common")
SIMILAR_LABEL = Clue(1.5, "a similar label")
SAME_CONTENT = Clue(1.5, "the same content")
SAME_FORM = Clue(1, "a value of the same form")
TRANSLATED_LABEL = Clue(0.5, "words in another language")
MAYBE_SCROLLED = Clue(-3, "other words in a list that may have scrolled")
OTHER_CHOICE = Clue(-0.5, "another choice showing")
LABEL_ON_ONE = Clue(-1.5, "only one of the two has a label")
OTHER_LABEL = Clue(-3, "another label")
CONTRARY_LABEL = Clue(-4, "a label that may mean the opposite")
SAME_DETAILS = Clue(2, "the same details")
OTHER_DETAILS = Clue(-1, "other details")
OTHER_ITEM = Clue(VETO, "it is another item of the list")
OTHER_SCREEN = Clue(-2, "most of the screen is different")

# Its row

SAME_ROW = Clue(3, "the same row")
OTHER_TEXT_BESIDE = Clue(-2, "other text beside it")
OTHER_ROW = Clue(VETO, "it is in another row")

# Its setting

SAME_TURN = Clue(1, "the same turn among its twins")
OTHER_TURN = Clue(-1.5, "another turn among its like")
SAME_BUILD = Clue(1, "the same place in the tree")
SAME_HOLDER = Clue(0.5, "the same container")
OTHER_HOLDER = Clue(-4, "it is in the container of another recorded control")
SOLE_OCCUPANT = Clue(3.5, "the only button of its container")
MAYBE_REORDERED = Clue(-3, "another language may put what stands side by side in another order")
ONE_NEIGHBOUR = Clue(0.75, "one neighbour the same")
BOTH_NEIGHBOURS = Clue(1.75, "the same neighbours")
SAME_PLACE = Clue(1.25, "the same position")
SAME_SIZE = Clue(0.5, "the same size")

# Its picture

SAME_LOOK = Clue(3, "the same picture")
COMMON_LOOK = Clue(1, "a like picture")
OTHER_LOOK = Clue(-2.5, "another picture")

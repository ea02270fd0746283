"""What each clue counts for when a live control is held against a recorded one."""

from typing import NamedTuple


class Clue(NamedTuple):
    weight: float
    text: str


ENOUGH = 4.0
MARGIN = 1.5
VETO = -20.0

OTHER_OWNER = Clue(VETO, "it belongs to another window")
OTHER_INPUT = Clue(-6, "it takes another kind of input")
OTHER_KIND = Clue(-0.5, "another role")
OTHER_USE = Clue(-2.5, "only one of the two can be touched")
SOLE_ID = Clue(5, "the same id")
SOLE_PART_ID = Clue(2.5, "the same id on a part")
SHARED_ID = Clue(0.5, "an id that others have too")
OTHER_ID = Clue(-1, "another id")
LABEL_ON_ONE = Clue(-1.5, "only one of the two has a label")
SAME_LABEL = Clue(5, "the same label")
SAME_VALUE = Clue(3, "the same value")
SHARED_LABEL = Clue(2, "a label in common")
SIMILAR_LABEL = Clue(1.5, "a similar label")
TRANSLATED_LABEL = Clue(0.5, "a label in another language")
OTHER_LABEL = Clue(-3, "another label")
OTHER_ITEM = Clue(VETO, "another item of the list")
SAME_DETAILS = Clue(2, "the same details")
OTHER_DETAILS = Clue(-1, "other details")
SAME_ROW = Clue(4, "the same row")
SAME_MATE = Clue(1.5, "the same text beside it")
OTHER_ROW = Clue(VETO, "another row")
SAME_RANK = Clue(1.5, "the same turn among its twins")
OTHER_RANK = Clue(-1.5, "another turn among its twins")
SAME_BUILD = Clue(1, "the same place in the tree")
SAME_HOLDER = Clue(0.5, "the same container")
ONE_NEIGHBOUR = Clue(0.75, "one neighbour the same")
BOTH_NEIGHBOURS = Clue(1.75, "the same neighbours")
SAME_PLACE = Clue(1.25, "the same position")
SAME_SIZE = Clue(0.5, "the same size")
SAME_LOOK = Clue(2.5, "the same picture")
OTHER_LOOK = Clue(-2.5, "another picture")

"""Which proposals are one entry of a review."""

import pytest

from replay.record.outcomes.edits import Edit
from replay.repairs.changes import changes_in
from replay.repairs.proposal import Proposal


def reworded(old, new, **more):
    edit = Edit("shows", old, new)
    return Proposal(path="a.yaml", line=1, key="tap", old={}, new={}, drift=("effect",), edits=(edit,), **more)


@pytest.mark.parametrize(
    ("one", "other", "lines"),
    [
        (("Amy has been added", "Amy is in"), ("Bo has been added", "Bo is in"), [2]),
        (("Buy", "Get"), ("{text: Buy, row: Tea}", "{text: Get, row: Tea}"), [1]),
        (("Add a bill", "Drop a bill"), ("Add a friend", "Drop a friend"), [1, 1]),
        (("Amy has been added", "Amy is in"), ("Bo has been added", "Bo was refused"), [1, 1]),
    ],
)
def test_a_reworded_phrase_is_one_entry_that_shows_each_of_its_texts(one, other, lines):
    assert [len(change.lines) for change in changes_in([reworded(*one), reworded(*other)])] == lines

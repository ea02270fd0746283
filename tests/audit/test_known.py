import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.audit.findings import KINDS
from replay.audit.known import known_text, read_known
from replay.base.errors import BadFile
from replay.base.text import normalise, quoted

ELEMENTS = st.builds(lambda role, words: f"{role}{quoted(normalise(words))}", st.sampled_from(["", "text "]), st.text())


@given(st.sets(st.tuples(st.sampled_from(list(KINDS)), ELEMENTS), max_size=4))
def test_the_list_that_is_offered_reads_back(tmp_path, causes):
    (path := tmp_path / "known.yaml").write_text(known_text(causes), encoding="utf-8")
    assert read_known(path) == causes


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("- button share", ":1:1: must have kinds of finding"),
        ("no-lable: [button share]", ':1:1: "no-lable" is no kind of finding; use one of cut-off'),
        ("no-label: button share", ":1:11: must be a list"),
        ("no-label:\n  - text: Total", ":2:5: an element must be a text"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, problem):
    (path := tmp_path / "known.yaml").write_text(text)
    with pytest.raises(BadFile, match=problem):
        read_known(path)

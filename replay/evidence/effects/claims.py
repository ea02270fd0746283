"""The lines of an outcome, each tied to its place on the recorded page."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio

from replay.evidence import thresholds
from replay.evidence.compare import compare
from replay.evidence.controls import control_of
from replay.evidence.effects.change import TextChanges
from replay.evidence.effects.outcome import SHOWN, Line, Outcome, Section
from replay.evidence.masks import ANY, has_literal_text, has_mask
from replay.evidence.page import STATES, Item, Page
from replay.evidence.rows import row_texts
from replay.evidence.text import fold

_SECRET = re.compile("•{3,}")


@dataclass(frozen=True, eq=False)
class Claim:
    """One line of an outcome, with its section and the recorded text that it was made from."""

    section: Section
    line: Line
    item: Item | None = None
    """The recorded text that it stands for. Only its place counts. None for a line that a person added."""


def claims_of(outcome: Outcome, recorded: TextChanges) -> list[Claim]:
    """A claim for each line that names a text of the page after the step.

    A line under `shows` that a person added or edited becomes a key line.
    """
    page, needed = recorded.after, {line.text for line in (*outcome.key, *outcome.shows)}
    lines = [(section, line) for section, line in outcome.lines(*SHOWN) if section != "may" or line.text not in needed]
    free = dict.fromkeys(sorted(page.items, key=lambda one: (one not in recorded.news, one.icon, one.feed is not None)))
    by_key: dict[str, list[Item]] = {}
    for one in free:
        by_key.setdefault(fold(as_written(one)), []).append(one)
    places: dict[int, Item] = {}

    def tie(candidates: Callable[[Line], Sequence[Item]], *, as_filled: bool = False) -> None:
        for at, (_, filled) in enumerate(lines):
            line = filled if as_filled else filled.recorded or filled
            fitting = candidates(line) if at not in places else ()
            for one in sorted(fitting, key=lambda one: not _has_states(line, one)):
                if one in free and (line.row is None or is_in_row(line.row, one, page)):
                    places[at] = one
                    del free[one]
                    break

    def fitting(line: Line, *, worded: bool) -> list[Item]:
        is_turn = has_mask(line.text) and worded == has_literal_text(line.text)
        return [one for one in free if is_turn and compare(line.text, one.text).verdict == "same"]

    tie(lambda line: by_key.get(fold(line.text), []))
    tie(lambda line: by_key.get(fold(line.text), []), as_filled=True)
    tie(lambda line: fitting(line, worded=True))
    tie(lambda line: fitting(line, worded=False))
    unedited = set(places)
    tie(lambda line: _most_alike(line, [one for one in free if one in recorded.news and not (one.icon or one.feed)]))
    return [
        Claim("key" if section == "shows" and at not in unedited else section, line, places.get(at))
        for at, (section, line) in enumerate(lines)
    ]


def as_written(item: Item) -> str:
    """The item's text as an outcome writes it, with `{any}` where a recorded screen hides a secret."""
    return _SECRET.sub(ANY, item.text)


def texts_in_row(item: Item, page: Page) -> list[str]:
    """The other texts of the item's row or control, by which a line's `row` can name it."""
    control = control_of(item.node, page.screen)
    texts = row_texts(item.node, page.screen) + (control.labels if control else [])
    # Where the tree has no rows, a name and the line right under it still go together.
    stacked = (one for one in page.items if item.row is None and one.box.left == item.box.left)
    texts += [one.text for one in stacked if 0 <= item.box.top - one.box.bottom < item.box.height / 2]
    joined = item.node.desc.splitlines() if "\n" in item.node.desc else []
    return [text.strip() for text in dict.fromkeys([*joined, *texts]) if text.strip() != item.text]


def is_in_row(name: str, item: Item, page: Page) -> bool:
    return any(compare(name, text).verdict == "same" for text in texts_in_row(item, page))


def _has_states(line: Line, item: Item) -> bool:
    return all(getattr(line, state) in (None, getattr(item, state)) for state in STATES) and item.selected == bool(
        line.selected
    )


def _most_alike(line: Line, items: list[Item]) -> list[Item]:
    """The recorded text that an edited line most likely was, as a list of one. Empty if none is like it."""
    scored = sorted(((ratio(line.text, one.text), -one.node.order, at) for at, one in enumerate(items)), reverse=True)
    return [items[at] for score, _, at in scored[:1] if score >= thresholds.EDITED_LIKENESS]

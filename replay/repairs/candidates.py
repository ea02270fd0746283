"""For a written selector that fits several controls: one narrower selector for each, for a person to choose from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from replay.base.errors import Candidate, Refusal
from replay.evidence.controls import shown_boxes
from replay.evidence.search.locate import find_all, resolve
from replay.evidence.selectors.target import Target
from replay.scenario.load import parse_target
from replay.scenario.variables import fill
from replay.screen import Screen

_SINGLE_KEYS = ("id", "row", "role", "within")


def narrowed(written: Target, taken: Target, candidate: Candidate, screen: Screen) -> Target | None:
    """`written` with further keys that pick this candidate, or None. `taken` is `written` with variables filled in."""
    for extra in _additions(taken, candidate, screen):
        with suppress(Refusal):
            if resolve(replace(taken, point=None, **fill(extra, {})), screen).box == candidate.box:
                return replace(written, **extra)
    return None


def _additions(taken: Target, candidate: Candidate, screen: Screen) -> Iterator[dict[str, Any]]:
    """The keys that might be added: the fewest first, and a position last, since a list's order may change."""
    if candidate.selector:
        own = vars(parse_target(candidate.selector))
        new = {key: value for key, value in own.items() if value is not None and getattr(taken, key) is None}
        new.pop("index", None)
        yield from ({key: new[key]} for key in _SINGLE_KEYS if key in new)
        yield new
    boxes = shown_boxes(screen)
    yield from ({"index": at} for at, node in enumerate(find_all(taken, screen)) if boxes[node] == candidate.box)

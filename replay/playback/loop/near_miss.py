"""What a target that was not found may have been meant for. It is only ever named, never touched."""

from collections.abc import Iterable, Iterator

from replay.base.text import normalise, quoted
from replay.evidence.search.offers import closest
from replay.evidence.selectors.target import Target
from replay.screen import Screen

_WORDS = ("text", "desc", "hint")
# For each key of a selector, the attributes of a node that a slip may have been aimed at.
_SOUGHT = {"id": ("id",), **dict.fromkeys((*_WORDS, "label", "row"), _WORDS)}


def near_misses(targets: Iterable[Target], screens: Iterable[Screen]) -> str:
    """As `did you mean "Wool Blanket"?`, for the texts that none of the screens has. Empty if nothing is close."""
    nodes = [node for screen in screens for node in screen.nodes if not node.password]
    found: dict[str, None] = {}
    for key, wanted in (pair for target in targets if not target.recording for pair in _texts(target)):
        shown = {normalise(text) for node in nodes for name in _SOUGHT[key] if (text := getattr(node, name))}
        if close := closest(wanted, shown):
            found[close] = None
    return f"did you mean {' or '.join(map(quoted, found))}?" if found else ""


def _texts(target: Target) -> Iterator[tuple[str, str]]:
    for key, held in vars(target).items():
        if isinstance(held, Target):
            yield from _texts(held)
        elif key in _SOUGHT and isinstance(held, str):
            yield key, held

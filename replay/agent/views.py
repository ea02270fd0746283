"""What the agent was last shown. References and points mean something only there."""

import io
import re
from dataclasses import dataclass
from functools import cached_property

from replay.agent.outline import Entry, entries
from replay.base.errors import UsageError
from replay.base.text import quoted
from replay.evidence.effects.readings import is_navigation
from replay.record.live.pictures import is_same_at
from replay.record.live.timeline import TimedScreen
from replay.screen import Node, Point, Screen

REFERENCE = re.compile(r"e\d{1,9}")

_LONGEST_SIDE = 1000
_QUALITY = 80
_MOST_LINES = 400


class Stale(UsageError):
    """The agent aimed at a screen that is no longer there."""


@dataclass(frozen=True, eq=False)
class View:
    live: Screen
    """The screen as it was read. Nothing of it goes to the agent."""
    masked: Screen
    first: int
    """The number of its first reference. No number is ever given to two screens."""
    may_hide: bool = False
    """There are secrets or masks, so this screen or a later one may have text that the agent must not learn."""

    @cached_property
    def entries(self) -> list[Entry]:
        return entries(self.masked)

    @property
    def has_gap(self) -> bool:
        return not self.entries or any(entry.is_gap for entry in self.entries)

    @cached_property
    def outline(self) -> str:
        screen = self.masked
        facts = [f"app {screen.package}" * bool(screen.package), "keyboard open" * bool(screen.keyboard)]
        facts += [f"toast {quoted(screen.toast, 200)}" * bool(screen.toast), "no screenshots allowed" * screen.secure]
        lines = [", ".join(filter(None, facts))]
        lines += [f"{' ' * one.depth}e{self.first + at} {one.words}" for at, one in enumerate(self.entries)]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"and {len(lines) - _MOST_LINES} more, which a selector can name"]
        return "\n".join(filter(None, lines))

    @property
    def scale(self) -> float:
        return min(1.0, _LONGEST_SIDE / max(self.live.size))

    @property
    def picture_size(self) -> tuple[int, int]:
        return round(self.live.size[0] * self.scale), round(self.live.size[1] * self.scale)

    def picture(self) -> bytes | None:
        if self.masked.pixels is None:
            return None
        encoded = io.BytesIO()
        self.masked.pixels.image.resize(self.picture_size).save(encoded, "JPEG", quality=_QUALITY)
        return encoded.getvalue()

    def shows_the_same(self, other: "View") -> bool:
        mine, theirs = ([(one.words, one.node.bounds) for one in view.entries] for view in (self, other))
        return mine == theirs and self.masked.activity == other.masked.activity

    def node(self, reference: str) -> Node:
        """The node of the masked screen that the reference names. Raises Stale if it is not from this screen."""
        place = int(reference[1:]) - self.first
        if place < 0:
            raise Stale(f"{reference} is from an older screen")
        if place >= len(self.entries):
            raise Stale(f"no screen had a control {reference}")
        return self.entries[place].node

    def live_node(self, reference: str) -> Node:
        return self.unmasked(self.node(reference))

    def unmasked(self, node: Node) -> Node:
        """The live node for a masked one.

        Masking empties some windows, so nodes are counted within their own window.
        """
        root = self.live.roots[list(self.masked.roots).index(node.root)]
        return self.live.nodes[root.order + node.order - node.root.order]

    def point(self, in_picture: Point) -> Point:
        point = round(in_picture[0] / self.scale), round(in_picture[1] / self.scale)
        if not self.live.bounds.holds(point):
            raise UsageError("the point is outside the picture, which is {} × {}".format(*self.picture_size))
        return point

    def require_node(self, reference: str, now: Screen) -> None:
        """Raise Stale unless the page is the same, with the same control in the same place.

        Changes elsewhere, such as a clock's, do not matter.
        """
        then, fresh, node = TimedScreen(self.live), TimedScreen(now), self.live_node(reference)
        if is_navigation(self.live, now) or not fresh.still_has(then, node.bounds.clip(now.bounds).centre):
            raise Stale(f"the screen has changed since {reference} was shown")

    def require_spot(self, point: Point, now: Screen) -> None:
        if self.live.pixels is None or now.pixels is None:
            raise UsageError("a point needs a picture, and this screen gives none")
        if not is_same_at(self.live, now.pixels, point):
            raise Stale("the screen has changed at that point since its picture was taken")

"""Scroll a missing or clipped target into view."""

from dataclasses import dataclass

from replay.base.errors import Conflict, NotFound, Refusal
from replay.base.settling import Settling
from replay.device.actions import Swipe
from replay.evidence.matching.screen_pair import reads_leftwards
from replay.evidence.reconcile.check import reconcile
from replay.evidence.rows import scrollers
from replay.evidence.search.locate import resolve, show
from replay.evidence.search.match import Match
from replay.evidence.search.scrolling import scroll_plan
from replay.evidence.search.way_out import way_out
from replay.evidence.selectors.target import Target
from replay.evidence.stability import is_volatile
from replay.playback.context import StepContext
from replay.playback.loop.late_check import check_last_step
from replay.playback.loop.strokes import stroke_through
from replay.playback.state import Again, StepState
from replay.scenario.steps import OPPOSITE, Direction
from replay.screen import Node, Rect, Screen

# Each page shares a third with the one before, so that every row is seen whole at least once.
_PAGE = 0.65
_NUDGE = 0.3
# An endless feed has no end to stop at.
_MOST_SWIPES_ONE_WAY = 40
_MOST_NUDGES = 3
# A list that is pulled beyond its end gives way by less than this, and springs back.
_BOUNCE_DP = 32
# Of the coarse picture that tells whether a WebView without nodes has moved.
_HASH_SIDE = 16

_Identity = tuple[str, str, tuple[int, ...]]
_Key = tuple[_Identity, Direction]
_Content = list[tuple[str, tuple[int, int, int]]]


@dataclass(frozen=True)
class _Way:
    """A container, and the direction in which the target may lie."""

    node: Node
    box: Rect
    direction: Direction

    @property
    def key(self) -> _Key:
        return _identity(self.node), self.direction


@dataclass(frozen=True)
class _Sent:
    container: _Identity
    way: _Key
    content: _Content
    time: float


class ScrollSearch:
    """Goes through each container that may hold the target, one way to its end and then the other."""

    def __init__(
        self,
        context: StepContext,
        state: StepState,
        target: Target,
        *,
        direction: Direction | None = None,
        container: Target | None = None,
        is_noted: bool = True,
    ) -> None:
        self.swipes = 0
        self._context = context
        self._state = state
        self._target = target
        self._direction = direction
        self._container = container
        self._is_noted = is_noted
        self._readings = Settling[Screen]()
        self._sent: _Sent | None = None
        self._moving: _Key | None = None
        self._counts: dict[_Key, int] = {}
        self._ended: set[_Key] = set()
        self._searched_twice = False
        self._nudges = 0

    def observe(self, screen: Screen) -> None:
        """Learn from each reading whether the last swipe moved anything."""
        self._readings.add(screen)
        sent = self._sent
        if sent is None:
            return
        if _has_moved(sent.content, _content_of(sent.container, screen), _BOUNCE_DP * screen.dp):
            self._sent, self._moving = None, sent.way
            self._state.doubt = None
            # Another strip may now stand where one was searched.
            self._ended = {key for key in self._ended if not _lies_in(key[0], sent.container)}
            self._counts = {key: count for key, count in self._counts.items() if not _lies_in(key[0], sent.container)}
            if not self._searched_twice:
                # The deadline is for waiting; a long list would use it up on progress.
                self._state.deadline.refund(self._context.clock.now() - sent.time)
        elif self._readings.earlier is not None:
            self._sent = self._moving = None
            self._ended.add(sent.way)
            if self._state.doubt:
                raise self._state.doubt

    def look_further(self, screen: Screen, refusal: Refusal) -> Again | None:
        """Again after a swipe; None if there is nowhere left to look."""
        ways = self._ways(screen)
        open_ways = [way for way in ways if way.key not in self._ended]
        deadline = self._state.deadline
        if ways and not open_ways and not self._searched_twice and deadline.left < deadline.seconds / 2:
            # What was still loading may have arrived in a part that has been passed.
            self._searched_twice, self._ended, self._counts = True, set(), {}
            open_ways = ways
        # The plan is made anew from each page. It may put first a strip that has come into view, but must not turn
        # the search of a container round before that has reached an end.
        order = [way.node for way in open_ways]
        for way in sorted(open_ways, key=lambda way: (order.index(way.node), way.key not in self._counts)):
            if again := self._swipe(screen, way, _PAGE, refusal):
                return again
        return None

    def bring_in(self, screen: Screen, match: Match) -> Again | None:
        """Again after a swipe; None if the match can be brought no further in."""
        node, cut_off = match.cut, Conflict(f"{show(self._target)} is cut off")
        holders = [part for part in node.ancestors() if part in scrollers(screen)] if node else []
        for holder in holders if self._nudges < _MOST_NUDGES else []:
            box = holder.bounds.clip(screen.bounds)
            for direction in _edges_touched(node.bounds if node else match.box, box):
                way = _Way(holder, box, direction)
                if way.key not in self._ended and (again := self._swipe(screen, way, _NUDGE, cut_off)):
                    return again
        return None

    def uncover(self, screen: Screen, conflict: Conflict) -> Again | None:
        """Again after a swipe that may bring the target out from under a floating button or a sticky bar."""
        scroll = way_out(self._target, screen) if self._nudges < _MOST_NUDGES else None
        if scroll and (way := _Way(scroll.node, scroll.box, "down" if scroll.forward else "up")).key not in self._ended:
            return self._swipe(screen, way, _NUDGE, conflict)
        return None

    def _ways(self, screen: Screen) -> list[_Way]:
        ways = []
        for scroll in scroll_plan(self._target, screen):
            onward: Direction = "down" if scroll.axis == "vertical" else "right"
            likelier = onward if scroll.forward else OPPOSITE[onward]
            ways += [_Way(scroll.node, scroll.box, direction) for direction in (likelier, OPPOSITE[likelier])]
        if self._container:
            match = resolve(self._container, screen)
            if match.node is None:
                raise NotFound(f"{show(self._container)} is not a container in the tree")
            planned = [way for way in ways if way.node is match.node]
            fallback: list[Direction] = [self._direction] if self._direction else ["down", "up"]
            ways = planned or [_Way(match.node, match.box, direction) for direction in fallback]
        wanted = {self._direction}
        if self._direction in ("left", "right") and reads_leftwards(screen):
            wanted = {"left", "right"}  # The step may be from a layout that runs the other way.
        return [way for way in ways if self._direction is None or way.direction in wanted]

    def _swipe(self, screen: Screen, way: _Way, share: float, refusal: Refusal) -> Again | None:
        """Again after a swipe, or while the list comes to rest; None if no swipe can be made this way."""
        container = _identity(way.node)
        content = _content_of(container, screen)
        at_rest = self._readings.is_settled(lambda earlier, _: _content_of(container, earlier) == content)
        at_rest = at_rest or self._context.screens.shows_outcome(screen)
        if self._sent or not (at_rest or self._moving == way.key):
            return Again("waiting for the list to rest", refusal, pixels=screen.pixels is not None)
        try:
            start, end = stroke_through(screen, way.node, way.box, OPPOSITE[way.direction], share)
            spot = Rect(*start, *start).grow(1)
            reconcile(Target(), Match(point=start, box=spot, node=way.node), screen.with_pixels(None))
        except Conflict:
            return None
        check_last_step(self._context, self._state)
        began = self._context.clock.now()
        self._context.screens.send(self._state, Swipe(start, end, fling=False))
        self._counts[way.key] = self._counts.get(way.key, 0) + 1
        if self._counts[way.key] >= _MOST_SWIPES_ONE_WAY:
            self._ended.add(way.key)
        self.swipes += 1
        self._nudges += share == _NUDGE
        self._sent = _Sent(container, way.key, content, began)
        self._readings.add(None)
        if self._is_noted:
            self._state.note(f"scrolled in search of {show(self._target)}")
        return Again(f"scrolling {way.direction}", refusal, pixels=screen.pixels is not None)


def _identity(container: Node) -> _Identity:
    """What tells a container apart across readings. Bounds will not do, since a collapsing toolbar changes them."""
    path = tuple(part.index for part in (container, *container.ancestors()))
    return container.resource_id, container.class_name, path


def _lies_in(inner: _Identity, outer: _Identity) -> bool:
    return len(inner[2]) > len(outer[2]) and inner[2][-len(outer[2]) :] == outer[2]


def _content_of(container: _Identity, screen: Screen) -> _Content:
    """What the container shows and where, leaving out what changes by itself."""
    candidates = (node for node in screen.nodes if (node.resource_id, node.class_name) == container[:2])
    holder = next((node for node in candidates if _identity(node) == container), None)
    if holder and holder.role == "web" and not holder.children and screen.pixels:
        from imagehash import dhash

        return [(str(dhash(screen.pixels.image.crop(holder.bounds), _HASH_SIDE)), holder.bounds[:3])]
    parts = holder.walk() if holder else iter(screen.nodes)
    labelled = ((node.text or node.desc, node.bounds) for node in parts)
    return [("" if is_volatile(label) else label, (box.left, box.top, box.bottom)) for label, box in labelled]


def _has_moved(before: _Content, after: _Content, slack: float) -> bool:
    if [label for label, _ in before] != [label for label, _ in after]:
        return True
    edges = (zip(was, now, strict=True) for (_, was), (_, now) in zip(before, after, strict=True))
    return any(abs(one - other) > slack for pairs in edges for one, other in pairs)


def _edges_touched(box: Rect, container: Rect) -> list[Direction]:
    """The sides at which the container cuts the box. One that fills it from side to side is not cut there."""
    edges: list[Direction] = []
    if (box.bottom >= container.bottom) != (box.top <= container.top):
        edges.append("down" if box.bottom >= container.bottom else "up")
    elif (box.right >= container.right) != (box.left <= container.left):
        edges.append("right" if box.right >= container.right else "left")
    return edges

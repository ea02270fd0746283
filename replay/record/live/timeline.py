"""The recent readings of the screen: when it had settled, and which reading a touch was made on."""

import math
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from replay.base.settling import Settling
from replay.evidence.controls import shown_boxes
from replay.evidence.effects.readings import fresh_nodes
from replay.evidence.rows import row_texts
from replay.evidence.selectors.describe import touched_control
from replay.evidence.system import is_bar, is_keyboard
from replay.evidence.touch import control_at, node_at
from replay.record.fields import focused_field, has_keyboard_nodes
from replay.record.live.pictures import (
    TimedPicture,
    differ_only_in,
    is_another_page,
    is_same_at,
    shows,
    tree_fits_picture,
)
from replay.screen import Node, Point, Rect, Screen
from replay.screen.pixels import Pixels

# How long readings must agree, by what they agree in. A cursor or a video keeps the pixels moving for ever, and a
# clock the text, so each looser kind of agreement counts after a longer time.
_STILL_PICTURE_SECONDS = 0.2
_STILL_TREE_SECONDS = 0.5
_STILL_LAYOUT_SECONDS = 1.0
# A screen that has not held still for this long never will. Each touch is then judged by its own control alone.
RESTLESS_SECONDS = 4.0
# An app that has shown nothing for this long after a touch is taken to have nothing to show in its tree.
ANSWER_SECONDS = 1.2
# A spinner that the touch brought up is waited out, unless it turns out to be part of the page.
_LOADING_SECONDS = 8.0
_DIGITS = re.compile(r"\d+")
_KEPT = 30
# A person takes about this long to see that a screen has changed, and to touch it.
_REACTION_SECONDS = 0.7
# The first screenshot after a touch often shows a transition.
_PICTURES_AFTER = 2

OUTRUN = "the touch came before the screen had been read, so it may have hit something else"
UNSTEADY = "the screen was still changing under the finger, so the touch may have hit something else"


@dataclass(frozen=True, eq=False)
class TimedScreen:
    """The screen as it was at some moment between two times on the host's clock."""

    screen: Screen
    began: float = 0.0
    ended: float = 0.0
    toasted: float = -math.inf
    """The end of the reading that first saw its toast."""

    def since(self, earlier: "TimedScreen") -> Screen:
        """The screen, without a toast that `earlier` had already. Readings repeat a toast until another comes."""
        is_old = self.screen.toast and (self.screen.toast, self.toasted) == (earlier.screen.toast, earlier.toasted)
        return replace(self.screen, toast="") if is_old else self.screen

    @cached_property
    def nodes(self) -> list[Node]:
        """The nodes without the bars and the keyboard, in an order that does not change from dump to dump."""
        screen = self.screen
        roots = sorted(screen.roots, key=lambda root: (root.package, root.bounds))
        kept = (root for root in roots if not (is_bar(root, screen) or is_keyboard(root, screen)))
        return [node for root in kept for node in root.walk()]

    @cached_property
    def outline(self) -> int:
        """Equal for trees that differ only in their numbers."""
        return hash(tuple(map(_outline, self.nodes)))

    @cached_property
    def layout(self) -> int:
        screen = self.screen
        return hash((screen.package, screen.activity, screen.rotation, screen.keyboard, self.outline))

    @cached_property
    def tree(self) -> int:
        return hash((self.layout, *((node.text, node.desc, node.bounds) for node in self.nodes)))

    @cached_property
    def picture(self) -> int:
        return hash((self.tree, self.screen.pixels and self.screen.pixels.encoded))

    @cached_property
    def spinners(self) -> int:
        """How many spinners show. A bar that shows a value gives it as its text; a spinner has none, or zero."""
        boxes = shown_boxes(self.screen)
        return sum(node.role == "progress" and node.text in ("", "0.0") and node in boxes for node in self.nodes)

    def still_has(self, earlier: "TimedScreen", point: Point) -> bool:
        """A touch at the point would hit what it would have hit then, though its row may have gained a label."""
        was, now = earlier.under(point), self.under(point)
        return was[0] == now[0] and set(was[1]) <= set(now[1]) and bool(was[1]) == bool(now[1])

    def under(self, point: Point | None) -> tuple[Hashable, tuple[str, ...]]:
        """What a touch at the point would hit. A key goes to whatever has focus."""
        screen = self.screen
        if point is None:
            field = focused_field(screen)
            return (screen.activity, screen.keyboard, field and field.resource_id, len(self.nodes)), ()
        control = control_at(screen, point)
        node = control.node if control else node_at(screen, point)
        if node is None:
            return None, ()
        names = [*control.labels, *row_texts(node, screen)] if control else []
        box = node.bounds
        # Digits differ in width. Anything else that moves sideways is on a page that is sliding in or out.
        extent = (box.top, box.bottom) if _DIGITS.search(node.text) else box
        return (screen.rotation, node.class_name, node.resource_id, extent), tuple(map(_wording, names[:6]))


@dataclass(frozen=True)
class TouchedScreen:
    reading: TimedScreen
    doubt: str | None
    held_until: float = 0.0
    """A later screenshot shows that the screen was still the same at this time."""


class Timeline:
    def __init__(self, first: TimedScreen) -> None:
        self._readings = [first]
        self._pictures: list[TimedPicture] = []

    @property
    def latest(self) -> TimedScreen:
        return self._readings[-1]

    def add(self, seen: TimedScreen | TimedPicture) -> None:
        if isinstance(seen, TimedScreen):
            self._readings.append(seen)
        else:
            self._pictures.append(seen)

    def trim(self, *, finger_down: bool) -> None:
        """Drop old readings and screenshots. A finger that is still down needs those from before it landed."""
        for kept in (self._readings, self._pictures):
            del kept[_KEPT if finger_down else 0 : -_KEPT]

    def forget_pixels(self, start: float, end: float) -> None:
        """Drop the screenshot of every reading that may show a moment between these times."""
        for index, reading in enumerate(self._readings):
            if reading.ended > start and reading.began < end:
                self._readings[index] = replace(reading, screen=reading.screen.with_pixels(None))

    def picture_before(self, time: float) -> Pixels | None:
        picture = self._last_picture(time)
        return picture.pixels if picture else None

    def was_just_shown(self, reading: TimedScreen, time: float, point: Point | None) -> bool:
        """Whether the reading held so shortly before the time that nobody could have aimed at anything else."""
        if reading.ended <= time < reading.began + _REACTION_SECONDS:
            return True
        picture = self.picture_before(time)
        return picture is not None and shows(reading.screen, picture, point)

    def before(self, time: float) -> TimedScreen:
        return next((reading for reading in reversed(self._readings) if reading.ended <= time), self._readings[0])

    def first_after(self, time: float) -> TimedScreen:
        return next((reading for reading in self._readings if reading.began >= time), self.latest)

    def is_still(self, since: float, until: TimedScreen | None = None) -> bool:
        """Whether the readings that began after a time have come to agree."""
        until = until or self.latest
        fresh = Settling[TimedScreen](kept=None)
        for reading in self._readings:
            if since <= reading.began <= until.began:
                fresh.add(reading, reading.began)
        return (
            fresh.is_settled(lambda one, other: one.picture == other.picture, _STILL_PICTURE_SECONDS)
            or fresh.is_settled(lambda one, other: one.tree == other.tree, _STILL_TREE_SECONDS)
            or fresh.is_settled(lambda one, other: one.layout == other.layout, _STILL_LAYOUT_SECONDS)
        )

    def pair(
        self,
        down: float,
        up: float,
        since: float,
        point: Point | None,
        next_down: float = math.inf,
        *,
        oldest: float = math.inf,
        next_reading: Callable[[], TimedScreen | None] = lambda: None,
    ) -> TouchedScreen:
        """The reading that a touch was made on. A second reading or a later screenshot has to bear it out.

        All of these must have begun `since` the last touch. The reading itself may be as old as `oldest`.
        `next_reading` gives the one that the next touch was surely made on, if that is known.
        """
        reading = self.before(down)
        is_fresh = reading.began >= min(since, oldest) and reading.ended <= down
        index = self._readings.index(reading)
        earlier = self._readings[index - 1] if index and self._readings[index - 1].began >= since else None
        # The reading that was under way as the finger landed may show the screen before the touch, or its effect.
        during = next((other for other in self._readings[index + 1 : index + 2] if since <= other.began < up), None)
        picture = self._last_picture(down)
        picture = picture if picture and picture.began >= since else None
        is_steady = is_fresh and _has_held_still(earlier, reading, during, picture, up, point)
        if picture and is_fresh and _is_pictured(reading, picture, point, check_tree=not is_steady):
            return TouchedScreen(reading, None, picture.began)
        # A key has no control whose drawing would give a later tree away.
        if picture and during and point and during.began <= picture.ended:
            led_to = self.first_after(up)
            is_older = _precedes(during, led_to) or _lacks_whole_effect(during, picture, led_to, point)
            # A reading that the next touch may have changed does not tell what this one led to.
            is_early = is_older and (led_to.ended <= next_down or next_reading() is led_to)
            is_early = is_early or self._has_left(during, picture, up, next_down)
            if is_early and _is_pictured(during, picture, point, check_tree=True):
                return TouchedScreen(during, None, picture.began)
        return TouchedScreen(reading, None if is_steady else UNSTEADY if is_fresh else OUTRUN)

    def _has_left(self, reading: TimedScreen, picture: TimedPicture, up: float, next_down: float) -> bool:
        """Whether screenshots between two touches show that the first led away from this reading's page."""
        later = [other for other in self._pictures if up <= other.began and other.ended <= next_down][:_PICTURES_AFTER]
        return bool(later) and is_another_page(reading.screen, picture.pixels, later[-1].pixels)

    def _last_picture(self, time: float) -> TimedPicture | None:
        picture = next((picture for picture in reversed(self._pictures) if picture.ended <= time), None)
        return picture if picture and time - picture.ended < _REACTION_SECONDS else None


def _has_held_still(
    earlier: TimedScreen | None,
    reading: TimedScreen,
    during: TimedScreen | None,
    picture: TimedPicture | None,
    up: float,
    point: Point | None,
) -> bool:
    """Whether the control under the finger held still. The rest of the screen may have changed."""
    if _awaits(reading, point):
        return False
    hit = reading.under(point)
    if during and during.under(point) == hit:
        return True
    # No app answers a touch before the finger lifts. A spinner says that a change was on its way already.
    if during and (during.ended <= up or reading.spinners > during.spinners):
        return False
    if picture and point and not is_same_at(reading.screen, picture.pixels, point):
        return False
    return earlier is not None and earlier.under(point) == hit


def _precedes(reading: TimedScreen, led_to: TimedScreen) -> bool:
    """Whether the reading lacks what the touch led to. Tree and windows are of two moments, so each is asked alone."""
    if has_keyboard_nodes(reading.screen) != has_keyboard_nodes(led_to.screen):
        return reading.screen.keyboard != led_to.screen.keyboard
    return reading.outline != led_to.outline


def _lacks_whole_effect(reading: TimedScreen, picture: TimedPicture, led_to: TimedScreen, point: Point) -> bool:
    """Whether the touch changed only numbers, a toast or a canvas, and the reading lacks that change.

    Numbers may be a clock's and prove nothing alone, so the screenshots must differ in nothing else.
    """
    after, has_toasted = led_to.screen, led_to.toasted > reading.toasted
    # A toast that this reading was the first to see may be of either touch.
    is_toast_unclear = reading.toasted == reading.ended and not has_toasted
    if reading is led_to or reading.layout != led_to.layout or after.pixels is None or is_toast_unclear:
        return False
    pairs = zip(reading.nodes, led_to.nodes, strict=True)
    changed = [node.bounds for was, now in pairs if (was.text, was.desc) != (now.text, now.desc) for node in (was, now)]
    changed += _canvas_at(reading, point)
    windows = (*reading.screen.windows, *after.windows)
    others = [window.frame for window in windows if window.kind in ("toast", "status bar", "navigation bar")]
    return bool(changed or has_toasted) and differ_only_in([*changed, *others], picture.pixels, after.pixels)


def _canvas_at(reading: TimedScreen, point: Point) -> list[Rect]:
    """The area around the point of which the tree says nothing, whatever is drawn there."""
    node = node_at(reading.screen, point)
    if node is None or node.children or touched_control(reading.screen, point):
        return []
    others = (
        other for other in reading.nodes if other is not node and (not other.children or other.text or other.desc)
    )
    return [] if any(not other.bounds.clip(node.bounds).empty for other in others) else [node.bounds]


def _is_pictured(reading: TimedScreen, picture: TimedPicture, point: Point | None, *, check_tree: bool) -> bool:
    screen = reading.screen
    if _awaits(reading, point):
        return False
    return shows(screen, picture.pixels, point) and (not check_tree or tree_fits_picture(screen, point))


def _awaits(reading: TimedScreen, point: Point | None) -> bool:
    """Whether the page is loading, and has no control at the point yet. One may have come just before the touch."""
    return bool(reading.spinners) and point is not None and touched_control(reading.screen, point) is None


def has_answered(before: TimedScreen | None, reading: TimedScreen, waited: float) -> bool:
    """Whether the app has shown what it made of an action, or has had the time to."""
    if reading.spinners > (before.spinners if before else 0):
        return waited >= _LOADING_SECONDS
    if waited >= ANSWER_SECONDS or before is None:
        return waited >= ANSWER_SECONDS
    # A count may be all that changes, and the layout does not tell that from a clock.
    return reading.layout != before.layout or bool(fresh_nodes(before.screen, reading.screen))


def _wording(text: str) -> str:
    return _DIGITS.sub("0", text)


def _outline(node: Node) -> Hashable:
    text, desc = _wording(node.text), _wording(node.desc)
    # Digits differ in width, and in a toolbar they push their neighbours about.
    extent = node.bounds if node.clickable and "0" not in text else (node.bounds.top, node.bounds.bottom)
    states = node.checked, node.enabled, node.focused, node.selected, node.visible
    return node.class_name, node.resource_id, text, desc, extent, states

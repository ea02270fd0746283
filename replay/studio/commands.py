"""The page's requests, checked and turned into calls. A request is a JSON object."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args

from replay.base.errors import UsageError
from replay.base.keys import KEY_CODES
from replay.base.serialise import convert
from replay.device import actions
from replay.evidence.effects.outcome import Outcome
from replay.evidence.selectors.target import Target
from replay.playback.loop.strokes import stroke_across
from replay.record import corrections
from replay.record.assertions import KINDS
from replay.record.intents import AT_A_POINT
from replay.record.recorder import LaunchMode
from replay.scenario.load import parse_target, step_from
from replay.scenario.prepare import anchor_paths
from replay.scenario.privacy.declare import LISTS
from replay.scenario.steps import STEP_KINDS, ActionStep, Direction, Step, walk
from replay.scenario.variables import fill
from replay.screen import Point, Rect
from replay.studio import device_input, forms, inspector, masks, moves, offers
from replay.studio.frames import Frame
from replay.studio.session import DATA_KINDS, StudioSession

T = TypeVar("T")

_MODES: tuple[LaunchMode, ...] = ("keep", "restart", "clear")
_DIRECTIONS: tuple[Direction, ...] = ("up", "down", "left", "right")
_PARTS: tuple[Literal["setup", "teardown"], ...] = ("setup", "teardown")
_SCROLLED_SHARE = 0.5


class PageRequest:
    def __init__(self, session: StudioSession, body: object) -> None:
        if not isinstance(body, dict):
            raise UsageError("a request must be a JSON object")
        self.session = session
        self._body = body

    def __contains__(self, name: str) -> bool:
        return name in self._body

    def get(self, name: str, kind: type[T]) -> T:
        try:
            value = convert(self._body.get(name, False if kind is bool else None), kind)
        except ValueError as error:
            raise UsageError(f"`{name}` is not valid: {error}") from None
        if isinstance(value, str) and value.encode(errors="replace").decode() != value:
            raise UsageError(f"`{name}` holds half of a surrogate pair")
        return value

    def one_of(self, name: str, choices: Collection[T]) -> T:
        given = self.get(name, str)
        for choice in choices:
            if choice == given:
                return choice
        raise UsageError(f"`{name}` must be one of {', '.join(map(str, choices))}")

    def point(self, name: str) -> Point:
        if not self.frame.live.bounds.holds(point := self.get(name, tuple[int, int])):
            raise UsageError(f"`{name}` must be a point on the screen")
        return point

    @property
    def frame(self) -> Frame:
        return self.session.view.frame(self.get("frame", int))

    @property
    def index(self) -> int:
        """The step's index. It raises if the page showed an older `revision`, where the index may mean another step."""
        self.require_revision()
        return self.get("index", int)

    @property
    def step(self) -> Step:
        """The step that the request names.

        `inner` counts through the whole file, for a step in the set-up, the tear-down or a block.
        """
        if "inner" not in self:
            return self.session.recorder.step(self.index)
        self.require_revision()
        every = dict(enumerate(walk(self.session.recorder.writer.scenario.all_steps)))
        if (step := every.get(self.get("inner", int))) is None:
            raise UsageError("there is no such step")
        return step

    @property
    def numbers(self) -> range:
        """The numbers of the steps from the one at `index` to the one numbered `last`."""
        return range(self.index + 1, self.get("last", int) + 1)

    def require_revision(self) -> None:
        if "revision" in self:
            self.session.require_revision(self.get("revision", str))

    @property
    def target(self) -> Target:
        return anchor_paths(fill(parse_target(self.get("selector", str)), {}), self.session.settings.scenarios)


def _gesture(request: PageRequest) -> None:
    kind = request.one_of("kind", (*AT_A_POINT, "swipe", "drag", "scroll"))
    frame, point = request.frame, request.point("point")
    if kind == "scroll":
        direction = request.one_of("direction", _DIRECTIONS)
        stroke = stroke_across(frame.live, _scroller(frame, point), direction, _SCROLLED_SHARE)
        device_input.act(request.session, actions.Swipe(*stroke, fling=False))
    elif kind in AT_A_POINT:
        device_input.act(request.session, AT_A_POINT[kind](point, frame.live), frame)
    else:
        device_input.act(
            request.session, (actions.Swipe if kind == "swipe" else actions.Drag)(point, request.point("end")), frame
        )


def _scroller(frame: Frame, point: Point) -> Rect:
    """The box for the mouse wheel to scroll: the smallest list under the pointer, a tall one before a carousel."""
    around = [node.bounds for node in frame.live.nodes if node.scrollable and node.bounds.holds(point)]
    roomy = [box for box in around if box.height * 3 > frame.live.size[1]]
    return min(roomy or around, key=lambda box: box.area, default=frame.live.bounds)


def _begin(request: PageRequest) -> None:
    app = request.get("app", str).strip()
    step_from({"stop": app})  # It is checked as a scenario's would be.
    if not app:
        raise UsageError("name the app's package, such as com.example.shop")
    request.session.begin(request.get("name", str).strip(), app, request.one_of("mode", _MODES))


def _rotate(request: PageRequest) -> None:
    device_input.act(request.session, actions.Rotate(0 if request.frame.live.rotation else 1))


def _type(request: PageRequest) -> None:
    enter, secret = request.get("enter", bool), request.get("secret", bool)
    device_input.type_text(request.session, request.frame, request.get("text", str), enter=enter, secret=secret)


def _type_value(request: PageRequest) -> None:
    if "generate" in request:
        device_input.type_value(request.session, request.frame, kind=request.one_of("generate", DATA_KINDS))
    else:
        device_input.type_value(request.session, request.frame, variable=request.get("variable", str))


def _step_form(request: PageRequest) -> inspector.Json:
    if "kind" in request:
        return forms.step_form(STEP_KINDS[request.one_of("kind", STEP_KINDS)])
    return forms.step_form(type(step := request.step), step)


def _edit(request: PageRequest) -> None:
    step = request.step
    _change(request, forms.step_from_form(type(step), request.get("fields", dict[str, str]), step))


def _risky(request: PageRequest) -> None:
    if not isinstance(step := request.step, ActionStep):
        raise UsageError("only a step that acts can be risky")
    _change(request, replace(step, risky=request.get("risky", bool)))


def _change(request: PageRequest, new: Step) -> None:
    with request.session.revising() as recording:
        if "inner" in request:
            corrections.change_inner_step(recording, request.step, new)
        else:
            corrections.change_step(recording, request.index, new)


def _delete(request: PageRequest) -> None:
    if "inner" not in request:
        request.session.delete(request.index)
        return
    with request.session.revising() as recording:
        corrections.change_inner_step(recording, request.step, None)


def _add(request: PageRequest) -> None:
    kind = STEP_KINDS[request.one_of("kind", STEP_KINDS)]
    step = forms.step_from_form(kind, request.get("fields", dict[str, str]))
    if request.get("take", bool):
        request.session.take_step(step)
        return
    with request.session.revising() as recording:
        if "inner" in request:
            corrections.insert_inner_step(recording, request.step, step)
        else:
            corrections.insert_step(recording, request.index, step)


def _outcome(request: PageRequest) -> Outcome:
    reference = getattr(request.step, "snapshot", None)
    if (outcome := request.session.recorder.writer.store.outcome(reference) if reference else None) is None:
        raise UsageError("that step has no outcome; record it again")
    return outcome


def _edit_outcome(request: PageRequest) -> None:
    outcome = forms.outcome_from_form(_outcome(request), request.get("lines", tuple[forms.EditedLine, ...]))
    with request.session.revising() as recording:
        corrections.change_outcome(recording, request.step, outcome)


def _edit_data(request: PageRequest) -> None:
    rows = forms.rows_from_form(request.get("table", tuple[tuple[str, ...], ...]))
    with request.session.revising() as recording:
        request.require_revision()
        corrections.change_data(recording, rows)


def _swap(request: PageRequest) -> None:
    with request.session.revising() as recording:
        moves.swap_steps(recording, request.index)


def _move(request: PageRequest) -> None:
    destination: moves.Destination = request.one_of("into", get_args(moves.Destination))
    with request.session.revising() as recording:
        moves.move_steps(recording, request.index, request.get("last", int), destination)


def _unpack(request: PageRequest) -> None:
    with request.session.revising() as recording:
        request.require_revision()
        if "part" in request:
            moves.unpack_part(recording, request.one_of("part", _PARTS))
        else:
            moves.unpack_block(recording, request.index)


def _offer(request: PageRequest) -> None:
    session = request.session
    with session.revising() as recording:
        told = offers.accept(recording.recorder, request.numbers, request.get("files", tuple[str, ...]))
        session.notify(told)


QUESTIONS: dict[str, Callable[[PageRequest], Any]] = {
    "frame": lambda ask: inspector.outline(ask.frame),
    "point": lambda ask: inspector.at_point(ask.frame, ask.point("point"), finest=ask.get("finest", bool)),
    "node": lambda ask: inspector.of_node(ask.frame, ask.get("node", int)),
    "matches": lambda ask: inspector.matches(ask.frame, ask.target),
    "conflicts": lambda ask: inspector.conflicts(ask.frame),
    "kinds": lambda ask: forms.kinds_of_step(),
    "step": _step_form,
    "data": lambda ask: forms.rows_form(ask.session.recorder.writer.scenario),
    "offers": lambda ask: offers.places(ask.session.recorder, ask.numbers),
    "outcome": lambda ask: forms.outcome_form(_outcome(ask)),
}
"""They change nothing, and may be asked while a command runs."""

COMMANDS: dict[str, Callable[[PageRequest], None]] = {
    "begin": _begin,
    "open": lambda ask: ask.session.open(ask.get("name", str)),
    "close": lambda ask: ask.session.close(),
    "pause": lambda ask: ask.session.pause(ask.get("paused", bool), in_step=ask.get("in_step", bool)),
    "gesture": _gesture,
    "press": lambda ask: device_input.act(ask.session, actions.PressKey(ask.one_of("key", KEY_CODES))),
    "rotate": _rotate,
    "type": _type,
    "type_value": _type_value,
    "read": lambda ask: device_input.read(ask.session, ask.target),
    "assert": lambda ask: device_input.add_assertion(ask.session, ask.one_of("kind", KINDS), ask.target),
    "hide": lambda ask: masks.hide(ask.session, ask.one_of("list", LISTS), ask.target),
    "unhide": lambda ask: masks.unhide(ask.session, ask.one_of("list", LISTS), ask.get("selector", str)),
    "secret": lambda ask: masks.supply_secret(ask.session, ask.get("name", str), ask.get("value", str)),
    "answer": lambda ask: masks.answer(ask.session, is_secret=ask.get("secret", bool)),
    "undo": lambda ask: ask.session.undo(),
    "redo": lambda ask: ask.session.redo(),
    "delete": _delete,
    "edit": _edit,
    "risky": _risky,
    "add": _add,
    "swap": _swap,
    "move": _move,
    "unpack": _unpack,
    "edit_data": _edit_data,
    "offer": _offer,
    "edit_outcome": _edit_outcome,
    "record_again": lambda ask: ask.session.record_again(ask.index),
    "replay": lambda ask: ask.session.replay_to(ask.index),
    "run": lambda ask: ask.session.run(renew=ask.get("renew", bool)),
    "approve": lambda ask: ask.session.approver.answer(yes=ask.get("yes", bool)),
    "accept": lambda ask: ask.session.accept(ask.get("number", int), varies=ask.get("varies", bool)),
    "stop": lambda ask: ask.session.stop(),
}

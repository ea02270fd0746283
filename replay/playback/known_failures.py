"""A broken sub-flow fails every test that calls it. Once that is plain, its timeout is no longer waited out."""

import re
from dataclasses import dataclass

from replay.base.deadline import Deadline
from replay.base.errors import Place
from replay.playback.state import StepState

_TIMES = 3
_SHORT_SECONDS = 2.0
# Every so often the whole timeout is waited out, in case the step now works but is slow.
_IN_FULL_EVERY = 10

_Look = frozenset[tuple[str, str]]


@dataclass
class _Streak:
    reason: str
    look: _Look
    count: int = 0


class KnownFailures:
    """The steps that keep failing on one device. A wait is cut short only on the screen where each failure was."""

    def __init__(self) -> None:
        self._streaks: dict[Place | None, _Streak] = {}

    def shorten(self, state: StepState) -> None:
        streak = self._streaks.get(state.step.place)
        if streak and streak.count >= _TIMES and streak.count % _IN_FULL_EVERY:
            state.deadline = _Shortened(state, streak.look)

    def passed(self, state: StepState) -> None:
        self._streaks.pop(state.step.place, None)

    def failed(self, state: StepState, reason: str) -> None:
        streak, look = self._streaks.get(state.step.place), _look_of(state)
        if isinstance(state.deadline, _Shortened) and state.deadline.passed and state.deadline.left:
            state.note("it has failed on this screen in earlier tests, so its whole timeout was not waited out")
        if not (streak and (streak.reason, streak.look) == (reason, look)):
            streak = self._streaks[state.step.place] = _Streak(reason, look)
        streak.count += bool(look)


class _Shortened(Deadline):
    def __init__(self, state: StepState, look: _Look) -> None:
        super().__init__(state.deadline.left, state.deadline.clock)
        self._state, self._look = state, look
        self._soonest = self.clock.now() + _SHORT_SECONDS

    @property
    def passed(self) -> bool:
        return super().passed or (self.clock.now() >= self._soonest and _look_of(self._state) == self._look)


def _look_of(state: StepState) -> _Look:
    """The app's ids and texts on the step's last screen, without numbers and typed values, which vary by test."""
    screen = state.after or state.before
    nodes = [node for node in screen.nodes if node.package == screen.package] if screen else []
    return frozenset(
        (node.id, "" if node.role == "field" else re.sub(r"\d+", "", node.text or node.desc)) for node in nodes
    )

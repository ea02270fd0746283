"""Whether the device stands where new steps go in. A step recorded anywhere else would not replay."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from replay.base.errors import UsageError
from replay.record.recorder import Recorder
from replay.scenario import steps

_ONLY_LOOK = (steps.Assertion, steps.WaitFor, steps.Screenshot, steps.Read)


class OutOfStep(UsageError):
    """Nothing was recorded, since the device is not where the steps so far would leave it."""


class Alignment:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.problem = ""
        """Why the device is not there; empty if it is."""
        self._taken: list[steps.Step] | None = None
        """While there is a problem, the actions that the device has had. None if no steps would lead there."""

    def require(self) -> None:
        if self.problem:
            raise OutOfStep(f"the device is not where step {self._recorder.position} leaves it: {self.problem}")

    def lose(self, problem: str) -> None:
        self.problem, self._taken = problem, None

    def regain(self) -> None:
        self.problem, self._taken = "", None

    @contextmanager
    def through(self, change: str) -> Iterator[None]:
        """Around a change to the steps: note `change` as the problem, unless the device has had the same actions."""
        taken = self._taken if self.problem else self._actions()
        try:
            yield
        finally:
            if taken == self._actions():
                self.regain()
            else:
                self.problem, self._taken = self.problem or change, taken

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Around a change that only names things in another way, as a mask does."""
        yield
        self._taken = None

    def _actions(self) -> list[steps.Step]:
        return actions_among(self._recorder.steps[: self._recorder.position])


def actions_among(given: Sequence[steps.Step]) -> list[steps.Step]:
    """The steps that move an app on, without the keys that only say how they are checked."""
    acting = (replace(step, name=None, timeout=None) for step in given if not isinstance(step, _ONLY_LOOK))
    return [
        replace(step, expect=None, risky=False, review=None) if isinstance(step, steps.ActionStep) else step
        for step in acting
    ]

"""How `replay.connect` finds the pytest test that it is called in. Nothing heavy is imported here."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from replay.runner.case_run import CaseRun
    from replay.runner.runner import Runner


class RunningTest(Protocol):
    runner: "Runner"

    def add_device(self, device: str, app: str | None) -> "CaseRun":
        """A try for one more device of this test, with a result of its own. No device is leased for it yet."""

    def expect(self, run: "CaseRun", error: BaseException | None) -> BaseException | None:
        """Tell the run whether this error was expected, and return it as the runner knows it."""


running_test: Callable[[], RunningTest] | None = None

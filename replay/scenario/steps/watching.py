"""Steps that only watch the screen."""

from dataclasses import dataclass

from replay.evidence.selectors.target import Target, show, show_text
from replay.scenario.steps.common import Step


@dataclass(frozen=True, kw_only=True)
class WaitForRest(Step):
    """Wait until the screen stops changing, or the timeout passes. Neither is a failure."""

    key = "wait_for_rest"


@dataclass(frozen=True, kw_only=True)
class WaitFor(Step):
    """Wait until a control shows."""

    key = "wait_for"
    target: Target
    gone: bool = False
    """Wait until it no longer shows."""

    def _detail(self) -> str:
        return f"{show(self.target)}{' to go' * self.gone}"


@dataclass(frozen=True, kw_only=True)
class Screenshot(Step):
    """Keep a picture of the screen with the run's results."""

    key = "screenshot"
    checks = False
    title: str
    """Its name in the report."""

    def _detail(self) -> str:
        return show_text(self.title)

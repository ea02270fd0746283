"""The handler of each kind of step. `execute` imports the modules that hold them."""

from collections.abc import Callable
from typing import Any, TypeVar

from replay.playback.context import StepContext
from replay.playback.state import StepState
from replay.scenario.steps import Step

Handler = TypeVar("Handler", bound=Callable[[StepContext, StepState, Any], None])

HANDLERS: dict[type[Step], Callable[[StepContext, StepState, Any], None]] = {}


def handles(*kinds: type[Step]) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register

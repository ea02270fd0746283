"""Waiting for the soft keyboard, and putting it away."""

from replay.base.errors import Refusal
from replay.device.actions import PressKey
from replay.playback.context import StepContext
from replay.playback.state import Again, StepState
from replay.screen import Screen

# A keyboard's process may have to start first.
_RISE_SECONDS = 1.5
# Results that typing brings up, such as suggestions, get this long to appear before the keyboard is put away.
_PATIENCE_SECONDS = 1.0


class KeyboardDismissal:
    """Presses Back once, after two readings have shown the keyboard. With no keyboard, Back would leave the page."""

    def __init__(self, context: StepContext, state: StepState) -> None:
        self._context = context
        self._state = state
        self._began = context.clock.now()
        self._earlier: Screen | None = None
        self._current: Screen | None = None
        self._sent = False
        self._awaited = False

    def observe(self, screen: Screen) -> None:
        self._earlier, self._current = self._current, screen
        if self._awaited and screen.keyboard is None:
            self._awaited = False
            self._state.doubt = None

    def dismiss(self, screen: Screen, refusal: Refusal, *, patient: bool = False) -> Again | None:
        """Again while the keyboard is being closed; None if none is shown, or Back has been pressed already."""
        if screen.keyboard is None or self._sent:
            return None
        waited = self._context.clock.now() - self._began
        if patient and waited < min(_PATIENCE_SECONDS, self._state.deadline.seconds / 4):
            raise refusal
        if self._earlier is None or self._earlier.keyboard != screen.keyboard:
            return Again("the keyboard is in the way", refusal)
        self._context.screens.send(self._state, PressKey("back"))
        self._sent = self._awaited = True
        self._state.note("put the keyboard away")
        return Again("putting the keyboard away", refusal)


def await_keyboard(context: StepContext, state: StepState) -> None:
    """A field has just taken focus. Let its keyboard come up, so that it cannot rise under the next touch."""
    screens = context.screens
    give_up = context.clock.now() + _RISE_SECONDS
    while context.has_soft_keyboard is not False:
        screen = screens.current()
        if screen.keyboard:
            context.has_soft_keyboard = True
        if screen.keyboard or not any(node.focused and node.role == "field" for node in screen.nodes):
            return
        if context.clock.now() > give_up:
            context.has_soft_keyboard = bool(context.has_soft_keyboard)
            return
        state.log.add("waiting for the keyboard")
        screens.pause(0.02)
        screens.latest = None

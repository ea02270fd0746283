"""Waiting for the soft keyboard, and putting it away."""

import time

from replay.base.errors import Refusal
from replay.device.actions import PressKey
from replay.run.again import LookAgain
from replay.run.attempt import Attempt
from replay.run.stage import Stage
from replay.screen import Screen

# A keyboard's process may have to start first.
_RISE_SECONDS = 1.5
# Results that typing brings up, such as suggestions, get this long to appear before the keyboard is put away.
_PATIENCE_SECONDS = 1.0


class KeyboardDismissal:
    """Back closes a keyboard, but leaves the page if there is none. So it needs two readings, and goes out once."""

    def __init__(self, stage: Stage, attempt: Attempt) -> None:
        self._stage = stage
        self._attempt = attempt
        self._began = time.monotonic()
        self._earlier: Screen | None = None
        self._current: Screen | None = None
        self._sent = False
        self._awaited = False

    def observe(self, screen: Screen) -> None:
        self._earlier, self._current = self._current, screen
        if self._awaited and screen.keyboard is None:
            self._awaited = False
            self._attempt.doubt = None

    def dismiss(self, screen: Screen, refusal: Refusal, *, patient: bool = False) -> None:
        """Return only if no keyboard is shown, or it has been tried already."""
        if screen.keyboard is None or self._sent:
            return
        if patient and time.monotonic() - self._began < min(_PATIENCE_SECONDS, self._attempt.deadline.seconds / 4):
            raise refusal
        if self._earlier is None or self._earlier.keyboard != screen.keyboard:
            raise LookAgain("the keyboard is in the way", refusal)
        self._stage.remote.send(self._attempt, PressKey("back"))
        self._sent = self._awaited = True
        self._attempt.note("put the keyboard away")
        raise LookAgain("putting the keyboard away", refusal)


def await_keyboard(stage: Stage, attempt: Attempt) -> None:
    """A field has just taken focus. Let its keyboard come up, so that it cannot rise under the next touch."""
    remote = stage.remote
    give_up = time.monotonic() + _RISE_SECONDS
    while stage.has_soft_keyboard:
        screen = remote.current()
        if screen.keyboard or not any(node.focused and node.role == "field" for node in screen.nodes):
            return
        attempt.log.add("waiting for the keyboard")
        stage.has_soft_keyboard = time.monotonic() < give_up
        remote.pause(0.02)
        remote.latest = None

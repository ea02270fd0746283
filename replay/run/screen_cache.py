"""The step loop's hold on a device: readings under the pixels policy, and actions sent once."""

import threading
import time
from collections import deque
from dataclasses import replace

from replay.base.errors import DeliveryUnknown
from replay.device.actions import Action
from replay.device.protocol import Device, ScreenChanged
from replay.evidence.effects.effect import Transition
from replay.run.state import StepState
from replay.scenario.settings import PixelPolicy
from replay.screen import Screen
from replay.translations.catalogue import Dictionary

# The distinct readings since an action that are searched for a message that has passed.
_READINGS_KEPT = 12


class ScreenCache:
    def __init__(self, device: Device, policy: PixelPolicy, stop: threading.Event) -> None:
        self.device = device
        self.policy = policy
        self.latest: Screen | None = None
        """The newest reading since the last action. One step's verify is the next step's inspect."""
        self.dictionary: Dictionary | None = None
        self.acted_at = time.monotonic()
        self._stop = stop
        self._recent: deque[Screen] = deque(maxlen=_READINGS_KEPT)
        self._before_action: Screen | None = None

    def forget(self) -> None:
        """Something has been done that may change the screen."""
        self._before_action = self._recent[-1] if self._recent else self._before_action
        self._recent.clear()
        self.latest, self.acted_at = None, time.monotonic()

    def read(self, *, pixels: bool) -> Screen:
        self.pause(0)
        screen = self.device.read(pixels=pixels and self.policy != "never")
        self.latest = replace(screen, dictionary=self.dictionary)
        if not (self._recent and self._recent[-1].fingerprint == screen.fingerprint):
            self._recent.append(self.latest.with_pixels(None))
        return self.latest

    def since_action(self, now: Screen) -> Transition:
        return Transition(self._before_action or now, now, between=tuple(self._recent))

    def current(self) -> Screen:
        """The newest reading; the tree is read only if there is none since the last action."""
        return self.latest or self.read(pixels=False)

    def send(self, state: StepState, action: Action) -> None:
        """If no answer comes, the state carries the doubt until fresh state settles it."""
        self.pause(0)
        self.latest = None
        try:
            self.device.perform(action)
        except DeliveryUnknown as doubt:
            state.doubt = doubt
            state.log.add("the device did not confirm the action")
        self.forget()

    def act(self, state: StepState, action: Action) -> None:
        """Send the step's own action."""
        self.pause(0)
        # Set first: an interruption in mid-flight must not suggest that the step can be taken again.
        acted, state.acted = state.acted, True
        state.action = action
        try:
            self.send(state, action)
        except ScreenChanged:
            state.acted = acted
            raise

    def pause(self, seconds: float) -> None:
        # Only the main thread gets Ctrl-C, so it is passed on to those that drive other devices.
        if self._stop.wait(seconds):
            raise KeyboardInterrupt

    def can_capture(self, screen: Screen) -> bool:
        return self.policy != "never" and not screen.secure

"""The step loop's access to a device: it reads screens under the `pixels` policy, and sends each action once."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from replay.base.deadline import HOST_CLOCK, Clock
from replay.base.errors import DeliveryUnknown
from replay.device.actions import Action, Drag, Launch, SetText, Swipe
from replay.device.protocol import CameraDevice, Device, ScreenChanged, WatchingDevice, ask_css
from replay.evidence.effects.effect import Transition
from replay.evidence.selectors.css import css_in
from replay.evidence.selectors.target import Recording
from replay.evidence.touch import node_at
from replay.playback.loop.freshness import changed_boxes, is_redrawn_at, shows_the_recording, text_to_await
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.settings import PixelPolicy
from replay.screen import Rect, Screen
from replay.screen.pixels import Pixels
from replay.translations.catalogue import Dictionary

# The distinct readings since an action that are searched for a message that has passed.
_READINGS_KEPT = 12
# An older reading is not acted on without another.
_FRESH_SECONDS = 1.0
# A step that waits longer than this many readings does not load the phone with a screenshot beside each.
_READINGS_WITH_SPARE = 4
# After the awaited text has failed to come this many times in a row, a test no longer waits for one.
_MISSED_TEXTS = 2
# An action that went out late, after a long search or a lost connection, still gets this long to show its effect.
_LEAST_SECONDS_FOR_EFFECT = 2.0


class ScreenCache:
    def __init__(self, device: Device, policy: PixelPolicy, stop: threading.Event, clock: Clock = HOST_CLOCK) -> None:
        self.clock = clock
        self.device = device
        self.policy = policy
        self.latest: Screen | None = None
        """The newest reading since the last action. One step's verify is the next step's inspect."""
        self.dictionary: Dictionary | None = None
        self.acted_at = self.clock.now()
        self.acted_on: Screen | None = None
        """The last reading before the last action."""
        self.before_next_reading: Callable[[], None] | None = None
        self._stop = stop
        self._recent: deque[Screen] = deque(maxlen=_READINGS_KEPT)
        self._before_action: Screen | None = None
        self._camera = device if policy != "never" and isinstance(device, CameraDevice) else None
        self.actor: StepState | None = None
        """The step whose own action was the last thing done, if that action leaves nothing gliding."""
        self.standing: tuple[steps.ActionStep, Transition] | None = None
        """The step whose outcome has been verified and must still hold, with what it was verified on."""
        self.asserted: set[str] = set()
        """The texts that an assertion or a wait has found since the last action."""
        self._spare: Callable[[], Pixels | None] | None = None
        self._css: frozenset[str] = frozenset()
        ask_css(device, self._css)
        self._typed = False
        self._misses_left = _MISSED_TEXTS
        self._readings = 0
        self._read_at = 0.0

    def follow_css(self, steps: object) -> None:
        """Have every later reading of this test answer the CSS selectors of these steps."""
        if not self._css.issuperset(selectors := set(css_in(steps))):
            self._css, self.latest = self._css | selectors, None
            ask_css(self.device, self._css)

    def forget(self) -> None:
        """Drop the readings so far, since something has been done that may change the screen."""
        self._before_action = self._recent[-1] if self._recent else self._before_action
        self._recent.clear()
        self.latest, self.acted_at = None, self.clock.now()
        self.actor, self.standing, self._readings = None, None, 0
        self.asserted = set()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Around scrolling that is no part of the flow: keep the messages that the last action brought."""
        before, recent = self._before_action, list(self._recent)
        yield
        self._before_action, self._recent = before, deque([*recent, *self._recent][-_READINGS_KEPT:], _READINGS_KEPT)

    def read(self, *, pixels: bool) -> Screen:
        self.pause(0)
        self._readings += 1
        if self._readings == 1:
            self._await_text()
        due, self.before_next_reading = self.before_next_reading, None
        if due:
            due()
        wants_spare = self.policy == "check" and self.actor and self._readings <= _READINGS_WITH_SPARE
        if self._camera and wants_spare and not pixels and _checks_outcome(self.actor):
            screen, self._spare = self._camera.read_with_spare()
        else:
            screen, self._spare = self.device.read(pixels=pixels and self.policy != "never"), None
        self.latest, self._read_at = replace(screen, dictionary=self.dictionary), self.clock.now()
        if not (self._recent and self._recent[-1].fingerprint == screen.fingerprint):
            self._recent.append(self.latest.with_pixels(None))
        return self.latest

    def _await_text(self) -> None:
        """Have the device wait for a text that the last action should bring, so that no reading is wasted.

        The text only says when to read. It proves nothing.
        """
        if self.actor and self.acted_on and self._misses_left and isinstance(self.device, WatchingDevice):
            text = text_to_await(self.actor.step, self.acted_on)
            if text and not self.actor.doubt:
                self._misses_left = _MISSED_TEXTS if self.device.await_text(text) else self._misses_left - 1

    def shows_outcome(self, screen: Screen) -> bool:
        """Whether the reading is fresh, and the app has done all that the last step expected of it."""
        actor = self.actor
        verified = actor and _checks_outcome(actor) and actor.effect and actor.outcome == "passed" and not actor.drift
        return bool(verified) and screen is self.latest and self.clock.now() - self._read_at < _FRESH_SECONDS

    def pictured(self, screen: Screen, worth_waiting: Callable[[], bool], recording: Recording | None = None) -> Screen:
        """The latest reading, with pixels no older than its tree, or with none. `recording` is the next target's."""
        if screen.secure or (screen.pixels and self.actor and _expects_pixels(self.actor)):
            return screen
        pixels = self._proven_current(screen) or (self._as_recorded(screen, recording) if recording else None)
        if pixels is None and self._camera and worth_waiting():
            pixels = self._camera.screenshot(screen)
        self.latest, self._spare = screen.with_pixels(pixels), None
        return self.latest

    def _proven_current(self, screen: Screen) -> Pixels | None:
        """The screenshot that was taken beside the tree, if it shows what the last action brought."""
        earlier, match = self.acted_on, self.actor.match if self.actor else None
        if earlier is None or earlier.pixels is None:
            return None
        boxes = changed_boxes(screen, earlier, (match.taker.bounds if match.taker else match.box) if match else None)
        # A typed text needs no proof: Android had set it before the screenshot was asked for.
        pixels = (screen.pixels or (self._spare and self._spare())) if boxes or self._typed else None
        return pixels if pixels and is_redrawn_at(pixels, earlier.pixels, boxes) else None

    def _as_recorded(self, screen: Screen, recording: Recording) -> Pixels | None:
        """The screenshot beside the tree, if it shows the switch just set, or the target in an app just started."""
        actor, earlier = self.actor, self.acted_on.pixels if self.acted_on else None
        if actor and isinstance(actor.step, steps.SetSwitch) and actor.match and earlier:
            box = actor.match.box
        elif actor and isinstance(actor.action, Launch) and actor.action.stop:
            node, earlier = node_at(screen, recording.point), None
            box = node.bounds if node and node.text else Rect(0, 0, 0, 0)
        else:
            return None
        pixels = None if box.empty else screen.pixels or (self._spare() if self._spare else None)
        return pixels if pixels and shows_the_recording(pixels, screen, recording, box, earlier) else None

    def since_action(self, now: Screen) -> Transition:
        return Transition(self._before_action or now, now, between=tuple(self._recent))

    def current(self) -> Screen:
        """The newest reading; the tree is read only if there is none since the last action."""
        return self.latest or self.read(pixels=False)

    def send(self, state: StepState, action: Action) -> None:
        """Send an action. If the device does not confirm it, `state.doubt` is set until a reading shows its effect."""
        self.pause(0)
        self.acted_on, state.has_sent = self.latest, True
        self.forget()
        try:
            self.device.perform(action)
        except DeliveryUnknown as doubt:
            state.doubt = doubt
            state.log.add("the device did not confirm the action")
        self.forget()

    def act(self, state: StepState, action: Action, *, second: bool = False) -> None:
        """Send the step's own action, or the `second` part of it."""
        self.pause(0)
        # Set first: an interruption in mid-flight must not suggest that the step can be taken again.
        acted, state.acted = state.acted, True
        state.action = state.action if second else action
        try:
            self.send(state, action)
        except ScreenChanged:
            state.acted = acted
            raise
        allow_for_effect(state)
        self.actor = None if isinstance(action, Swipe | Drag) else state
        self._typed = isinstance(action, SetText) and action.node is not None and not state.doubt

    def pause(self, seconds: float) -> None:
        # Only the main thread gets Ctrl-C, so it is passed on to those that drive other devices.
        self.clock.sleep(seconds, self._stop)
        if self._stop.is_set():
            raise KeyboardInterrupt

    def can_capture(self, screen: Screen) -> bool:
        return self.policy != "never" and not screen.secure


def allow_for_effect(state: StepState) -> None:
    state.deadline.extend_to(min(_LEAST_SECONDS_FOR_EFFECT, state.deadline.seconds))


def _checks_outcome(state: StepState | None) -> bool:
    """Whether the step checks for a definite result. One that takes any change may end while the app is at work."""
    step = state.step if state else None
    # What the action key leads to is unknown, unless a recording has shown that it is nothing.
    enters = isinstance(step, steps.Type) and step.enter and not step.snapshot
    reads_back = isinstance(step, steps.Launch | steps.SetSwitch | steps.Type | steps.Clear) and not enters
    return reads_back or (isinstance(step, steps.ActionStep) and bool(step.expect or step.effect.outcome))


def _expects_pixels(state: StepState) -> bool:
    step = state.step
    return isinstance(step, steps.ActionStep) and bool(step.expect and step.expect.pixels)

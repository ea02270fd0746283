"""What lasts between an agent's calls: the device, the open recording, and the screen that it was last shown."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace

from replay.agent.answer import Answer
from replay.agent.guard import GuardedDevice
from replay.agent.takeover import FingerWatch
from replay.agent.views import View
from replay.base.errors import DeviceError, Refusal, ReplayError, UsageError
from replay.device.protocol import Device
from replay.evidence.effects.readings import changed
from replay.record.live.recording import LiveRecording
from replay.record.session import RecordingSession
from replay.scenario.privacy.masking import all_text, masked_areas, scrub_text
from replay.scenario.privacy.secrets import MASK, RunSecrets
from replay.scenario.privacy.storing import mask_for_storing
from replay.scenario.settings import Settings
from replay.scenario.write import dump_step
from replay.screen import Rect, Screen

_GAP = "a person used the device before this step, and that was not recorded, so a step may be missing"


@dataclass(frozen=True)
class Allowances:
    """What the person who started the server has allowed. No call can change it."""

    app: str | None = None
    """The app under test, whose data may be cleared."""
    secrets: Sequence[str] = ()
    risky: bool = False


class Workspace:
    def __init__(
        self, open_device: Callable[[], AbstractContextManager[Device]], settings: Settings, allowed: Allowances
    ) -> None:
        self.settings = settings
        self.allowed = allowed
        self.offered = set(allowed.secrets)
        """The names of the secrets that steps may use."""
        self.secrets = RunSecrets(os.environ.get(name, "") for name in allowed.secrets)
        """Shared with every recording and run, so what is kept from the agent is kept out of the files too."""
        self.recording: RecordingSession | None = None
        self.gap: str | None = None
        """Why the next step that acts needs review."""
        self.stop = threading.Event()
        self.lock = threading.RLock()
        self._open_device = open_device
        self._closing = ExitStack()
        self._opened: tuple[GuardedDevice, FingerWatch] | None = None
        self._view: View | None = None
        self._by_hand: tuple[LiveRecording, int] | None = None

    @property
    def device(self) -> GuardedDevice:
        return self._open()[0]

    @property
    def view(self) -> View:
        """What the agent was last shown."""
        if self._view is None:
            raise UsageError("call `look` first")
        return self._view

    def opened(self) -> RecordingSession:
        if self.recording is None:
            raise UsageError("no scenario is open; call `start` first")
        return self.recording

    def close(self) -> None:
        self.stop.set()
        with self.lock, self._closing:
            if self._by_hand:
                self._by_hand[0].close()

    @contextmanager
    def answering(self, *, picture: bool | None = False) -> Iterator[Answer]:
        """Build the answer to one call, with other calls locked out.

        It ends with the screen, unless `picture` is None. An error becomes the answer.
        """
        answer = Answer()
        with self.lock:
            self.stop.clear()
            try:
                self._catch_up(answer)
                yield answer
            except KeyboardInterrupt:
                answer.refuse(ReplayError("the call was cancelled"), self.scrub)
            except ReplayError as error:
                answer.refuse(self.without_masked_pixels(error), self.scrub)
                if isinstance(error, DeviceError) or type(error) is UsageError:
                    return
            try:
                if picture is not None:
                    self._show(answer, picture=picture)
            except ReplayError as error:
                answer.refuse(error, self.scrub)

    def read(self) -> Screen:
        return self.recording.look() if self.recording else self.device.read(pixels=self.settings.pixels != "never")

    def mask(self, screen: Screen) -> Screen:
        privacy = replace(self.settings.privacy, keep="screens")
        if self.recording:
            privacy = self.recording.recorder.registry.with_revealed(privacy, screen)
        masked = mask_for_storing(screen, privacy, self.secrets)
        return masked if self.settings.privacy.keep == "screens" else masked.with_pixels(None)

    def scrub(self, text: str) -> str:
        """A message without masked text, which it may quote from the live screen, and with paths made relative."""
        text = scrub_text(text, self.settings.privacy, self.secrets).replace(f"{self.settings.root}{os.sep}", "")
        return self._opened[0].hidden.scrub(text) if self._opened else text

    def hand_over(self) -> None:
        """Record a person's finger until the next call."""
        if self.recording:
            self.recording.alignment.require()
            self.recording.seal()
            self._open()[1].close()
            self._by_hand = LiveRecording(self.recording), self.recording.recorder.position

    def steps_since(self, position: int) -> str:
        recorder = self.opened().recorder
        numbered = enumerate(recorder.steps[position : recorder.position], position + 1)
        return "\n".join(f"# step {number}\n{self.scrub(dump_step(step)).strip()}" for number, step in numbered)

    def _open(self) -> tuple[GuardedDevice, FingerWatch]:
        """The device, opened at the first call.

        A client gives a server little time to start, and would not show an error from then.
        """
        if self._opened is None:
            device = self._closing.enter_context(self._open_device())
            guarded = GuardedDevice(device, self.settings.privacy, app=self.allowed.app, allow_risky=self.allowed.risky)
            self._opened = guarded, FingerWatch(device)
            self._closing.callback(self._opened[1].close)
        return self._opened

    def _catch_up(self, answer: Answer) -> None:
        """Take in what a person has done since the last call, on the device or to the file."""
        if self._by_hand:
            self._take_back(answer, *self._by_hand)
        if self._open()[1].was_touched() and self.recording:
            self.recording.seal()
            self._note_gap(answer)
        if self.recording and self.recording.recorder.writer.was_edited_elsewhere:
            self.recording.history.reload()

    def _take_back(self, answer: Answer, live: LiveRecording, position: int) -> None:
        self._by_hand = None
        live.close()
        live.session.seal()
        if live.error:
            live.session.alignment.lose("the recording of the person's touches broke off")
            raise live.error
        if recorded := self.steps_since(position):
            answer.say("The person's touches were recorded:")
            answer.quote(recorded)
        elif self._view and changed(self._view.live, live.screen):
            self._note_gap(answer)

    def _note_gap(self, answer: Answer) -> None:
        self.gap = _GAP
        answer.say(
            "A person has used the device, and that was not recorded. You can go on, and the next step is marked for "
            "review. To go back to the recorded state, call `start` with this scenario's name."
        )

    def _show(self, answer: Answer, *, picture: bool) -> None:
        live, old = self.read(), self._view
        privacy = self.settings.privacy
        may_hide = any((self.secrets.values, privacy.mask, privacy.mask_text, privacy.secret_fields))
        masked = self.mask(live)
        view = View(live, masked, old.first + len(old.entries) if old else 1, may_hide or MASK in all_text(masked))
        self._view = view = replace(view, first=old.first) if old and old.shows_the_same(view) else view
        answer.say("The screen now:")
        answer.quote(view.outline)
        if picture or view.has_gap:
            answer.picture = view.picture()
            size = "The picture is {} × {}, and is data too.".format(*view.picture_size)
            answer.say(size if answer.picture else "The screen or the project's settings allow no picture.")

    def without_masked_pixels(self, error: ReplayError) -> ReplayError:
        """The error, with `seen` masked if it is about a masked control.

        What was read from the pixels may differ from the control's text, and so escape `scrub`.
        """
        with suppress(DeviceError):
            if isinstance(error, Refusal) and error.seen and (screen := self.device.latest):
                areas = masked_areas(screen, self.settings.privacy, self.secrets)
                if any(Rect(*one.box).overlaps(area) for one in error.candidates[:1] for area in areas):
                    error.seen = MASK
        return error

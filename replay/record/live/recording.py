"""A recording of a finger on a device, from the launch to the last step."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from replay.base.errors import DeviceError, ReplayError, UsageError
from replay.device.protocol import Device
from replay.record.events import Notice, Readiness, RecordedStep
from replay.record.live.feeds import Contact, FeedItem, ScreenFeed, TouchFeed, touch_panels
from replay.record.live.interpreter import Interpreter, UnreadTouch
from replay.record.live.pictures import TimedPicture
from replay.record.live.timeline import TimedScreen
from replay.record.live.touches import Touch
from replay.record.session import RecordingSession
from replay.scenario.settings import Settings
from replay.scenario.steps import Step
from replay.screen import Screen

T = TypeVar("T")
_Request = tuple[Callable[[], Any], Future[Any]]

_LAST_STEP_SECONDS = 10.0
_READER_SECONDS = 5.0
# A touch that was made just before a call has arrived by the time that this many more readings have.
_READINGS_IN_TRANSIT = 2


class LiveRecording:
    """Records a finger. Any thread may call its methods; the listener is called from the recording's own."""

    def __init__(self, session: RecordingSession) -> None:
        """Go on from whatever the device shows now."""
        self.session = session
        self.error: Exception | None = None
        """What ended the recording early. Leaving the `with` block raises it."""
        device, settings = session.device, session.recorder.settings
        pixels = settings.pixels != "never" and settings.privacy.keep != "none"
        self._screens = ScreenFeed(device, pixels=pixels, is_awaited=self._is_awaited)
        first = self._screens.latest
        self._touches = TouchFeed(device)
        navigation = device.traits.gesture_navigation
        self._interpreter = Interpreter(session.recorder, self._touches.display, first, gesture_navigation=navigation)
        self._inbox: queue.SimpleQueue[FeedItem | _Request | None] = queue.SimpleQueue()
        self._changed = threading.Condition()
        self._ready = self._ended = self._touching = False
        self._busy = False
        self._callers = 0
        self._waits_in_a_row = 0
        """How many of the last touches came after `ready`."""
        self._beginnings = [first.began] * _READINGS_IN_TRANSIT
        self._worker = threading.Thread(target=self._work, name="replay-recorder", daemon=True)
        self._touches.start(self._hear)
        self._screens.start(self._inbox.put)
        self._worker.start()

    @classmethod
    def start(cls, device: Device, settings: Settings, path: Path, app: str, **options: Any) -> Self:
        """As `RecordingSession.start`, once the device has proved fit to record a finger on."""
        touch_panels(device)
        return cls(RecordingSession.start(device, settings, path, app, **options))

    @classmethod
    def resume(cls, session: RecordingSession, after: int) -> Self:
        touch_panels(session.device)
        result = session.resume(after, past_changes=True)
        if result and result.status == "interrupted":
            raise KeyboardInterrupt
        if result and result.failure and result.status == "passed":
            session.recorder.emit(Notice(f"Going on past a changed outcome:\n{result.failure.message}", "warning"))
        elif result and result.failure:
            error = ReplayError(f"the first steps did not replay, so nothing was recorded\n{result.failure.message}")
            error.exit_status = result.failure.exit_status
            raise error
        return cls(session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.close()
        if self.error and kind is None:
            raise self.error

    @property
    def ended(self) -> bool:
        return self._ended

    @property
    def screen(self) -> Screen:
        """The latest reading, unmasked."""
        return self._interpreter.timeline.latest.screen

    @property
    def unread(self) -> dict[int, UnreadTouch]:
        """The touches that the confirming replay may record again, once the recording has ended."""
        return self._interpreter.unread

    def wait_until_ready(self, timeout: float = 60.0) -> None:
        """Wait until every touch made so far is on disk and the screen has settled."""
        if not self._wait(lambda: self._ready, timeout):
            raise DeviceError(f"the screen did not settle within {timeout:g} s")
        if self._ended:
            raise self.error or UsageError("the recording has ended")

    def add_assertion(self, step: Step) -> RecordedStep:
        return self._between_steps(lambda: self.session.add_assertion(step, toast=self._interpreter.toast))

    def answer(self, *, is_secret: bool) -> None:
        self._between_steps(lambda: self.session.recorder.pads.answer(is_secret=is_secret))

    def undo(self) -> str:
        """Undo, and ignore touches until `go_on`: the tester will want to undo the step on the phone too."""
        return self._between_steps(lambda: self._correct(self.session.history.undo))

    def redo(self) -> str:
        return self._between_steps(lambda: self._correct(self.session.history.redo))

    def go_on(self) -> None:
        """The tester says that the phone is where the steps so far leave it."""

        def go_on() -> None:
            self.session.alignment.regain()
            self._interpreter.go_on()

        self._between_steps(go_on)

    def close(self) -> None:
        """Give the last step the time to show its effect, and stop. A second Ctrl-C cuts that wait short."""
        try:
            self._wait(lambda: not self._busy, _LAST_STEP_SECONDS)
        finally:
            self._inbox.put(None)
            self._worker.join()
            self._touches.close()
            self._screens.close(wait=0 if self.error else _READER_SECONDS)

    def _hear(self, item: FeedItem) -> None:
        if isinstance(item, Contact):
            self._screens.follow(item)
            if item.touching:
                self._waits_in_a_row = self._waits_in_a_row + 1 if self._ready else 0
        self._inbox.put(item)

    def _is_awaited(self) -> bool:
        """Whether a caller or the tester is waiting for a reading.

        Everybody waits for `ready` before the first touch. A tester who does so again is likely to go on waiting.
        """
        return bool(self._callers) or (self._waits_in_a_row > 1 and not self._ready)

    def _correct(self, change: Callable[[], str]) -> str:
        done = change()
        self._interpreter.paused = bool(self.session.alignment.problem)
        return done

    def _wait(self, condition: Callable[[], bool], timeout: float) -> bool:
        called = time.monotonic()
        with self._changed:
            self._callers += 1
            try:
                return self._changed.wait_for(
                    lambda: self._ended or (self._beginnings[0] >= called and condition()), timeout
                )
            finally:
                self._callers -= 1

    def _between_steps(self, change: Callable[[], T]) -> T:
        self._wait(lambda: not self._busy, _LAST_STEP_SECONDS)
        answer: Future[T] = Future()
        with self._changed:
            if self._ended:
                raise self.error or UsageError("the recording has ended")
            self._inbox.put((change, answer))
        return answer.result()

    def _work(self) -> None:
        try:
            try:
                while self._take_in():
                    self._interpreter.advance(touching=self._touching)
                    self._publish()
            except DeviceError as error:
                self.error = error
            self._interpreter.finish()
        except Exception as error:
            self.error = self.error or error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
            self._refuse_requests()

    def _take_in(self) -> bool:
        """Handle all that has arrived, so that no reading is judged without its touches. False once it is closed."""
        while True:
            match item := self._inbox.get():
                case None:
                    return False
                case Exception():
                    raise item
                case TimedScreen() | TimedPicture():
                    self._interpreter.timeline.add(item)
                case Touch():
                    if self._interpreter.paused:
                        self.session.alignment.lose("it was touched since, and `go` has not been typed")
                    self._interpreter.add_touch(item)
                case Contact():
                    self._touching = item.touching
                case (change, answer):
                    try:
                        self._interpreter.finish()
                        answer.set_result(change())
                    except Exception as error:
                        answer.set_exception(error)
            if self._inbox.empty():
                return True

    def _publish(self) -> None:
        interpreter = self._interpreter
        if interpreter.ready != self._ready:
            self.session.recorder.emit(Readiness(interpreter.ready))
        with self._changed:
            self._ready, self._busy = interpreter.ready, interpreter.busy or self._touching
            if (began := interpreter.timeline.latest.began) != self._beginnings[-1]:
                self._beginnings = [*self._beginnings[1:], began]
            self._changed.notify_all()

    def _refuse_requests(self) -> None:
        with suppress(queue.Empty):
            while True:
                if isinstance(item := self._inbox.get_nowait(), tuple):
                    item[1].set_exception(self.error or ReplayError("the recording has ended"))

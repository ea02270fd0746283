"""Filming the screen with Android's `screenrecord`."""

import threading
import time
from contextlib import closing, suppress
from itertools import count

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.failures import NoAnswer
from replay.device.link import Lines, Link

# Before Android 14 a clip ends after three minutes at most. Two files take turns, so the last minutes are always there.
_CLIPS = ("/data/local/tmp/replay-video-a.mp4", "/data/local/tmp/replay-video-b.mp4")
_CLIP_SECONDS = 180
_BITS_A_SECOND = 1_000_000
_FINISHING_SECONDS = 5.0


class ScreenRecorder:
    def __init__(self, link: Link, clip_seconds: int = _CLIP_SECONDS) -> None:
        self._link = link
        self._clip_seconds = clip_seconds
        self._lock = threading.Lock()
        self._running: Lines | None = None
        self._stopped = False
        self._written: list[str] = []
        link.run("rm", "-f", *_CLIPS)
        self._start(0)
        self._thread = threading.Thread(target=self._film, name="replay-video", daemon=True)
        self._thread.start()

    def stop(self, *, keep: bool) -> list[bytes]:
        """The clips as MP4, the older first. There are none if the device cannot film, as some emulators cannot."""
        with self._lock:
            self._stopped = True
            if self._running:
                # It takes the hang-up as a request to finish its file.
                self._running.close()
        self._thread.join(_FINISHING_SECONDS)
        link, deadline = self._link, Deadline(_FINISHING_SECONDS)
        try:
            while link.run("pidof", "screenrecord").text.strip() and not deadline.passed:
                time.sleep(0.05)
            outputs = [self._fetch(path) for path in self._written[-len(_CLIPS) :] if keep]
            link.run("rm", "-f", *_CLIPS)
        except DeviceError:
            return []
        # A file that was not finished has no index, and no player opens it.
        return [content for content in outputs if b"moov" in content]

    def _fetch(self, path: str) -> bytes:
        link = self._link
        return link.insist(lambda: link.run_once(["cat", path], seconds=link.timeouts.install)).content

    def _start(self, number: int) -> None:
        path = _CLIPS[number % len(_CLIPS)]
        words = ["screenrecord", "--bit-rate", str(_BITS_A_SECOND), "--time-limit", str(self._clip_seconds), path]
        self._running = self._link.insist(lambda: self._link.stream(words))
        self._written.append(path)

    def _film(self) -> None:
        with suppress(DeviceError, NoAnswer):
            for number in count(1):
                began = time.monotonic()
                assert self._running
                with closing(self._running) as lines:
                    list(lines)
                with self._lock:
                    if self._stopped or time.monotonic() - began < self._clip_seconds / 2:
                        return
                    self._start(number)

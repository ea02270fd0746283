"""Filming the screen with Android's `screenrecord`."""

import threading
import time
import uuid
from contextlib import closing, suppress
from itertools import count

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError
from replay.device.adb.link import Lines, Link
from replay.device.android.automator.programs import process_ids
from replay.device.failures import NoAnswer

# Before Android 14 a clip ends after three minutes at most. Two files take turns, so the last minutes are always there.
_CLIPS = 2
_VIDEOS = "/data/local/tmp/replay-video"
_CLIP_SECONDS = 180
_BITS_A_SECOND = 1_000_000


def remove_videos(link: Link) -> None:
    """Delete the clips that were left because the phone itself went down during a run."""
    link.run("rm", "-rf", _VIDEOS)


class ScreenRecorder:
    """Films the screen in clips.

    A clip is unmasked, so it is kept where no app can read it, and the phone deletes it if the connection is lost.
    """

    def __init__(self, link: Link, clip_seconds: int = _CLIP_SECONDS) -> None:
        self._link = link
        self._clip_seconds = clip_seconds
        self._lock = threading.Lock()
        self._running: Lines | None = None
        self._stopped = False
        self._written: list[str] = []
        # A folder of its own, since the phone may learn late that an earlier recorder is gone.
        self._folder = f"{_VIDEOS}/{uuid.uuid4().hex}"
        link.run("mkdir", "-p", "-m", "700", _VIDEOS, self._folder)
        self._guard = link.insist(lambda: link.at_hang_up(["rm", "-rf", self._folder]))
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
        link, deadline = self._link, Deadline(self._link.timeouts.call)
        self._thread.join(deadline.left)
        recording = f"screenrecord .*{self._folder}"
        try:
            with closing(self._guard):
                link.insist(lambda: deadline.wait_for(lambda: not process_ids(link, recording)))
                outputs = [self._fetch(path) for path in self._written[-_CLIPS:] if keep]
                link.run("rm", "-rf", self._folder)
        except DeviceError:
            return []
        # A file that was not finished has no index, and no player opens it.
        return [content for content in outputs if b"moov" in content]

    def _fetch(self, path: str) -> bytes:
        link = self._link
        return link.insist(lambda: link.run_once(["cat", path], seconds=link.timeouts.install)).content

    def _start(self, number: int) -> None:
        path = f"{self._folder}/{number % _CLIPS}.mp4"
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

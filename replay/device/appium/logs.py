"""The phone's log, which the server collects and hands out once."""

import threading
from collections import deque
from contextlib import suppress

from replay.base.errors import DeviceError
from replay.device.android.logs import ECHOING_TAGS, KEPT_LINES, LogLine, find_trouble, parse_log, troubles_in
from replay.device.appium.failures import Refused, SessionLost
from replay.device.appium.session import Session
from replay.device.failures import NoAnswer, NotSent, Silence
from replay.device.protocol import Trouble

# Appium's server on the phone logs each request under its own name.
_ECHOING_TAGS = ECHOING_TAGS | {"appium", "UiObject2"}
QUIET_LOG = [*(f"{tag}:S" for tag in sorted(_ECHOING_TAGS)), "*:V"]
"""Keeps typed text out of what the server collects, and so out of its own log."""


class SessionLog:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._lines: deque[LogLine] = deque(maxlen=KEPT_LINES)
        self._package = ""
        self._trouble: Trouble | None = None
        self._latest: dict[str, str] = {}
        """The process that last crashed, and the one that last hung."""
        self.why_none = ""
        """Why the server gave no log, when it was last asked."""

    def watch(self, package: str) -> None:
        self._fetch()
        self._lines.clear()
        self._package, self._trouble = package, None

    def trouble(self) -> Trouble | None:
        self._fetch()
        return self._trouble

    def culprit(self, kind: str) -> str | None:
        """The process that Android's dialog about a `crash` or an `anr` is about."""
        self._fetch()
        return self._latest.get(kind)

    def tail(self) -> str:
        with suppress(DeviceError):
            self._fetch()
        return self._session.endpoint.secrets.scrub("\n".join(entry.line for entry in self._lines))

    def _fetch(self) -> None:
        with self._lock:
            records = self._session.insist(self._records)
            text = "\n".join(str(record.get("message")) for record in records if isinstance(record, dict))
            new = [entry for entry in parse_log(text) if entry.tag not in _ECHOING_TAGS]
            self._latest |= {trouble.kind: trouble.process for trouble in troubles_in(new)}
            # With the earlier lines, since a report may come in two parts.
            self._trouble = find_trouble([*self._lines, *new], self._package) or self._trouble
            self._lines += new

    def _records(self) -> list[object]:
        try:
            records = self._session.call("POST", "/se/log", {"type": "logcat"})
        except (SessionLost, NotSent, Silence):
            raise
        except (Refused, NoAnswer) as error:  # As with the capability `skipLogcatCapture`.
            self.why_none = str(error)
            return []
        self.why_none = ""
        return records if isinstance(records, list) else []

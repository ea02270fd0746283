"""Whether input that got no answer has reached Android, by the input dispatcher's list of its last events."""

import re
import time

from replay.base.errors import DeviceError
from replay.device.adb.link import Link
from replay.device.android.automator.client import Automator

_QUEUE = re.compile(
    r"RecentQueue: (?:<empty>|length=(\d+))(.*?)PendingEvent: <none>\s+InboundQueue: <empty>", re.DOTALL
)
_EVENT = re.compile(r"^\s*(\w+).*\bage=(\d+)[\d.]*ms", re.MULTILINE)
_KEPT_EVENTS = 10
# A slow answer can make the action before this one look recent enough to be it.
_LOOKS = 3


class Dispatch:
    """Tells whether one piece of input was lost. Create it just before the input is sent."""

    def __init__(self, link: Link, automator: Automator) -> None:
        self._link = link
        self._automator = automator
        self._began = time.monotonic(), time.time()

    def was_lost(self) -> bool:
        """True only if nothing has arrived, and nothing still can."""
        try:
            if not self._is_quiet():
                return False
            self._automator.end()
            return self._is_quiet()
        except DeviceError:  # If it escaped, it would replace DeliveryUnknown and say that nothing was sent.
            return False

    def _is_quiet(self) -> bool:
        return any(no_input_within(self._link.run("dumpsys", "input").text, self._elapsed()) for _ in range(_LOOKS))

    def _elapsed(self) -> float:
        # The monotonic clock stands still while the host sleeps.
        return max(time.monotonic() - self._began[0], time.time() - self._began[1])


def no_input_within(dump: str, seconds: float) -> bool:
    """Whether `dumpsys input` proves that no touch or key came in this long. What it does not say is no proof."""
    # The state at the last ANR follows, with queues of its own.
    queue = _QUEUE.match(dump, max(dump.find("RecentQueue:"), 0))
    if queue is None:
        return False
    events = [(kind, int(age) / 1000 > seconds) for kind, age in _EVENT.findall(queue[2])]
    if len(events) != int(queue[1] or 0) or any(kind.startswith(("Motion", "Key")) and not old for kind, old in events):
        return False
    return len(events) < _KEPT_EVENTS or any(old for _, old in events)

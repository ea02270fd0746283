"""What a device answered to the driver, kept so that a test can play it back without the device."""

import json
import threading
from collections.abc import Callable

from replay.device.adb.anonymous import anonymous
from replay.device.adb.link import Output

FORMAT = 1


class Transcript:
    """A series of moments. Each keeps the last answer to each request, which is that of the screen at rest."""

    def __init__(self) -> None:
        self._moments: list[dict[str, Output]] = [{}]
        self._lock = threading.Lock()

    def relay(self, request: str, ask: Callable[[], Output]) -> Output:
        moment = self._moments[-1]
        answer = ask()
        with self._lock:
            moment[request] = answer
        return answer

    def next_moment(self) -> None:
        self._moments.append({})

    def to_json(self) -> str:
        """The transcript as JSON, without private text."""
        with self._lock:
            moments = [{request: _entry(request, answer) for request, answer in one.items()} for one in self._moments]
        return json.dumps({"format": FORMAT, "moments": moments}, indent=1, ensure_ascii=False)


def _entry(request: str, answer: Output) -> dict[str, object]:
    return {
        "text": anonymous(request, answer.text),
        "errors": anonymous(request, answer.errors),
        "status": answer.status,
    }

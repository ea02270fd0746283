"""Play the answers of `replay doctor --conformance --bundle` back to the driver, with no device and no adb."""

import json
import zipfile
from contextlib import closing

from replay.base.errors import DeviceError
from replay.cli.diagnosis.conformance import Conformance
from replay.device.adb.link import Link, Output
from replay.device.android.driver import AndroidDevice
from replay.device.failures import NoAnswer
from replay.device.timeouts import Timeouts


class PlayedLink(Link):
    def __init__(self, moments):
        super().__init__(None, "bundle", "the bundle", Timeouts(recovery=0), self._answer)
        self._coming = iter(moments)
        self._answers = {}
        self.next_moment()

    def next_moment(self):
        self._answers = self._answers | next(self._coming, {})

    def channel(self, seconds=None):
        raise DeviceError("a bundle has no connection")

    def _answer(self, request, _ask):
        if not (answer := self._answers.get(request)):
            raise NoAnswer(f"it has no answer to {request}")
        return Output(answer["text"].encode(), answer["errors"], answer["status"])


def read_bundle(path):
    """The moments, and the status that each check had on the device."""
    with zipfile.ZipFile(path) as bundle:
        answers, report = (json.loads(bundle.read(name)) for name in ("answers.json", "findings.json"))
    return answers["moments"], {finding["check"]: finding["status"] for finding in report["findings"]}


def play(moments):
    """The status of each assumption with today's driver."""
    link = PlayedLink(moments)
    with closing(AndroidDevice(link)) as device:
        link.next_moment()
        return {result.check: result.status for result in Conformance(device, link.next_moment, patience=0).results()}

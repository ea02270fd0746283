import io

import pytest

from replay.base.errors import DeviceError
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.runner.threads import run_cases
from tests.playback.conftest import (
    device,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)
from tests.playback.scripted import ScriptedDevice, label


class ScriptedPool:
    """`broken` cannot be opened, and `loose` drops out at its first reading and then cannot be opened."""

    def __init__(self, scripted):
        self.scripted, self.opened = scripted, []

    def open(self, name, wait=None):
        if name == "broken" or (name == "loose" and any(one.name == name for one in self.opened)):
            raise DeviceError(f"{name} is offline")
        opened = self.scripted if name == "scripted" else ScriptedDevice(label("Tea"), label("Milk"))
        opened.name = name
        if name == "loose":
            opened.on_read = lambda: self.open("broken")
        self.opened.append(opened)
        return opened

    def resolve(self, specs):
        return list(specs) or ["scripted"]

    def close(self):
        assert all(one.closed for one in self.opened)


@pytest.fixture
def run(device, settings, write):  # noqa: F811
    """The runner, after a whole run of this YAML with these options."""

    def run(text, devices=("scripted",), **options):
        with Runner(RunOptions(pixels="never", timeout=0.05, **options), settings.root) as runner:
            runner.pool = ScriptedPool(device)
            run_cases(runner, runner.cases(write(text)), devices)
        runner.finish(io.StringIO())
        return runner

    return run

"""`replay.connect`: the `android` fixture's methods, on a device of the caller's choice."""

import inspect
import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from replay.api.android import Android
from replay.base.errors import UsageError
from replay.device.specs import VIRTUAL
from replay.playback.cases import Case
from replay.runner import current_test
from replay.runner.case_run import CaseRun
from replay.runner.leases import DeviceLeases
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.runner.shared import SharedState
from replay.scenario.model import Scenario

_connected: set[str] = set()


def connect(device: str | None = None, *, app: str | None = None) -> AbstractContextManager[Android]:
    """Lease a device, named as for `--device`, for a `with` block. It is put back as it was when the block ends.

    The steps are saved as a run. In a test that has the `android` fixture, they are part of that test's run.
    """
    return _connection(device, app, Path(inspect.stack(0)[1].filename).absolute())


@contextmanager
def _connection(device: str | None, app: str | None, caller: Path) -> Iterator[Android]:
    test = current_test.running_test() if current_test.running_test else None
    with ExitStack() as stack:
        # Its own pool and leases, so that the wait for a device that another worker holds has an end.
        runner = stack.enter_context(Runner(RunOptions(app=app, device=[device] if device else ()), Path.cwd()))
        name = _one_device(runner if device or not test else test.runner)
        if not name.startswith(VIRTUAL):
            if name in _connected:
                raise UsageError(f"{name} is connected already; one block can drive a device at a time")
            _connected.add(name)
            stack.callback(_connected.discard, name)
        run = test.add_device(name, app) if test else _begin_alone(runner, name, app, caller)
        leases = DeviceLeases(runner.pool, SharedState(), (test.runner if test else runner).tell, runner.stop)
        stack.callback(leases.release)
        try:
            run.lease(leases, [name])
            yield Android(run)
            run.confirm_health()
        except BaseException as error:
            run.conclude(test.expect(run, error) if test else error, may_rerun=False)
            if not test:
                runner.finish(io.StringIO())
                error.add_note(f"The steps are saved in {runner.folder}; `replay report` shows them.")
            raise
        run.conclude(None)
        runner.finish(io.StringIO())


def _one_device(runner: Runner) -> str:
    first, *others = runner.devices(must_answer=True)
    if others:
        raise UsageError(f"`connect` takes one device, so name one of {', '.join([first, *others])}")
    return first


def _begin_alone(runner: Runner, device: str, app: str | None, caller: Path) -> CaseRun:
    runner.android = Android
    run = runner.begin(Case(Scenario(path=caller, name=caller.name, app=app), runner.settings, device=device))
    run.rerun = None
    return run

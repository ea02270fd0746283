"""The pytest plugin.

pytest imports this module in every project that has android-replay installed. So it imports nothing heavy, and hands
over to `suite.Suite` only once a scenario file or the `android` fixture turns up.
"""

import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from replay.base.errors import ReplayError
from replay.base.process import interrupt_on_signals
from replay.plugin.project import SHARED_FOLDER, in_use, project_folder, shared_state
from replay.runner.options import RunOptions

if TYPE_CHECKING:
    from replay.api.android import Android
    from replay.plugin.suite import Suite
    from replay.runner.case_run import CaseRun

_GRACE_SECONDS = 5.0


def pytest_addoption(parser: pytest.Parser) -> None:
    RunOptions.declare(parser.getgroup("android-replay", "replaying Android scenarios").addoption, "replay_")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "replay_app(package): the app that the `android` fixture tests")
    if config.getoption("replay_fail_fast"):
        config.option.maxfail = 1


def pytest_sessionstart(session: pytest.Session) -> None:
    if RunOptions.read(session.config.option, "replay_") != RunOptions():
        _suite(session.config)  # The options hold for tests that only call `replay.connect` too.
    if in_use(session.config, project_folder(session.config)):
        session.config.add_cleanup(interrupt_on_signals(_GRACE_SECONDS, force=False))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml") or not in_use(parent.config, file_path.parent):
        return None
    from replay.plugin.collection import collect_file

    return collect_file(_suite(parent.config).runner, file_path, parent)


@pytest.hookimpl(wrapper=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> Generator[None]:
    # Not `android` itself, which a suite that does not use us may well define.
    if not {"_replay_run", "_replay_device"} & set(metafunc.fixturenames):
        return (yield)
    suite = _suite(metafunc.config)
    suite.parametrize(metafunc)
    suite.naming_device_test = True
    try:
        return (yield)
    finally:
        suite.naming_device_test = False


@pytest.fixture
def _replay_run(request: pytest.FixtureRequest) -> "CaseRun":
    return _suite(request.config).lease(request.node)


@pytest.fixture(scope="session")
def _replay_device(request: pytest.FixtureRequest) -> str:
    """The device's name. It is a parameter, so pytest sets up each fixture that needs it again for each device."""
    return getattr(request, "param", "")


@pytest.fixture
def android(_replay_run: "CaseRun") -> "Android":
    """A leased Android device, with every step and assertion that a scenario has."""
    from replay.api.android import Android

    return Android(_replay_run)


@pytest.fixture(scope="module")
def android_module(request: pytest.FixtureRequest, _replay_device: str) -> "Iterator[Android]":
    """`android` for a fixture whose scope is a module or a class, such as one that logs in once."""
    yield from _suite(request.config).share(_replay_device)


@pytest.fixture(scope="session")
def android_session(request: pytest.FixtureRequest, _replay_device: str) -> "Iterator[Android]":
    """`android` for a fixture whose scope is the session or a package."""
    yield from _suite(request.config).share(_replay_device)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput[SHARED_FOLDER] = str(shared_state(node.config).folder)


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    """`-n auto` is one worker for each device named, whichever plugin was loaded first."""
    if not config.getoption("replay_device") or os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS"):
        return None
    from replay.runner.runner import Runner

    with Runner(RunOptions.read(config.option, "replay_"), Path()) as runner:
        try:
            return len(runner.devices(must_answer=False))
        except ReplayError:
            return 1  # Its collection will say what is wrong.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config: pytest.Config, log: object) -> object | None:
    if config.getoption("dist") != "load" or not in_use(config, project_folder(config)):
        return None
    from replay.plugin.scheduler import Scheduler

    return Scheduler(config, log)


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    """Finish the run, but not in an xdist worker: only the controller has seen all of it."""
    if not hasattr(session.config, "workerinput") and shared_state(session.config).get("run"):
        _suite(session.config).finish()


def _suite(config: pytest.Config) -> "Suite":
    from replay.plugin.suite import Suite

    return Suite.of(config)

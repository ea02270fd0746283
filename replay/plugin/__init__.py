"""The pytest plugin.

pytest imports this module in every project that has android-replay installed. So it imports nothing heavy, and hands
over to `suite.Suite` only once a scenario file or the `android` fixture turns up.
"""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from replay.plugin import options
from replay.plugin.board import Board

if TYPE_CHECKING:
    from replay.plugin.android import Android
    from replay.plugin.suite import Suite
    from replay.plugin.trial import Trial


def pytest_addoption(parser: pytest.Parser) -> None:
    options.declare(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "replay_app(package): the app that the `android` fixture tests")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() not in (".yaml", ".yml") or not options.in_use(parent.config, file_path.parent):
        return None
    from replay.plugin.collecting import collect_file

    return collect_file(_suite(parent.config), file_path, parent)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    # Not `android` itself, which a suite that does not use us may well define.
    if "_replay_trial" in metafunc.fixturenames:
        from replay.plugin.collecting import parametrize

        parametrize(_suite(metafunc.config), metafunc)


@pytest.fixture
def _replay_trial(request: pytest.FixtureRequest) -> "Trial":
    return _suite(request.config).begin(request.node, getattr(request, "param", None))


@pytest.fixture
def android(_replay_trial: "Trial") -> "Android":
    """A leased Android device, with every step and assertion that a scenario has."""
    from replay.plugin.android import Android

    return Android(_replay_trial)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    Board.of(node.config).hand_to(node.workerinput)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    """`-n auto` is one worker for each device named."""
    if not config.getoption("replay_device"):
        return None
    from replay.plugin.shelf import expand

    return len(expand(config.getoption("replay_device")))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config: pytest.Config, log: object) -> object | None:
    if config.getoption("dist") != "load" or not options.in_use(config, options.project_folder(config)):
        return None
    from replay.plugin.scheduling import Scheduler

    return Scheduler(config, log)


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    if folder := _finished_run(session.config):
        from replay.plugin.closing import conclude

        conclude(session.config, folder)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> Generator[None]:
    yield
    if _finished_run(config):
        from replay.plugin.closing import write_summary

        write_summary(config, terminalreporter)


def _suite(config: pytest.Config) -> "Suite":
    from replay.plugin.suite import Suite

    return Suite.of(config)


def _finished_run(config: pytest.Config) -> Path | None:
    """The saved run, if a test made one. Under xdist only the controller has seen all of it."""
    folder = None if hasattr(config, "workerinput") else Board.of(config).get("run")
    return Path(folder) if folder else None

"""Where a test's events go: the saved run, proposed repairs, and Allure."""

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from replay.base.errors import BadFile
from replay.repairs.proposer import Proposer
from replay.report.allure import AllureTest, write_categories
from replay.report.folders import start_run
from replay.report.saving import RunWriter
from replay.run.events import Listener
from replay.scenario.settings import Settings

if TYPE_CHECKING:
    from replay.plugin.suite import Suite


def savers(suite: "Suite", settings: Settings, rerun: str) -> list[Listener]:
    """Every worker writes to one run, which the first to get here starts."""
    run = Path(suite.board.once("run", lambda: _start(suite)))
    update = suite.config.getoption("replay_update")
    return [RunWriter(run, settings, rerun=lambda _: rerun), Proposer(run, settings, update=update)]


def allure_test(config: pytest.Config, settings: Settings, *, any_device: bool) -> AllureTest | None:
    """None without `--alluredir`."""
    listener = config.pluginmanager.get_plugin("allure_listener")
    return AllureTest(listener.allure_logger, settings.privacy, any_device=any_device) if listener else None


def _start(suite: "Suite") -> str:
    if suite.config.pluginmanager.has_plugin("allure_listener"):
        write_categories(suite.config.invocation_params.dir / suite.config.getoption("allure_report_dir"))
    try:
        return str(start_run(suite.settings))
    except BadFile as error:
        raise BadFile(f"{error.problem}; name another folder with the `results` setting", error.place) from None

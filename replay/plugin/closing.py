"""The end of a run, on the controller: one page and one table, from what every worker has saved."""

from pathlib import Path
from typing import Any

import pytest

from replay.base.errors import ReplayError
from replay.base.files import shown_path
from replay.base.text import printable
from replay.plugin.suite import Suite
from replay.repairs.update import attach_snapshots, review_hint
from replay.report import summary
from replay.report.page import write_report
from replay.report.reading import read_run

_LINES = pytest.StashKey[list[str]]()


def conclude(config: pytest.Config, folder: Path) -> None:
    lines = config.stash[_LINES] = []
    try:
        # Workers finish in any order.
        results = sorted(read_run(folder).results, key=lambda result: result.path or Path())
        if not results:
            return
        lines += summary.summary_lines(results)
        lines.append(f"Report: {shown_path(write_report(folder))}")
        if config.getoption("replay_update"):
            lines += attach_snapshots(folder, Suite.of(config).settings, results)
        lines += review_hint(folder)
    except ReplayError as error:
        lines.append(f"replay: {error}")


def write_summary(config: pytest.Config, terminal: Any) -> None:
    if lines := config.stash.get(_LINES, []):
        terminal.write_sep("=", "android-replay")
        for line in lines:
            terminal.write_line(printable(line))

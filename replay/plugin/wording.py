"""How a test and its failure read in pytest's reports."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from replay.base.errors import ReplayError
from replay.base.files import shown_path
from replay.base.text import printable
from replay.plugin.collecting import ScenarioFile
from replay.plugin.plan import Plan
from replay.report import summary
from replay.run.events import ScenarioResult

if TYPE_CHECKING:
    from replay.plugin.suite import Suite


def name_of(item: pytest.Item, plan: Plan) -> str:
    """The same on every device, since it heads a row of the closing table."""
    own = ""
    if hasattr(item, "callspec"):
        ours = plan.id.encode("unicode_escape").decode()
        own = item.callspec.id.replace(ours if ours in item.callspec.id else plan.id, "", 1).strip("-")
    if isinstance(item.parent, ScenarioFile):
        name = item.parent.scenario.name
    else:
        name = "::".join([item.path.name, *item.nodeid.partition("[")[0].split("::")[1:]])
    return f"{name}[{own}]" if own else name


def rerun_command(item: pytest.Item, plan: Plan, suite: "Suite") -> str:
    """Without `--replay-var`, whose values may be secret."""
    test = f"{shown_path(item.path)}::{item.nodeid.partition('::')[2]}"
    names = filter(None, [plan.device] if plan.device else suite.devices)
    devices = [word for name in names for word in ("--replay-device", name)]
    return summary.command_line(["pytest", test, *devices, *(["--replay-split"] if suite.split else [])])


def rewrite(
    report: pytest.TestReport,
    call: pytest.CallInfo[None],
    result: ScenarioResult | None,
    rerun: str,
    scrub: Callable[[str], str],
) -> None:
    """Our errors tell the whole story, so they get no traceback. Any other keeps its own, less the secrets."""
    report.sections = [(title, scrub(text)) for title, text in report.sections]
    if call.excinfo is None or isinstance(report.longrepr, tuple):
        return
    error = call.excinfo.value
    if isinstance(error, ReplayError):
        story = summary.failure_text(replace(result, path=None)) if result and result.failure else str(error)
        callers = [f"  called from {place}" for place in _callers(call.excinfo)]
        earlier = [f"  an earlier try: {one.reason}" for one in (result.earlier_failures if result else ())]
        report.longrepr = printable(scrub("\n".join([story, *callers, *earlier])) + f"\n  run it again: {rerun}")
    elif (scrubbed := scrub(report.longreprtext)) != report.longreprtext:
        headline = scrub(call.excinfo.exconly()).partition("\n")[0]
        report.longrepr = f"{headline}\n\n{scrubbed}"


def properties(result: ScenarioResult) -> list[tuple[str, object]]:
    """For JUnit XML, which has no other way to say that a pass was doubtful."""
    found: list[tuple[str, object]] = []
    if summary.verdict(result) == "flaky":
        found.append(("flaky", result.earlier_failures[0].message))
    found += [("drift", f"step {step.number}, {step.title}") for step in result.steps if step.drift]
    return found


def _callers(failure: pytest.ExceptionInfo[BaseException]) -> list[str]:
    """The way from a test to a step that one of its helpers took, innermost first."""
    ours = (Path(__file__).parents[1], Path(pytest.__file__).parents[1], Path(os.__file__).parent)
    frames = [entry for entry in failure.traceback if not any(Path(entry.path).is_relative_to(top) for top in ours)]
    return [f"{shown_path(Path(entry.path))}:{entry.lineno + 1}, in {entry.name}" for entry in frames[-2::-1]]

"""How a test and its failure read in pytest's reports."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pytest

from replay.base.compat import add_to_last_line
from replay.base.errors import ReplayError
from replay.base.text import printable
from replay.playback.cases import Case
from replay.playback.events import ScenarioResult
from replay.plugin.collection import ScenarioFile
from replay.results import summary

if TYPE_CHECKING:
    from replay.runner.case_run import CaseRun


def text_parameters(item: pytest.Item) -> dict[str, str]:
    given = item.callspec.params if hasattr(item, "callspec") else {}
    return {name: value for name, value in given.items() if isinstance(value, str)}


def name_of(item: pytest.Item, case: Case) -> str:
    """The test's name without its device, since it heads a row of the closing table."""
    own = ""
    if hasattr(item, "callspec"):
        ours = case.id.encode("unicode_escape").decode()
        own = item.callspec.id.replace(ours if ours in item.callspec.id else case.id, "", 1).strip("-")
    if isinstance(item.parent, ScenarioFile):
        name = case.name
    else:
        name = "::".join([item.path.name, *item.nodeid.partition("[")[0].split("::")[1:]])
    return f"{name}[{own}]" if own else name


def rewrite(
    report: pytest.TestReport,
    call: pytest.CallInfo[None],
    result: ScenarioResult | None,
    run: "CaseRun",
) -> None:
    """Take the secrets out of pytest's report. Our own errors also lose their traceback, since they say enough."""
    scrub = run.scrub_foreign
    report.sections = [(title, scrub(text)) for title, text in report.sections]
    if call.excinfo is None or isinstance(report.longrepr, tuple):
        return
    error = call.excinfo.value
    if isinstance(error, ReplayError):
        story = summary.failure_text(replace(result, rerun="")) if result and result.failure else scrub(str(error))
        earlier = [f"  an earlier try: {one.reason}" for one in (result.earlier_failures if result else ())]
        again = f"\n  run it again: {result.rerun}" if result and result.rerun else ""
        report.longrepr = printable(run.scrub("\n".join([story, *earlier])) + again)
    elif re.match(r"ScopeMismatch: .* fixture android with", str(error)):
        report.longrepr = (
            f"{report.longreprtext}\nIn a fixture of a wider scope, ask for `android_module` or `android_session`."
        )
    elif (scrubbed := scrub(report.longreprtext)) != report.longreprtext:
        headline = scrub(call.excinfo.exconly()).partition("\n")[0]
        report.longrepr = f"{headline}\n\n{scrubbed}"


def count_unchecked(terminal: Any) -> None:
    """Make pytest's last line say how many of the tests that passed had unchecked steps."""
    passed = {report.nodeid for report in terminal.stats.get("passed", ())}
    # A report has the properties from before its own phase, so those of the verdict come with the tear-down.
    ends = [report for report in terminal.stats.get("", ()) if report.when == "teardown" and report.nodeid in passed]
    if doubtful := [report for report in ends if any(name == "unchecked" for name, _ in report.user_properties)]:
        add_to_last_line(terminal, "with unchecked steps", doubtful)

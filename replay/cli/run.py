"""`replay run`: replay scenarios on one device or several."""

import argparse
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from replay.base.errors import UsageError
from replay.base.text import printable
from replay.cli import connect
from replay.scenario.arguments import MOST_RERUNS, OVERRIDABLE, seconds, variable

if TYPE_CHECKING:
    from replay.run.cases import Case
    from replay.run.events import ScenarioResult
    from replay.scenario.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="scenario files or folders (default: scenarios/)")
    connect.add_device_argument(parser, several=True)
    add("--split", action="store_true", help="share the scenarios out between the devices")
    add("--tag", action="append", default=[], help="only scenarios with this tag; may be repeated")
    add("--skip-tag", action="append", default=[], metavar="TAG", help="leave out scenarios with this tag")
    add("--var", action="append", default=[], type=variable, metavar="NAME=VALUE", help="set a variable")
    add("--from", dest="start", metavar="STEP", help="resume one scenario at this step, from the screen as it is")
    add("--strict", action="store_true", default=None, help="fail drift and unchecked steps")
    add("--pixels", choices=("check", "needed", "never"), help="when to take screenshots (default: check)")
    add("--timeout", type=seconds, metavar="SECONDS", help="each step's deadline (default: 10)")
    add("--reruns", type=int, choices=range(MOST_RERUNS + 1), metavar="N", help="try a failed scenario N more times")
    add("--confirm", action="store_true", help="ask before each risky step")
    add("--pause-on-failure", action="store_true", help="at a refusal, let a person pick a candidate or do the step")
    add("--update", action="store_true", help="attach snapshots to the written steps of scenarios that pass")
    add("--update-baselines", action="store_true", help="write the baselines of screenshot assertions")
    add("--keep-screens", action="store_true", default=None, help="store the screens of passing steps too")
    add("--json", action="store_true", help="print the result as JSON, and progress on standard error")
    add("-v", "--verbose", action="store_true", help="show every step, with several devices too")


def main(arguments: argparse.Namespace) -> int:
    from replay.cli.approver import TerminalApprover
    from replay.repairs.proposer import Proposer
    from replay.repairs.update import attach_snapshots
    from replay.report.folders import start_run
    from replay.report.saving import RunWriter
    from replay.report.terminal import Progress
    from replay.run.events import Listener
    from replay.run.fleet import Fleet, exit_status

    cases = _cases(arguments)
    settings = cases[0].settings
    stream = sys.stderr if arguments.json else sys.stdout
    with connect.device_pool() as pool:
        devices = pool.resolve(arguments.device or settings.devices)
        stop, progress = threading.Event(), Progress(devices, stream=stream, verbose=arguments.verbose)
        approver = TerminalApprover(
            confirms=arguments.confirm, takes_over=arguments.pause_on_failure, turn=progress.paused, stop=stop
        )
        folder = start_run(settings)
        listeners: list[Listener] = [
            RunWriter(folder, settings),
            Proposer(folder, settings, update=arguments.update),
            progress,
        ]
        fleet = Fleet(
            pool.open, listeners=listeners, approver=approver, update_baselines=arguments.update_baselines, stop=stop
        )
        try:
            with progress:
                fleet.run(cases, devices, split=arguments.split, start=arguments.start)
        finally:
            _conclude(fleet.results, settings, folder, stream, as_json=arguments.json)
    for line in attach_snapshots(folder, settings, fleet.results) if arguments.update else ():
        print(printable(line), file=stream)
    for name, error in fleet.lost.items() if arguments.split else ():
        print(printable(f"replay: {name} was left out: {error}"), file=sys.stderr)
    return exit_status(fleet.results)


def _cases(arguments: argparse.Namespace) -> "list[Case]":
    """Every file is checked before any device is touched."""
    from replay.repairs.update import for_update
    from replay.run.cases import cases_of
    from replay.run.step_range import StepRange
    from replay.scenario.load import discover, load_scenario
    from replay.scenario.preflight import preflight
    from replay.scenario.problems import Problems
    from replay.scenario.settings import SettingsFinder

    settings_of = SettingsFinder({name: getattr(arguments, name) for name in OVERRIDABLE})
    wanted, unwanted = ({tag.casefold() for tag in tags} for tags in (arguments.tag, arguments.skip_tag))
    cases: list[Case] = []
    problems = Problems()
    for path in discover(arguments.paths, settings_of(Path(next(iter(arguments.paths), ".")))):
        with problems:
            scenario = load_scenario(path)
            tags = {tag.casefold() for tag in scenario.tags}
            if (wanted and not tags & wanted) or tags & unwanted:
                continue
            settings = settings_of(path.parent)
            for case in cases_of(scenario, for_update(settings) if arguments.update else settings, dict(arguments.var)):
                preflight(scenario, case.settings, case.variables)
                cases.append(case)
    problems.raise_any()
    if not cases:
        raise UsageError("no scenario has the tags that were asked for")
    if arguments.start is not None:
        if len(cases) > 1:
            raise UsageError(f"--from resumes one scenario with one row of data, and these are {len(cases)}")
        StepRange.of(cases[0].scenario, arguments.start, None)
    return cases


def _conclude(
    results: "list[ScenarioResult]", settings: "Settings", folder: Path, stream: TextIO, *, as_json: bool
) -> None:
    import shutil

    from replay.base.files import shown_path
    from replay.repairs.update import review_hint
    from replay.report.page import write_report
    from replay.report.records import results_json
    from replay.report.terminal import print_summary

    if not results:
        shutil.rmtree(folder, ignore_errors=True)
        return
    print_summary(results, stream=stream)
    for result in results:
        if result.status == "interrupted":
            print(printable(_way_back(result)), file=stream)
    for line in review_hint(folder):
        print(line, file=stream)
    print(printable(f"Report: {shown_path(write_report(folder))}"), file=stream)
    if as_json:
        print(results_json(results, settings.root, folder))


def _way_back(result: "ScenarioResult") -> str:
    from replay.base.text import one_line
    from replay.report.summary import label, rerun_command

    last = result.steps[-1] if result.steps else None
    done = f"after step {last.number}, {last.title}" if last else "before its first step"
    if last and last.acted and last.status == "unchecked":
        done += ", which was sent but not verified"
    text = f"{label(result)} on {result.device} was interrupted {done}."
    if result.next_step:
        text += f" Step {result.next_step} comes next: {rerun_command(result)} --from {result.next_step}"
    return one_line(text)

"""`replay run`: replay scenarios on one device or several."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import UsageError
from replay.cli.approver import TerminalApprover
from replay.playback.handlers.call.output import own_streams
from replay.runner.options import NONE_FAILED, RunOptions
from replay.scenario.problems import Problems

if TYPE_CHECKING:
    from replay.playback.cases import Case
    from replay.runner.runner import Runner


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="scenario files or folders (default: scenarios/)")
    RunOptions.declare(add)
    add("--tag", action="append", default=[], help="only scenarios with this tag; may be repeated")
    add("--skip-tag", action="append", default=[], metavar="TAG", help="leave out scenarios with this tag")
    add("--from", dest="start", metavar="STEP", help="resume one scenario at this step, from the screen as it is")
    add("--confirm", action="store_true", help="ask before each risky step")
    add("--pause-on-failure", action="store_true", help="at a refusal, let a person pick a candidate or do the step")
    add("--json", action="store_true", help="print the result as JSON, and progress on standard error")
    add("-v", "--verbose", action="store_true", help="show every step, with several devices too")


def main(arguments: argparse.Namespace) -> int:
    from replay.api.android import Android
    from replay.reporters.terminal import Progress
    from replay.runner.runner import Runner
    from replay.runner.threads import run_cases

    options = RunOptions.read(arguments)
    options = replace(options, reporter=[*options.reporter, *["json"] * arguments.json])
    with own_streams(), Runner(options, Path(next(iter(arguments.paths), "."))) as runner:
        cases = _cases(runner, arguments)
        stream = sys.stdout if all(reporter.path for reporter in runner.reporters) else sys.stderr
        runner.warn_of_mistakes(cases)
        devices = runner.devices(must_answer=True) if cases else []
        runner.save_shard()
        if not cases:
            spare = "this shard has no tests, since there are more shards than tests"
            runner.tell(NONE_FAILED if options.last_failed else spare)
            return 0
        progress = Progress(devices, stream=stream, verbose=arguments.verbose)
        runner.listeners.append(progress)
        runner.android = Android
        runner.approver = TerminalApprover(
            confirms=arguments.confirm, takes_over=arguments.pause_on_failure, turn=progress.paused, stop=runner.stop
        )
        try:
            with progress:
                run_cases(runner, cases, devices, arguments.start)
        finally:
            runner.finish(stream)
    return runner.exit_status


def _cases(runner: "Runner", arguments: argparse.Namespace) -> "list[Case]":
    """The cases to run. Every file is checked here, before any device is touched."""
    from replay.playback.numbering import StepRange
    from replay.results.shards import key_of_case
    from replay.scenario.load import discover, load_scenario

    wanted, unwanted = ({tag.casefold() for tag in tags} for tags in (arguments.tag, arguments.skip_tag))
    cases: list[Case] = []
    problems = Problems()
    for path in discover(arguments.paths, runner.settings):
        with problems:
            scenario = load_scenario(path)
            tags = {tag.casefold() for tag in scenario.tags}
            if (wanted and not tags & wanted) or tags & unwanted:
                continue
            for case in runner.cases(scenario):
                if not case.skip:
                    runner.check(case)
                cases.append(case)
    problems.raise_any()
    if not cases:
        raise UsageError("no scenario has the tags that were asked for")
    if runner.options.last_failed:
        cases = list(filter(runner.failed_last, cases))
    if runner.options.shard:
        ours = runner.take_shard(map(key_of_case, cases))
        cases = [case for case in cases if key_of_case(case) in ours]
    if arguments.start is not None and cases:
        if len(cases) > 1:
            raise UsageError(f"--from resumes one scenario with one row of data, and these are {len(cases)}")
        StepRange.of(cases[0].scenario, arguments.start, None)
    return cases

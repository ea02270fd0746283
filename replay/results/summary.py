"""Results as plain text: a verdict's word, a failure, the closing table and its lists. Every line is safe to print."""

import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from rich.cells import cell_len

from replay.base.files import shown_path
from replay.base.text import counted, one_line, printable, quoted
from replay.playback.events import ScenarioResult, StepResult
from replay.results.findings import finding_lines, headline

# Worst first. A scenario that passed is called by the most doubtful thing about it.
VERDICTS = (
    "failed",
    "device trouble",
    "interrupted",
    "not run",
    "flaky",
    "drift",
    "manual",
    "unchecked",
    "passed",
    "xfailed",
    "skipped",
)

MISSING_SHARD = "MissingShard"

_SHORT_COMMIT = 10
_NO_CHECK = "with nothing to check"
_STEP_WORDS = {"passed": "verified", "drift": "drifted", "manual": "done by a person"}
_STEP_ORDER = ("verified", "drifted", "unchecked", _NO_CHECK, "done by a person", "failed")
_LIST_HEADINGS = {
    "drift": "Drift (found by other evidence than what was recorded; see `replay review`)",
    "unchecked": "Unchecked (done, but nothing shows that the outcome was right)",
    "manual": "Manual (done by a person)",
}
_REASON_HEADINGS = {
    "skipped": "Skipped",
    "xfailed": "Failed as expected",
    "passed": "Passed, but expected to fail (take `xfail` away if it is mended)",
}


def latest_steps(result: ScenarioResult) -> list[StepResult]:
    """Each step's latest result. A step whose outcome no longer held at the test's end was reported twice."""
    return list({step.number: step for step in result.steps}.values())


def is_unchecked(step: StepResult) -> bool:
    return step.unchecked or step.status == "unchecked"


def step_word(step: StepResult) -> str:
    """A word for the step's result. Only a checked outcome is "verified", and an unchecked part outweighs drift."""
    if step.status == "passed" and not step.checks:
        return _NO_CHECK
    return "unchecked" if is_unchecked(step) else _STEP_WORDS.get(step.status, step.status)


def step_counts(*results: ScenarioResult) -> dict[str, int]:
    counts = Counter(step_word(step) for one in results for step in latest_steps(one) if not is_forgiven(step, one))
    return {word: counts[word] for word in _STEP_ORDER}


def tally(*results: ScenarioResult) -> str:
    """The counts of steps, such as "11 verified, 1 drifted, 2 unchecked"."""
    return ", ".join(f"{count} {word}" for word, count in step_counts(*results).items() if count)


def unchecked_steps(result: ScenarioResult) -> list[str]:
    return [f"step {step.number}, {step.title}" for step in latest_steps(result) if is_unchecked(step)]


def verdict(result: ScenarioResult) -> str:
    if result.status != "passed":
        return result.status
    found = {step.status for step in result.steps} | ({"flaky"} if result.earlier_failures else set())
    return next((word for word in VERDICTS if word in found - {"failed", "skipped"}), "passed")


def final(results: Iterable[ScenarioResult]) -> list[ScenarioResult]:
    """The results without the tries that were repeated."""
    return [result for result in results if not result.superseded]


def label(result: ScenarioResult) -> str:
    return f"{result.name} [{result.variant}]" if result.variant else result.name


def labels(results: Iterable[ScenarioResult]) -> dict[tuple[Path | None, str], str]:
    """By path and label, a name that no other file has: two `login.yaml` are told apart by their folders."""
    files: dict[str, set[Path | None]] = {}
    for result in results:
        files.setdefault(label(result), set()).add(result.path)
    names = {}
    for name, paths in files.items():
        folders = zip(*(path.parent.parts for path in paths if path), strict=False)
        shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, folders)))
        for path in paths:
            names[path, name] = f"{name} ({'/'.join(path.parts[shared:])})" if path and len(paths) > 1 else name
    return names


def failed_step(result: ScenarioResult) -> StepResult | None:
    """The step that failed the test. A `retry` or the test's own code may have gone on past earlier failures."""
    if result.failure is None:
        return None
    told = result.failure.message
    for step in reversed(result.steps):
        # The test's message may have gained remarks, or lack the step's heading if Python raised the error again.
        own = step.failure.message if step.failure else ""
        if step.failure and told.startswith((own, own.partition("\n")[2] or own)):
            return step
    return None


def is_forgiven(step: StepResult, result: ScenarioResult) -> bool:
    """Whether the step failed, and the test went on all the same."""
    if step.status != "failed":
        return False
    blamed = failed_step(result)
    return any(one is step for one in takewhile(lambda one: one is not blamed, result.steps))


def command_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def facts(result: ScenarioResult) -> dict[str, str]:
    """What was tested, under which conditions, and whom to ask."""
    found = {
        "app": f"{result.app} {result.app_version}".strip(),
        "commit": result.commit[:_SHORT_COMMIT],
        "variables": ", ".join(f"{name}={quoted(value)}" for name, value in result.variables.items()),
        "owner": result.owner,
        "links": " ".join(result.links),
    }
    return {name: one_line(text) for name, text in found.items() if text}


def tested(results: Iterable[ScenarioResult]) -> str:
    """A line such as "Tested com.example.shop 2.0, at commit 3fa91c0e12"."""
    known = [facts(result) for result in results]
    apps, commits = (", ".join(dict.fromkeys(one[name] for one in known if name in one)) for name in ("app", "commit"))
    return apps and f"Tested {apps}" + (commits and f", at commit {commits}")


def failure_text(result: ScenarioResult) -> str:
    """Where it failed, what was expected and seen, the candidates, the waiting log and how to run it again."""
    if result.failure is None:
        return ""
    lines = (result.failure.message or result.failure.reason).splitlines()
    if step := failed_step(result):
        lines += [f"  note: {note}" for note in step.notes]
        if len(step.waiting) > 1:
            lines += ["  while waiting:", *(f"    {line}" for line in step.waiting)]
    lines += [f"  {name}: {text}" for name, text in facts(result).items()]
    if result.rerun:
        lines.append(f"  run it again: {result.rerun}")
    return "\n".join(map(printable, lines))


def remarks(result: ScenarioResult) -> list[str]:
    """What the failure's message says beyond its step's own, such as the seed of generated data."""
    step = failed_step(result)
    if not (result.failure and step and step.failure and result.failure.message.startswith(step.failure.message)):
        return []
    return [line.strip() for line in result.failure.message.removeprefix(step.failure.message).splitlines() if line]


def is_missing_shard(result: ScenarioResult) -> bool:
    """Whether the result stands for a missing shard. That fails a merged run, but is not a scenario."""
    return result.failure is not None and result.failure.kind == MISSING_SHARD


def grid(results: Iterable[ScenarioResult]) -> tuple[list[str], list[tuple[str, list[ScenarioResult | None]]]]:
    """The devices, and for each scenario its result on each. A scenario that ran twice on a device has two rows."""
    results = [result for result in final(results) if not is_missing_shard(result)]
    devices = sorted({result.device for result in results})
    rows: dict[tuple[Path | None, str, int], dict[str, ScenarioResult]] = {}
    seen: Counter[tuple[Path | None, str, str]] = Counter()
    for result in results:
        key = result.path, label(result), result.device
        rows.setdefault((result.path, label(result), seen[key]), {})[result.device] = result
        seen[key] += 1
    names = labels(results)
    return devices, [(names[key[:2]], [cells.get(device) for device in devices]) for key, cells in rows.items()]


def cell_text(result: ScenarioResult | None) -> str:
    if result is None:
        return "-"
    if result.status == "failed" and result.failure:
        step = failed_step(result)
        return f"FAILED {result.failure.category}" + (f", step {step.number}" if step else "")
    return result.status if result.status in ("not run", "skipped") else f"{verdict(result)} {result.seconds:.1f}s"


def table_lines(results: Iterable[ScenarioResult]) -> list[str]:
    devices, rows = grid(results)
    table = [["Scenario", *devices], *([name, *map(cell_text, cells)] for name, cells in rows)]
    table = [[one_line(cell) for cell in row] for row in table]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in table
    ]


def lists(results: Iterable[ScenarioResult]) -> dict[str, list[str]]:
    """By heading, what passed with a doubt. A step that several devices or scenarios share is listed once."""
    results = final(results)
    found = {heading: _step_list(results, status) for status, heading in _LIST_HEADINGS.items()}
    found["Flaky (passed after failing)"] = [
        one_line(f"{label(result)} on {result.device}: first {result.earlier_failures[0].reason}")
        for result in results
        if verdict(result) == "flaky"
    ]
    found["Missing"] = [f"{one.name}: {one.failure.reason}" for one in results if one.failure and is_missing_shard(one)]
    for status, heading in _REASON_HEADINGS.items():
        listed = (result for result in results if result.status == status and result.reason)
        entries = (f"{label(one)}: {one.reason}" + (f" ({one.owner})" if one.owner else "") for one in listed)
        found[heading] = list(dict.fromkeys(map(one_line, entries)))
    found["Findings (the report shows each, and what to change)"] = finding_lines(results)
    return {heading: lines for heading, lines in found.items() if lines}


def totals(results: Iterable[ScenarioResult]) -> str:
    """The counts of tests, such as "1 failed, 7 passed (2 with drift, 3 with unchecked steps)"."""
    results = final(results)
    counts = Counter[str](result.status for result in results if not is_missing_shard(result))
    passed = [result for result in results if result.status == "passed"]
    doubts = {
        "flaky": sum(bool(result.earlier_failures) for result in passed),
        "with drift": sum(any(step.status == "drift" for step in result.steps) for result in passed),
        "with unchecked steps": sum(bool(unchecked_steps(result)) for result in passed),
    }
    remark = ", ".join(f"{count} {doubt}" for doubt, count in doubts.items() if count)
    parts = [
        f"{counts[status]} {status}" + f" ({remark})" * bool(remark and status == "passed")
        for status in VERDICTS
        if counts[status]
    ]
    if missing := len(results) - counts.total():
        parts.insert(0, f"{counted(missing, 'shard')} missing")
    return ", ".join(parts) or "No scenario ran"


def step_totals(results: Iterable[ScenarioResult]) -> str:
    steps = tally(*final(results))
    return steps and f"Steps: {steps}"


def summary_lines(results: Iterable[ScenarioResult]) -> list[str]:
    """The table of scenarios by devices, the lists and the totals."""
    results = final(results)
    lines = table_lines(results) if results else []
    for heading, entries in lists(results).items():
        lines += ["", heading, *(f"  {entry}" for entry in entries)]
    return [*lines, "", *filter(None, [tested(results), headline(results), step_totals(results)]), totals(results)]


def _step_list(results: Sequence[ScenarioResult], status: str) -> list[str]:
    devices: dict[str, dict[str, None]] = {}
    for result in results:
        for step in result.steps:
            if {"drift": step.drift, "unchecked": is_unchecked(step)}.get(status, step.status == status):
                where = f"{shown_path(step.place.path)}:{step.place.line}" if step.place else label(result)
                why = f": {step.explanation if 'target' in step.drift else step.effect}" if status == "drift" else ""
                devices.setdefault(f"{where}  {step.title}{why}", {})[result.device] = None
    return [one_line(entry) + f"  ({one_line(', '.join(names))})" for entry, names in devices.items()]

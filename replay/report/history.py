"""Flaky and slow steps, over several saved runs."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from replay.base.text import one_line
from replay.report import summary
from replay.report.reading import SavedRun

_SLOWEST_SHOWN = 10


@dataclass
class StepHistory:
    seconds: list[float] = field(default_factory=list)
    """Of each time that it passed, oldest first."""
    verdicts: dict[object, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """Whether it passed, by test, device and build. A step that a new build broke or mended is not flaky."""

    @property
    def flaky_failures(self) -> int:
        return sum(passes.count(False) for passes in self.verdicts.values() if any(passes))


def history_lines(runs: Iterable[SavedRun]) -> list[str]:
    """The runs come oldest first. A try that a merge has copied counts once."""
    steps: dict[str, StepHistory] = defaultdict(StepHistory)
    tries = {saved.file.name: saved.result for run in runs for saved in run.tries}
    for result in tries.values():
        setting = result.path, summary.label(result), result.device, result.app, result.app_version, result.commit
        for step in result.steps:
            if step.status in ("skipped", "interrupted") or (
                step.failure and step.failure.category in ("device", "usage")
            ):
                continue
            history = steps[f"{step.place.path.as_posix() if step.place else result.name}  {step.title}"]
            history.verdicts[setting, step.place and step.place.line].append(not step.failure)
            history.seconds += [] if step.failure else [step.seconds]
    flaky = sorted((item for item in steps.items() if item[1].flaky_failures), key=lambda item: -item[1].flaky_failures)
    slow = sorted(
        (item for item in steps.items() if item[1].seconds), key=lambda item: -statistics.median(item[1].seconds)
    )
    return [
        "Flaky steps (they both passed and failed on one build and device)",
        *(
            f"  failed {history.flaky_failures} of {sum(map(len, history.verdicts.values()))}  {one_line(name)}"
            for name, history in flaky
        ),
        *["  none"] * (not flaky),
        "",
        "Slowest steps (median, and the latest)",
        *(
            f"  {statistics.median(history.seconds):5.1f}s  {history.seconds[-1]:5.1f}s  {one_line(name)}"
            for name, history in slow[:_SLOWEST_SHOWN]
        ),
    ]

"""What several saved runs say together: the tests that failed last, and the flaky and the slow steps."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from replay.base.errors import UsageError
from replay.base.text import one_line
from replay.playback.events import GREEN, ScenarioResult, StepResult
from replay.results import summary
from replay.results.folders import saved_runs
from replay.results.reader import SavedRun, SavedTry, read_run
from replay.results.shards import key_of_test

_SLOWEST_SHOWN = 10


@dataclass
class StepHistory:
    name: str = ""
    seconds: list[float] = field(default_factory=list)
    """How long the step took each time that it passed, oldest first."""
    flaky_failures: int = 0
    tries: int = 0


def last_failures(results: Path) -> set[str]:
    """The tests that were not green, on some device, in the latest run that started them."""
    if not (folders := saved_runs(results)):
        raise UsageError(f"there is no saved run in {results}, so nothing says which tests failed last")
    failed: dict[str, bool] = {}
    for folder in folders:
        started = [result for result in read_run(folder).results if result.status != "not run"]
        failed |= dict.fromkeys(map(_key, started), False)
        failed |= {_key(result): True for result in started if result.status not in GREEN}
    return {key for key in failed if failed[key]}


def history_lines(runs: Iterable[SavedRun]) -> list[str]:
    """Lines on the flaky and the slow steps of these runs, given oldest first. A try that was merged counts once."""
    alike: dict[object, list[SavedTry]] = defaultdict(list)
    tries = {saved.file.name: saved for run in runs for saved in run.tries}.values()
    for saved in tries:
        alike[_comparison_key(saved)].append(saved)
    steps: dict[object, StepHistory] = defaultdict(StepHistory)
    for saved in tries:
        others = [other for other in alike[_comparison_key(saved)] if other is not saved]
        for step in filter(_counts, summary.latest_steps(saved.result)):
            history = steps[step.place or (saved.result.name, step.number)]
            history.name = f"{step.place.path.as_posix() if step.place else saved.result.name}  {step.title}"
            history.tries += 1
            history.seconds += [] if step.failure else [step.seconds]
            history.flaky_failures += bool(step.failure) and _is_flaky(step, saved, others)
    for place, history in steps.items():
        if history.flaky_failures and not history.seconds:  # A Python `assert` is a step only when it fails.
            history.tries = sum(len(group) for group in alike.values() if _has_step_at(place, group))
    flaky = sorted((one for one in steps.values() if one.flaky_failures), key=lambda one: -one.flaky_failures)
    slow = sorted((one for one in steps.values() if one.seconds), key=lambda one: -statistics.median(one.seconds))
    return [
        "Flaky steps (they both passed and failed on one build and device)",
        *(f"  failed {one.flaky_failures} of {one.tries}  {one_line(one.name)}" for one in flaky),
        *["  none"] * (not flaky),
        "",
        "Slowest steps (median, and the latest)",
        *(
            f"  {statistics.median(one.seconds):5.1f}s  {one.seconds[-1]:5.1f}s  {one_line(one.name)}"
            for one in slow[:_SLOWEST_SHOWN]
        ),
    ]


def _key(result: ScenarioResult) -> str:
    return key_of_test(result.path, result.name, result.variant, Path())


def _comparison_key(saved: SavedTry) -> object:
    """A key for a try's test, device, build and conditions.

    Only tries with equal keys are compared, since a step that a new build broke or mended is not flaky.
    """
    result = saved.result
    given = *saved.conditions.items(), *result.variables.items()
    return _key(result), result.device, result.app, result.app_version, result.commit, given


def _counts(step: StepResult) -> bool:
    says_nothing = step.failure and step.failure.category in ("device", "usage")
    return not (says_nothing or step.status in ("skipped", "interrupted"))


def _has_step_at(place: object, tries: Sequence[SavedTry]) -> bool:
    return any(step.place == place for saved in tries for step in saved.result.steps)


def _is_flaky(failed: StepResult, saved: SavedTry, others: Sequence[SavedTry]) -> bool:
    """Whether a `retry` got past the failed step, or it passed in another try whose files were the same."""

    def passes(result: ScenarioResult) -> list[StepResult]:
        steps = filter(_counts, summary.latest_steps(result))
        return [step for step in steps if step.place == failed.place and not step.failure]

    result, sources = saved.result, saved.sources
    if summary.is_forgiven(failed, result):
        # A failure that the test's own code expects, as with `pytest.raises`, is not among the earlier ones.
        retried = any(
            failed.failure and one.message.startswith(failed.failure.message) for one in result.earlier_failures
        )
        return retried and bool(passes(result))
    return any(
        other.result.status == "passed" or any(step.number == failed.number for step in passes(other.result))
        for other in others
        if all(sources.get(file, digest) == digest for file, digest in other.sources.items())
    )

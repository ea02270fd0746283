"""Checking scenarios against their own snapshots, with no device."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from replay.base.errors import BadFile, Place, Refusal, UsageError
from replay.base.terminal import with_progress
from replay.evidence.search.locate import resolve
from replay.evidence.search.recorded import is_recorded
from replay.evidence.selectors.css import css_in
from replay.evidence.selectors.target import Target
from replay.scenario.check.cache import CheckCache
from replay.scenario.check.fix import stray_snapshots, strays
from replay.scenario.check.functions import is_stub
from replay.scenario.check.preflight import Preflight, images_in, verify_snapshot
from replay.scenario.load import is_test, load_scenario
from replay.scenario.model import Scenario
from replay.scenario.paths import DRAFT_SUFFIX, baseline_folder
from replay.scenario.prepare import anchor_paths, attach_snapshot
from replay.scenario.problems import Problems
from replay.scenario.settings import Privacy, Settings
from replay.scenario.snapshots.authorship import is_as_recorded, is_summary_stale
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, AssertScreenshot, Call, Step, walk
from replay.scenario.variables import fill, names_in
from replay.scenario.write import dump_target
from replay.screen.pixels import Pixels
from replay.translations.files import read_catalogue


@dataclass
class CheckResult:
    files: int = 0
    steps: int = 0
    confirmed: int = 0
    """Recorded targets that were found on their own snapshots."""
    errors: list[BadFile] = field(default_factory=list)
    notes: list[tuple[Place, str]] = field(default_factory=list)
    """Things that a person should know, and that stop no run."""
    environment: set[str] = field(default_factory=set)


def check_files(paths: Sequence[Path], settings: Settings) -> CheckResult:
    """Every problem of these files, and of the sub-flows that they run."""
    checker, cache = Preflight(settings, for_run=False, snapshots=False), CheckCache(settings)
    scenarios: dict[Path, Scenario] = {}
    for path in with_progress(paths, "reading files"):
        with checker.problems:
            scenario = scenarios[path.resolve()] = load_scenario(path)
            if is_test(path, settings):
                for row in _distinct_rows(scenario):
                    checker.visit_test(scenario, row)
            else:
                checker.visit_shared(scenario)
    if settings.translations:
        with checker.problems:
            read_catalogue(settings.translations)
    findings = CheckResult(
        files=len({*checker.flows, *(path.resolve() for path in paths)}), environment=checker.environment
    )
    faulty = {problem.place for problem in checker.problems.found}
    try:
        for scenario in with_progress((checker.flows | scenarios).values(), "checking snapshots"):
            _check_file(scenario, settings, faulty, checker.problems, findings, cache)
    finally:
        cache.save()
    findings.notes += checker.warnings
    findings.errors = checker.problems.found
    return findings


def _check_file(
    scenario: Scenario,
    settings: Settings,
    faulty: Set[Place | None],
    problems: Problems,
    findings: CheckResult,
    cache: CheckCache,
) -> None:
    path, store, known = scenario.path, SnapshotStore.of(settings, scenario.path), cache.confirmed(scenario.path)
    if (draft := path.with_suffix(DRAFT_SUFFIX)).exists():
        advice = f"rename it to {path.name} to keep it, or delete it"
        findings.notes.append((Place(draft), f"a recording that was not finished; {advice}"))
    misplaced = list(stray_snapshots(scenario, settings)) if known is None else []
    findings.notes += [(Place(path), note) for note in (*misplaced, *strays(scenario, settings))]
    confirmed, is_sound = [place for place in known or () if place not in faulty], not misplaced
    for step, base in _steps_with_bases(scenario):
        findings.steps += base is None
        if isinstance(step, AssertScreenshot):
            for baseline in baseline_folder(settings, path, step.baseline).glob("*.png"):
                with problems:
                    Pixels.load(baseline)
        if step.place is None or step.place in faulty:
            is_sound = False
        elif isinstance(step, Call):
            with suppress(BadFile):
                if is_stub(anchor_paths(step.file, path.parent), step.function):
                    findings.notes.append((step.place, f"{step.function} is a stub, and fails until it is written"))
        elif isinstance(step, ActionStep):
            if step.review is not None and step.review != getattr(base, "review", None):
                findings.notes.append((step.place, f"marked for review: {step.review}"))
            # An override that keeps its step's snapshot is expected to differ from it.
            if known is None and step.snapshot and step.snapshot != getattr(base, "snapshot", None):
                try:
                    for note in _check_snapshot(step, step.place, store, settings.privacy):
                        findings.notes += [(step.place, note)] if note else []
                        confirmed += [] if note else [step.place]
                        is_sound &= not note
                except BadFile as error:
                    problems.add(error)
                    is_sound = False
                is_sound &= not images_in(step)  # The cache does not see those files.
    findings.confirmed += len(confirmed)
    if known is None and is_sound:
        cache.keep(path, confirmed)


def _distinct_rows(scenario: Scenario) -> list[Mapping[str, str]]:
    """One data row of each shape. Rows that differ only in plain values have the same problems."""
    shapes = {frozenset((name, *names_in(cell)) for name, cell in row.items()): row for row in scenario.data}
    return list(shapes.values()) or [{}]


def _steps_with_bases(scenario: Scenario) -> Iterator[tuple[Step, Step | None]]:
    steps = list(walk(scenario.all_steps))
    bases = {id(override.step): step for step in steps for override in step.overrides}
    return ((step, bases.get(id(step))) for step in steps)


def _check_snapshot(step: ActionStep, place: Place, store: SnapshotStore, privacy: Privacy) -> Iterator[str | None]:
    """The notes on a step's snapshot, and None for each target that is confirmed."""
    assert step.snapshot
    verify_snapshot(step.snapshot, place, store)
    if is_summary_stale(step, store):
        yield "its outcome was edited, and decides; --fix draws `expect` from it again"
    if is_as_recorded(step, store, privacy):
        yield from (None for target in step.targets.values() if not names_in(target))
        return
    for target in attach_snapshot(step, store).targets.values():
        if target.recording and not names_in(target):
            yield _confirm(anchor_paths(fill(target, {}), place.path.parent), place)


def _confirm(target: Target, place: Place) -> str | None:
    """None if the target still stands for the recorded control, or else what has become of it."""

    assert target.recording
    shown = dump_target(target)
    if any(css_in(target)):
        return f"{shown} has `css`, so it is matched as written; a snapshot cannot answer that"
    if target.drawn and not target.recording.screen.pixels:
        raise BadFile(f"{shown} is known only by its pixels, and its snapshot has none", place)
    try:
        recorded = is_recorded(target)
        resolve(target, target.recording.screen)
    except Refusal as refusal:
        if recorded:
            raise BadFile(f"{shown} is not found on its own snapshot: {refusal.reason}", place) from None
        return f"{shown} was edited, so it is matched as written; on its snapshot, {refusal.reason}"
    except UsageError as error:
        raise BadFile(str(error), place) from None
    return (
        None
        if recorded
        else f"{shown} was edited, so it is matched as written; on its snapshot it picks another control"
    )

"""The listener that turns drift into proposals. It writes only into the run's folder."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.base.errors import Candidate, Refusal, ReplayError
from replay.base.text import printable
from replay.evidence.controls import shown_boxes
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.written import written_parts
from replay.evidence.risk import is_command
from replay.evidence.search.locate import find_all, resolve
from replay.evidence.selectors.target import Target
from replay.evidence.translation import translator_for
from replay.playback.events import Event, ScenarioFinished, StepFinished
from replay.record.outcomes.effects import carried_over
from replay.repairs.finished_step import (
    as_written,
    blank_proposal,
    derived_digests,
    points_of,
    screen_after,
    snapshot_of,
)
from replay.repairs.learner import Learner
from replay.repairs.outcomes import outcome_of
from replay.repairs.proposal import STAYED, Proposal, fields_of, is_saved, proposed_snapshots, save_proposal
from replay.repairs.refit import Unrepairable, repaired_target
from replay.repairs.renamed import Renaming, renamed
from replay.repairs.renewals import renewals
from replay.scenario.load import parse_target
from replay.scenario.privacy.secrets import MASK
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import title_of, with_outcome
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, Step
from replay.scenario.variables import escape, fill, names_in
from replay.screen import Point, Screen

_SINGLE_KEYS = ("id", "row", "role", "within")


class Proposer:
    """Proposes repairs for one run of one test. Any number of these, in any processes, may write to one run.

    With `update`, a step that passes and lacks a snapshot or an outcome gets a proposal too.
    """

    def __init__(self, run: Path, settings: Settings, *, update: bool = False) -> None:
        self._run = run
        self._settings = settings
        self._store = SnapshotStore(proposed_snapshots(run), settings.privacy.keep)
        self._learner = Learner(run, settings, self._store) if update else None
        self._renewals: list[Proposal] = []
        self._last: tuple[str, Callable[[str], str]] = "", str
        """The number of the latest step, and its `scrub`."""

    def __call__(self, event: Event) -> None:
        if self._learner and isinstance(event, StepFinished | ScenarioFinished):
            with _errors_printed(*self._last):
                self._learner.conclude(event if isinstance(event, StepFinished) else None)
        if isinstance(event, ScenarioFinished):
            with _errors_printed(*self._last):
                self._save_renewals(event)
        if isinstance(event, StepFinished) and event.screens.step.place and event.screens.before:
            self._last = event.result.number, event.screens.scrub
            with _errors_printed(*self._last):
                self._consider(event, event.screens.step, event.screens.before)

    def _save_renewals(self, event: ScenarioFinished) -> None:
        """Save the renewals, at the end of the test: until then a text in them may turn out to be a secret."""
        found, self._renewals = self._renewals, []
        for proposal in found:
            said = " ".join((proposal.why, *(edit.new for edit in (*proposal.edits, *proposal.varies))))
            if event.late is None or event.late.scrub(said) == said:
                save_proposal(self._run, proposal)
        if event.late and self._store.references():
            self._store.rewrite(event.late.mask, event.late.scrub)

    def _consider(self, event: StepFinished, step: Step, before: Screen) -> None:
        refusal = event.result.failure.kind if event.result.failure else None
        if any(proposal.doubt == STAYED for proposal in self._renewals):
            return  # The later steps were not taken on their pages.
        if refusal == "Ambiguous":
            self._offer_candidates(event, before)
        elif not (isinstance(step, ActionStep) and step.place):
            return
        elif difference := event.screens.difference:
            self._renewals += renewals(event, difference, self._settings, self._store)
        elif refusal == "NotFound":
            self._offer_new_name(event, step)
        elif step.place.path.suffix == ".py":
            if self._learner and not refusal:
                self._learner.learn_from_python(event, step, before)
        elif _has_drifted(event):
            self._propose(event, step, before)
        elif self._learner and event.result.status in ("passed", "unchecked"):
            self._learner.learn(event, step, before)

    def _propose(self, event: StepFinished, taken: ActionStep, live: Screen) -> None:
        screens = event.screens
        written = as_written(taken)
        proposal = blank_proposal(event, written, self._settings)
        points = points_of(event, taken, live)
        before, after = screens.mask(live), screen_after(event)
        recorded = snapshot_of(written, self._settings)
        outcome = recorded.outcome if recorded else None
        try:
            repaired = _repaired(written, taken, before, points)
            if recorded and recorded.transition and outcome is not None and after:
                point = next(iter(points), None)
                fresh = outcome_of(written, (before, after), point, screens.variables, screens.typed, self._settings)
                outcome = carried_over(outcome, recorded.transition, fresh.outcome or Outcome())
                repaired = with_outcome(repaired, recorded, outcome)[0]
            proposal = replace(proposal, new=fields_of(repaired))
            changed = [text for name, text in proposal.new.items() if text != proposal.old.get(name)]
            if any(screens.scrub(text) != text for text in changed):
                raise Unrepairable("the new step would hold text that is masked")
        except Unrepairable as obstacle:
            save_proposal(self._run, replace(proposal, new=proposal.old, obstacle=screens.scrub(str(obstacle))))
            return
        if not is_saved(self._run, proposal):
            after, derived = (
                after or (recorded.after if recorded else None),
                derived_digests(written, repaired, recorded),
            )
            snapshot = self._store.save(taken.key, before, after, points, derived, outcome, title_of(repaired))
            save_proposal(self._run, replace(proposal, new={**proposal.new, "snapshot": snapshot}))

    def _offer_new_name(self, event: StepFinished, taken: ActionStep) -> None:
        screens = event.screens
        if event.result.acted or not (taken.snapshot and taken.place and len(taken.targets) == 1):
            return
        ((name, target),), in_python = taken.targets.items(), taken.place.path.suffix == ".py"
        written = escape(replace(taken, expect=None, snapshot=None)) if in_python else as_written(taken)
        searched = () if names_in(written.targets[name]) else map(screens.mask, screens.searched)
        before, found = next(((one, found) for one in searched if (found := renamed(target, one))), (None, None))
        if not (before and found and target.recording):
            return
        repaired = replace(written, **{name: escape(found.target)})  # type: ignore[arg-type]
        recorded = None if in_python else snapshot_of(written, self._settings)
        outcome = recorded.outcome if recorded else None
        if translator_for(target.recording.screen, before).translated.confirmed:
            # The recorded outcome cannot follow a screen in another language. An update run gives a new one.
            outcome, repaired = None, repaired if written_parts(taken.effect) else replace(repaired, expect=None)
        is_risky = _has_become_risky(taken, found)
        proposal = replace(
            blank_proposal(event, written, self._settings),
            new=fields_of(repaired),
            drift=("target",),
            why=screens.scrub(found.why),
            wording=found.wording,
            doubt="the new label is a command that cannot be undone" * is_risky or found.doubt,
        )
        if found.loose and not (is_risky or in_python):
            loose = replace(written, **{name: escape(found.loose)})  # type: ignore[arg-type]
            proposal = replace(proposal, loose=fields_of(loose))
        if (
            MASK in (said := f"{proposal.old[name]} {proposal.new[name]} {found.wording}")
            or screens.scrub(said) != said
        ):
            return
        if recorded:
            derived, points = derived_digests(written, repaired, recorded), [found.match.point]
            snapshot = self._store.save(taken.key, before, recorded.after, points, derived, outcome, title_of(repaired))
            proposal = replace(proposal, new={**proposal.new, "snapshot": snapshot})
        save_proposal(self._run, proposal)

    def _offer_candidates(self, event: StepFinished, live: Screen) -> None:
        screens, failure = event.screens, event.result.failure
        taken = screens.step
        if (
            len(taken.targets) != 1
            or _snapshot(taken)
            or not (failure and taken.place)
            or taken.place.path.suffix == ".py"
        ):
            return
        written = as_written(taken)
        ((name, target),) = taken.targets.items()
        blank, masked = (
            replace(blank_proposal(event, written, self._settings), drift=("target",), why=failure.reason),
            screens.mask(live),
        )
        for candidate in failure.candidates:
            if chosen := narrowed(written.targets[name], target, candidate, masked):
                new = fields_of(replace(written, **{name: chosen}))  # type: ignore[arg-type]
                if MASK not in new[name] and screens.scrub(new[name]) == new[name]:
                    described = f"{candidate.summary} at {list(candidate.box)}"
                    save_proposal(self._run, replace(blank, new=new, candidate=described))


@contextmanager
def _errors_printed(number: str, scrub: Callable[[str], str]) -> Iterator[None]:
    """Print an error in place of raising it, since a lost proposal must not change the verdict."""
    try:
        yield
    except ReplayError as error:
        print(f"replay: nothing was proposed for step {number}: {printable(scrub(str(error)))}", file=sys.stderr)


def _has_drifted(event: StepFinished) -> bool:
    """Whether the step drifted, and passed or was held back. One whose effect failed may have been a wrong touch."""
    result = event.result
    held = result.failure is not None and result.failure.kind == "NotApproved"
    return bool(result.drift) and (held or result.status not in ("failed", "interrupted"))


def _has_become_risky(step: ActionStep, found: Renaming) -> bool:
    node = found.match.node
    return not step.risky and node is not None and any(is_command(part.text or part.desc) for part in node.walk())


def _snapshot(step: Step) -> str | None:
    return step.snapshot if isinstance(step, ActionStep) else None


def _repaired(written: ActionStep, taken: ActionStep, before: Screen, points: tuple[Point, ...]) -> ActionStep:
    changes: dict[str, Any] = {
        name: repaired_target(getattr(written, name), target, before, point)
        for (name, target), point in zip(taken.targets.items(), points, strict=False)
    }
    return replace(written, **changes)


def narrowed(written: Target, taken: Target, candidate: Candidate, screen: Screen) -> Target | None:
    """`written` with further keys that pick this candidate, or None. `taken` is `written` with variables filled in."""
    for extra in _additions(taken, candidate, screen):
        with suppress(Refusal):
            if resolve(replace(taken, point=None, **fill(extra, {})), screen).box == candidate.box:
                return replace(written, **extra)
    return None


def _additions(taken: Target, candidate: Candidate, screen: Screen) -> Iterator[dict[str, Any]]:
    """The keys that might be added: the fewest first, and a position last, since a list's order may change."""
    if candidate.selector:
        own = vars(parse_target(candidate.selector))
        new = {key: value for key, value in own.items() if value is not None and getattr(taken, key) is None}
        new.pop("index", None)
        yield from ({key: new[key]} for key in _SINGLE_KEYS if key in new)
        yield new
    boxes = shown_boxes(screen)
    yield from ({"index": at} for at, node in enumerate(find_all(taken, screen)) if boxes[node] == candidate.box)

"""The proposals for a step whose outcome has changed: one for each line, or one for a page that is new as a whole."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import FAULTS, Kind
from replay.evidence.effects.judge import judge
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome
from replay.evidence.effects.readings import changed, is_navigation
from replay.evidence.masks import ANY, unmasked_part
from replay.evidence.text import words
from replay.playback.events import Difference, StepFinished
from replay.record.outcomes.edits import Edit, LineDifference, differences, edited
from replay.record.outcomes.effects import carried_over
from replay.repairs.finished_step import as_written, blank_proposal, points_of, snapshot_of
from replay.repairs.outcomes import outcome_of, variables_for
from replay.repairs.proposal import STAYED, Proposal
from replay.scenario.settings import Settings
from replay.scenario.snapshots.outcome_file import dump_line, parse_line
from replay.scenario.snapshots.outcomes import filled
from replay.scenario.snapshots.store import Snapshot, SnapshotStore

# More than these are no longer quick to decide one by one.
_MOST_LINES = 8


def renewals(
    event: StepFinished, difference: Difference, settings: Settings, store: SnapshotStore
) -> Iterator[Proposal]:
    """The proposals that would make the outcome fit; none if the step did nothing. `store` takes new screens."""
    screens, taken, live = event.screens, difference.step, difference.live
    if taken.effect.outcome is None or not (difference.is_late or changed(live.before, live.after, live.point)):
        return
    written = as_written(taken)
    snapshot = snapshot_of(written, settings)
    assert snapshot and snapshot.outcome is not None and snapshot.transition
    why = screens.scrub(difference.refusal.reason)
    blank = replace(blank_proposal(event, written, settings), drift=("effect",), why=why, held=False)
    faults = [one for one in difference.refusal.findings if one.kind in FAULTS]
    variables = variables_for(written, screens.variables)
    found = differences(faults, taken.effect.outcome, snapshot.outcome, live, scrub=screens.scrub, variables=variables)
    is_reordered = any(
        one.section == "order" or (one.kind is Kind.MISSING and one.recorded and not one.line) for one in faults
    )
    has_stayed = not difference.is_late and _has_stayed(snapshot.transition, live)
    choices = _if_varying(found, snapshot, live, screens.variables)
    # The texts of another page are no new wordings of those that stood in their places.
    is_elsewhere = has_stayed or difference.refusal.is_elsewhere
    if len(found) <= _MOST_LINES and not (is_reordered or is_elsewhere):
        for one, varies in zip(found, choices, strict=True):
            yield replace(blank, edits=(one.now,), varies=varies, doubt=one.doubt)
    elif not difference.is_late:
        before, after = screens.mask(live.before), screens.mask(live.after)
        fresh = outcome_of(written, (before, after), live.point, screens.variables, screens.typed, settings).outcome
        if fresh is not None:
            outcome = carried_over(snapshot.outcome, snapshot.transition, fresh)
            reference = store.save(taken.key, before, after, points_of(event, taken, live.before), (), outcome)
            edits = (*_only_in(snapshot.outcome, outcome, "old"), *_only_in(outcome, snapshot.outcome, "new"))
            may_vary = all(choices) and not (is_reordered or has_stayed)
            yield replace(
                blank,
                edits=edits,
                varies=tuple(chain(*choices)) if may_vary else (),
                screens=reference,
                doubt=STAYED if has_stayed else "much of the page has changed",
            )


def _if_varying(
    found: list[LineDifference], snapshot: Snapshot, live: Transition, variables: Mapping[str, str]
) -> list[tuple[Edit, ...]]:
    """For each difference, the edits that allow both texts.

    A mask alone stands for one text in its place. Where that does not fit this run, both texts become optional. Under
    `may` it would allow any text at all, so it never goes there.
    """
    assert snapshot.outcome is not None and snapshot.transition

    def is_bare(edit: Edit) -> bool:
        text = edit.new and parse_line(edit.new).text
        return ANY in text and not words(unmasked_part(text))

    def allowing(one: LineDifference, *, has_masks: bool) -> tuple[Edit, ...]:
        if one.varies is None or not is_bare(one.varies):
            return (one.varies,) if one.varies else ()
        if has_masks and "may" not in (one.varies.section, one.varies.into):
            return (one.varies,)
        texts = (dump_line(Line(text=parse_line(line).text)) for line in (one.now.old, one.now.new) if line)
        optional = (edit for text in texts if not is_bare(edit := Edit("may", new=text)))
        return (*[Edit(one.now.section, one.now.old)] * bool(one.now.old), *optional)

    choices = [allowing(one, has_masks=True) for one in found]
    if any(map(is_bare, chain(*choices))):
        outcome = filled(edited(snapshot.outcome, list(chain(*choices))), variables)
        if any(one.kind in FAULTS for one in judge(outcome, snapshot.transition, live)):
            return [allowing(one, has_masks=False) for one in found]
    return choices


def _has_stayed(recorded: Transition, live: Transition) -> bool:
    """Whether the app stayed on a page that it left in the recording, as a form does that wants one more field."""
    left = is_navigation(recorded.before, recorded.after) and is_navigation(recorded.after, live.after)
    return left and not is_navigation(live.before, live.after)


def _only_in(outcome: Outcome, other: Outcome, side: str) -> Iterator[Edit]:
    for section, line in outcome.lines(*SECTIONS):
        if line not in getattr(other, section):
            yield Edit(section, *(dump_line(line) * (side == one) for one in ("old", "new")))  # type: ignore[arg-type]

"""What the recorder keeps of a step's effect: its outcome, and the summary of it that stands under `expect`."""

from dataclasses import replace

from replay.base.collector import collector_paused
from replay.evidence import thresholds
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.effects.propose import History, Proposal
from replay.evidence.masks import has_literal_text
from replay.evidence.page import page_of
from replay.evidence.selectors.authorship import part_digests
from replay.evidence.selectors.target import Target
from replay.screen import Screen
from replay.translations.cldr import money_spans


@collector_paused()
def describe_effect(
    before: Screen, after: Screen, *, step: Act | None = None, history: History | None = None
) -> Effect:
    """The step's outcome, backed by the two screens, with up to three of its lines as the effect's own parts."""
    recording, kind = Transition(before, after, step.point if step else None), step.kind if step else "tap"
    proposal = Proposal(recording, kind, history or History())
    is_drawn = not proposal.outcome and kind != "type" and _is_redrawn(recording)
    return replace(effect_for(replace(recording, outcome=proposal.with_drawn(touched=is_drawn))), pixels=is_drawn)


def effect_for(recording: Transition) -> Effect:
    """The summary of the recording's outcome, backed by the recording."""
    assert recording.outcome is not None
    effect = summary_of(recording.outcome)
    return replace(effect, recording=replace(recording, derived=part_digests(effect)))


def summary_of(outcome: Outcome) -> Effect:
    """An effect of up to three lines that tell a reader of the scenario what the step does.

    It has the first key lines, a short-lived message and a text that goes, as far as the outcome has them.
    """
    appears = _most_telling(outcome.key) or _most_telling(outcome.briefly or outcome.shows or outcome.carried)
    appears += _most_telling(outcome.briefly)[: bool(outcome.key)]
    vanishes = _most_telling(outcome.gone)[: 0 if len(appears) > 1 else 1]
    if not (appears or vanishes) and len(outcome.order) > 1:
        appears = [Target(text=outcome.order[0].text, above=Target(text=outcome.order[1].text))]
    if not (appears or vanishes):
        appears = list(outcome.lists[:1])
    return Effect(appears=tuple(appears), vanishes=tuple(vanishes), app=outcome.opens)


def _most_telling(lines: tuple[Line, ...]) -> list[Target]:
    """Targets for the few lines that read best in a scenario: short ones with words, and the last sum."""
    worded = [line for line in lines if has_literal_text(line.text)]
    short = [line for line in worded if len(line.text) <= thresholds.LONGEST_LABEL] or worded[:1] or lines[:1]
    total = [line for line in short if money_spans(line.text)][-1:]
    return list(dict.fromkeys(line.as_target() for line in (*short[:1], *total, *short)))[: thresholds.LINES_IN_EXPECT]


def _is_redrawn(step: Transition) -> bool:
    before, after = step.before, step.after
    if before.secure or after.secure or page_of(before).has_keyboard != page_of(after).has_keyboard:
        return False
    if before.pixels is None or after.pixels is None:
        return False
    from replay.evidence.effects.picture import redrawn

    return redrawn(before, after, step.point) is not None

"""What a recorded step will be expected to bring about."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from replay.evidence.absence import trails_off
from replay.evidence.compare import compare
from replay.evidence.effects.change import change_between
from replay.evidence.effects.claims import as_written, claims_of
from replay.evidence.effects.describe import describe_effect, summary_of
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.findings import FAULTS, Kind
from replay.evidence.effects.judge import judge
from replay.evidence.effects.messages import passed_messages
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome
from replay.evidence.effects.propose import History, Proposal
from replay.evidence.masks import has_mask, unmasked_part
from replay.evidence.page import Item, page_of
from replay.evidence.selectors.target import Regex, show
from replay.playback.loop import prompts
from replay.record.outcomes.edits import differences, edited
from replay.scenario.snapshots.outcomes import filled, templated
from replay.scenario.variables import escape
from replay.screen import Screen


def is_prompted(screen: Screen) -> bool:
    """Whether a prompt of the system is up. Other devices may not ask, so no step may expect it."""
    return bool(prompts.permission_buttons(screen) or prompts.decline_button(screen))


def effect_of(
    act: Act, before: Screen, after: Screen, history: History | None = None, variables: Mapping[str, str] | None = None
) -> Effect:
    """The step's `expect` with its outcome, both as they are to be written. The screens are masked."""
    if is_prompted(after):
        return Effect()
    effect = describe_effect(before, after, step=act, history=history)
    assert effect.outcome is not None
    return with_outcome_of(effect, templated(effect.outcome, variables or {}))


def with_outcome_of(effect: Effect, outcome: Outcome) -> Effect:
    """The recorder's effect, drawn from another outcome."""
    assert effect.recording
    return replace(summary_of(outcome), pixels=effect.pixels, recording=replace(effect.recording, outcome=outcome))


def after_second_reading(take: Transition, later: Screen) -> Outcome | None:
    """The take's outcome, with what has come, gone or counted on by itself. None if the take was only on the way."""
    assert take.outcome is not None
    outcome, live = (
        filled(take.outcome, None),
        replace(take, after=replace(later, toast=later.toast or take.after.toast)),
    )
    findings = [one for one in judge(outcome, take, live) if one.kind in FAULTS and one.section != "briefly"]
    found = differences(findings, outcome, take.outcome, live)
    is_overtaken = any(
        one.kind is Kind.STAYS or (one.section == "key" and one.kind is Kind.MISSING) for one in findings
    ) or any(one.now.old and one.now.new and not one.is_count and one.now.section == "key" for one in found)
    if is_overtaken or len(found) < len(findings) or (findings and not outcome):
        return None
    if any(one.varies is None or one.has_money for one in found):
        return None
    return edited(take.outcome, [one.varies for one in found if one.varies])


def with_passed_messages(effect: Effect, earlier: Outcome | None) -> Effect:
    """The effect, with the brief messages of the earlier outcome. A later reading no longer shows a snackbar."""
    if earlier is None or effect.outcome is None or not earlier.briefly:
        return effect
    briefly = tuple(dict.fromkeys((*earlier.briefly, *effect.outcome.briefly)))
    return with_outcome_of(effect, replace(effect.outcome, briefly=briefly))


def messages_of(take: Transition) -> list[Item]:
    """The messages that came and went over the page that the step led to. A notice to wait may not show next time."""
    lasting = {one.key for one in page_of(take.after).items}
    over_it = (one for one, reading in passed_messages(take) if lasting <= page_of(reading).keys.keys())
    return list({one.key: one for one in over_it if not trails_off(one.text)}.values())


def with_messages(outcome: Outcome, take: Transition) -> Outcome:
    """The outcome, with a line under `briefly` for each message of the readings between the take's screens."""
    proposal = Proposal(take, "tap", History())
    lines = (Line(text=escape(proposal.masked(as_written(one)))) for one in messages_of(take))
    return replace(outcome, briefly=tuple(dict.fromkeys((*outcome.briefly, *lines))))


def carried_over(old: Outcome, recorded: Transition, fresh: Outcome) -> Outcome:
    """An outcome for new screens, with what people and earlier runs have decided in the old one."""
    plain = filled(old, None)
    written = {id(line): own for (_, line), (_, own) in zip(plain.lines(*SECTIONS), old.lines(*SECTIONS), strict=True)}
    widened = [line for _, line in plain.lines(*SECTIONS) if has_mask(line.text) and unmasked_part(line.text).strip()]

    def as_decided(line: Line) -> Line:
        fitting = (one for one in widened if compare(one.text, line.text).verdict == "same")
        return next((replace(line, text=written[id(one)].text) for one in fitting), line)

    def is_optional(line: Line) -> bool:
        return any(compare(one.text, line.text).verdict == "same" for one in plain.may)

    lines = {
        section: tuple(as_decided(line) for line in getattr(fresh, section) if not is_optional(line))
        for section in SECTIONS
    }
    known = {line.text for found in lines.values() for line in found}
    claims = claims_of(plain, change_between(recorded.before, recorded.after))
    added = (written[id(one.line)] for one in claims if one.item is None and one.section == "key")
    lines["key"] += tuple(line for line in added if line.text not in known)
    lines["may"] = tuple(dict.fromkeys((*old.may, *lines["may"])))
    return replace(fresh, **lines, any=tuple(dict.fromkeys((*old.any, *fresh.any))))  # type: ignore[arg-type]


def without(effect: Effect, unwanted: Callable[[str], bool]) -> Effect:
    toast = effect.toast.pattern if isinstance(effect.toast, Regex) else effect.toast
    return replace(
        effect,
        appears=tuple(target for target in effect.appears if not unwanted(show(target))),
        vanishes=tuple(target for target in effect.vanishes if not unwanted(show(target))),
        varies=tuple(target for target in effect.varies if not unwanted(show(target))),
        toast=None if toast and unwanted(toast) else effect.toast,
    )

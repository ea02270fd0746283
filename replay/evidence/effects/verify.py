"""Whether a live step had its effect: what a person wrote under `expect`, and its outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from replay.base.collector import collector_paused
from replay.evidence.effects.drawn import compared_surface, judge_drawn
from replay.evidence.effects.effect import Effect, Transition, Verdict
from replay.evidence.effects.failure import OutcomeDiffers, changed_nothing, explanation_of, refusal_for
from replay.evidence.effects.findings import FAULTS, Finding, Kind
from replay.evidence.effects.judge import Judge
from replay.evidence.effects.opaque import is_typed_text, judge_alike
from replay.evidence.effects.readings import changed
from replay.evidence.effects.written import as_widened, judge_written, written_parts
from replay.evidence.masks import without_times
from replay.evidence.page import STATES, Page, page_of
from replay.evidence.visible import is_hidden
from replay.screen import Point, Screen


def verify(effect: Effect, before: Screen, after: Screen, *, point: Point | None = None) -> Verdict:
    """The verdict on the effect between the two screens. Raises Unverified if it did not come about.

    `point` is where the live touch landed. This cannot scroll, so a key line beyond the screen's edge leaves the
    verdict unchecked.
    """
    live = Transition(before, after, point)
    findings = findings_of(effect, live)
    return verdict_of(findings, live, needs_proof=bool(effect), used_pixels=needs_pixels(effect))


@collector_paused()
def findings_of(effect: Effect, live: Transition, *, drawn: bool = True) -> list[Finding]:
    """The findings for `expect`, then those for the outcome.

    Drawn words are slow to read, so they are read only if all else holds.
    """
    written = written_parts(effect)
    found = list(judge_written(written, live))
    if judged := judge_for(effect, live):
        judge, aside = judged
        found += [*(_as_seen(finding, judge) for finding in judge.findings), *aside]
        if drawn and not any(finding.kind in FAULTS for finding in found):
            read = judge_drawn(judge, touched=effect.pixels)
            found += [finding for finding in read if not is_typed_text(finding, effect.recording, live)]
    return found


def judge_for(effect: Effect, live: Transition) -> tuple[Judge, list[Finding]] | None:
    """What `judge_alike` gives for the effect's outcome. None if it has no recorded outcome."""
    if effect.recording is None or effect.outcome is None:
        return None
    return judge_alike(as_widened(effect.outcome, written_parts(effect)), effect.recording, live)


def needs_pixels(effect: Effect) -> bool:
    is_drawn = effect.recording is not None and compared_surface(effect.recording, touched=False) is not None
    return effect.pixels or is_drawn or bool(effect.outcome is not None and effect.outcome.drawn)


def verdict_of(
    findings: Sequence[Finding], live: Transition, *, needs_proof: bool, used_pixels: bool = False, action: str = "step"
) -> Verdict:
    """The verdict for findings with no fault. Otherwise raises OutcomeDiffers.

    With `needs_proof`, something must also hold that did not before the step.
    """
    kinds = {finding.kind for finding in findings}
    is_proved = Kind.CAME in kinds or any(_may_have_come(finding, live) for finding in findings)
    if not kinds.isdisjoint(FAULTS):
        raise refusal_for(findings, live, action=action)
    explanation = explanation_of(findings)
    if needs_proof and not is_proved:
        # A larger screen may have shown all along what the recorded step brought into view, and a smaller none of it.
        is_other_view = Kind.HELD in kinds and all(one.line for one in findings) and Kind.UNSEEN not in kinds
        if not (is_other_view and changed(live.before, live.after)):
            raise refusal_for(findings, live, action=action)
        explanation = "; ".join(filter(None, ("not checked: no line came into view with the step", explanation)))
    is_unchecked = Kind.UNKNOWN in kinds or any(one.kind is Kind.UNSEEN and one.section == "key" for one in findings)
    is_unchecked |= not is_proved
    return Verdict(explanation or "there is no effect to look for", Kind.DRIFT in kinds, is_unchecked, used_pixels)


def check_still_holds(effect: Effect, live: Transition, following: Screen | None) -> list[str]:
    """The late texts that could not be compared. Raises OutcomeDiffers if the outcome was undone, or a text joined it.

    `following` is the screen on which the next step was recorded. It shows how far the app goes on by itself: each
    text that came there by itself answers for one late text.
    """
    judge, _ = judge_for(effect, live) or (None, ())
    if judge is None or judge.outcome.opens:
        return []
    later = page_of(following) if following else judge.was.after
    came = [without_times(one.text) for one in later.items if one.key not in judge.was.after.keys]
    found = [one for one in judge.findings if one.kind in FAULTS and one.section != "briefly"]
    late = [one for one in found if one.kind in (Kind.NEW, Kind.STAYS) or (one.kind is Kind.CHANGED and not one.reason)]
    undone = [one for one in found if one not in late and _was_to_last(one, judge, later)]

    def answered(verdict: str) -> Iterator[str]:
        for finding in list(late):
            assert finding.seen
            if fitting := [text for text in came if judge.compare(text, finding.seen.text).verdict == verdict]:
                came.remove(fitting[0])
                late.remove(finding)
                yield finding.seen.text

    _, unknown = list(answered("same")), list(answered("unknown"))
    if faults := late + undone:
        refusal = refusal_for(faults, live)
        what = "the app took the change back" if changed_nothing(live) else refusal.reason
        error = OutcomeDiffers(
            f"the outcome of the last action did not last: {what}",
            expected=refusal.expected,
            seen=refusal.seen,
            candidates=refusal.candidates,
        )
        error.findings = faults
        raise error
    return unknown


def _was_to_last(finding: Finding, judge: Judge, later: Page) -> bool:
    """Whether the recording still showed the finding's text, in the same state, on the later page."""
    if finding.recorded is None or judge.was.after.is_where_messages_pass(finding.recorded):
        return False
    facts = attrgetter("key", *STATES)
    return facts(finding.recorded) in map(facts, later.items)


def _as_seen(finding: Finding, judge: Judge) -> Finding:
    """The finding, or a fault if it is for the first key line and the screenshot does not show that line.

    The recorded screenshot must have shown it, and a line at the edge of a list is excused.
    """
    seen, recorded, live, was = finding.seen, finding.recorded, judge.live.after, judge.recorded.after
    if not (
        live.pixels and finding.kind is Kind.CAME and seen and recorded and (finding.line,) == judge.outcome.key[:1]
    ):
        return finding
    views = judge.page.views_of(seen.node)
    is_at_edge = any(seen.box.top <= view.bounds.top or seen.box.bottom >= view.bounds.bottom for view in views)
    if is_at_edge or not is_hidden(seen.node, live) or is_hidden(recorded.node, was):
        return finding
    return replace(finding, kind=Kind.CHANGED, reason="in the tree, but the user cannot see it")


def _may_have_come(finding: Finding, live: Transition) -> bool:
    """Whether the finding is about something that the step changed, in words that drifted or are unchecked."""
    if finding.kind not in (Kind.UNKNOWN, Kind.DRIFT):
        return False
    is_news = finding.seen is not None and finding.seen.key not in page_of(live.before).keys
    return is_news or finding.section == "gone" or (finding.kind is Kind.DRIFT and finding.seen is None)

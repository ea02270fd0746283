"""Locating a recorded target: by the two trees first, and by pixels where a tree has a gap."""

from dataclasses import replace

from replay.base.errors import NotFound
from replay.evidence import thresholds
from replay.evidence.controls import Control, control_of
from replay.evidence.matching.features import Features
from replay.evidence.matching.icons import IconComparer
from replay.evidence.matching.ranking import ScoredCandidate, rank
from replay.evidence.matching.screen_pair import ScreenPair
from replay.evidence.matching.terms import ChangedTerms, changed_figure, changed_question, changed_sum
from replay.evidence.risk import is_risky
from replay.evidence.search.gaps import find_drawn, find_in_new_gap
from replay.evidence.search.match import Match
from replay.evidence.search.offers import refusal_for
from replay.evidence.search.scrolling import cut_part
from replay.evidence.search.touch_point import carried_point
from replay.evidence.search.written import at_point
from replay.evidence.selectors.naming import candidate, labelled_selector
from replay.evidence.selectors.select import STATES, find_choices, state_of
from replay.evidence.selectors.target import Recording, Regex, Target, show
from replay.evidence.thresholds import signals
from replay.evidence.touch import control_at
from replay.screen import Screen


def is_recorded(target: Target) -> bool:
    """Whether the target has a recording, and its keys have not been edited to pick something else."""
    is_drawn = target.drawn is not None and target.ocr is None and target.image is None
    return target.recording is not None and (is_drawn or recorded_control(target) is not None)


def recorded_control(target: Target) -> Control | None:
    """The control that was touched, if the tree knew it and the fields still pick it on the recorded screen."""
    recording = target.recording
    if recording is None or any(field is not None for field in (target.drawn, target.image, target.ocr)):
        return None
    control = control_at(recording.screen, recording.point)
    return control if control and _picked(target, recording.screen) is control else None


def recorded_match(target: Target, screen: Screen) -> Match:
    """The one control that the recording stands for. Raises NotFound or Ambiguous."""
    recording, control = target.recording, recorded_control(target)
    assert recording
    if control is None:
        return find_drawn(target, recording, screen)
    screens = ScreenPair(recording.screen, screen)
    old = screens.aim(target, control)
    if new := _unchanged(old, screens):
        match = _match(recording, old, new, screens, f"{new.control.summary}, in a window that is as it was recorded")
    else:
        ranking = rank(old, screens)
        question = changed_question(old, ranking.found.new, screens) if ranking.found else None
        if ranking.found and not (question and question.veto):
            match = _explained(target, recording, ranking.found, ranking.others, screens)
            match = _with_terms(match, ranking.found, question)
        elif not (ranking.found or ranking.tied) and (drawn := find_in_new_gap(recording, control, screen)):
            return drawn
        elif not ranking.found and _has_pattern(target) and (picked := _picked(target, screen)):
            match = _match(recording, old, screens.new.of[picked], screens, f"the only control that is {show(target)}")
        else:
            raise refusal_for(target, old, ranking, screens, question)
    _require_states(target, match, screen)
    if match.drift and match.node and (live := control_of(match.node, screen)):
        match = replace(match, risky=is_risky(live, screen))
    return at_point(match, target.point) if target.point else match


def _picked(target: Target, screen: Screen) -> Control | None:
    found = find_choices(target, screen)
    return control_of(found[0], screen) if len(found) == 1 else None


def _has_pattern(target: Target) -> bool:
    """Whether a key is a regular expression, by which a tester has said which other texts will do."""
    return any(isinstance(text, Regex) for text in vars(target).values())


def _unchanged(old: Features, screens: ScreenPair) -> Features | None:
    """The same node of a window whose tree has not changed, unless it is a twin that shows another picture now."""
    live, node = screens.new.screen, old.control.node
    window = node.root.appearance()
    roots = [root for root in live.roots if root.bounds == node.root.bounds and root.appearance() == window]
    control = control_of(live.nodes[roots[0].order + node.order - node.root.order], live) if len(roots) == 1 else None
    if control is None:
        return None
    new = screens.new.of[control]
    is_pictured = old.emoji or old.is_slide or (len(old.twins) > 1 and not old.row_key)
    return None if is_pictured and IconComparer().differ(old, new) else new


def _match(recording: Recording, old: Features, new: Features, screens: ScreenPair, explanation: str) -> Match:
    control, screen, was = new.control, new.index.screen, old.control.box
    point, sure = carried_point(recording.point, old.control, control, old.index.screen, screen, screens.mirrored)
    return Match(
        point=point,
        box=control.box,
        node=control.node,
        taker=control.node,
        drift=not sure,
        explanation=explanation,
        # What could be touched when it was recorded need not be scrolled in now.
        cut=cut_part(control.node, screen, was.height * screens.scale) if control.box != was else None,
    )


def _explained(
    target: Target, recording: Recording, scored: ScoredCandidate, others: list[ScoredCandidate], screens: ScreenPair
) -> Match:
    # Only the runner-up is named, since each selector to paste takes time to find.
    close = (other for other in others[:1] if other.score > signals.WORTH_SHOWING)
    rivals = tuple(candidate(other.new.control.node, screens.new.screen, str(other)) for other in close)
    runner_up = f"the runner-up, {rivals[0].summary}, has {rivals[0].evidence}" if rivals else "there is no runner-up"
    explanation = f"{scored.new.control.summary} has {scored}; {runner_up}"
    match = _match(recording, scored.old, scored.new, screens, explanation)
    return replace(
        match,
        drift=match.drift or not _is_exact(target, scored, screens),
        evidence=("tree", "pixels") if signals.SAME_LOOK in scored.signals else ("tree",),
        rivals=rivals,
    )


def _with_terms(match: Match, scored: ScoredCandidate, question: ChangedTerms | None) -> Match:
    """The match, marked with `other_terms` if its own figure, a sum on its page or its dialog is not as recorded."""
    old, new = scored.old, scored.new
    figure, box = changed_figure(old, new), old.control.box
    if (terms := question or figure or changed_sum(old, new)) is None:
        return match
    # The number on an icon or a tab is a badge. That on a wide button is a part of what it says.
    is_button = old.control.role != "tab" and box.width > thresholds.WIDE_BOX * box.height
    drift = match.drift or bool(question or (figure and is_button)) or is_risky(new.control, new.index.screen)
    return replace(match, drift=drift, other_terms=True, explanation=f"{match.explanation}; the screen shows {terms}")


def _is_exact(target: Target, scored: ScoredCandidate, screens: ScreenPair) -> bool:
    """Whether the recorded id or label singles the control out: by itself, with its row, or as the keys put it."""
    old, new, found = scored.old, scored.new, set(scored.signals)
    if any(signal.drift for signal in found) and not _has_pattern(target):
        return False
    if found & {signals.SOLE_ID, signals.LESSER_ID}:
        return True
    same_label = bool(found & {signals.SAME_LABEL, signals.SAME_VALUE, signals.SAME_WORDS})
    if same_label and (len(new.twins) == 1 or signals.SAME_DETAILS in found):
        return True
    if signals.SAME_ROW in found and (same_label or old.id == new.id != ""):
        return True
    if signals.SAME_CAPTION in found and (same_label or len(new.index.by_caption[new.caption]) == 1):
        return True
    # The keys may be in another language, or in another accepted wording.
    assert target.recording
    if old.labels and screens.old.screen is not target.recording.screen:
        target = labelled_selector(old.control, screens.old.screen)
    return _picked(target, new.index.screen) is new.control


def _require_states(target: Target, match: Match, screen: Screen) -> None:
    for state in STATES:
        wanted = getattr(target, state)
        if match.node and wanted is not None and state_of(match.node, state, screen) != wanted:
            problem = f"{show(target)} is on the screen, but is {'not ' if wanted else ''}{state}"
            raise NotFound(problem, candidates=[candidate(match.node, screen)])

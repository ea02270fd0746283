"""Locating a recorded target: by the two trees first, and by pixels where a tree has a gap."""

from replay.base.errors import Ambiguous, Candidate, NotFound
from replay.evidence.controls import Control, control_of
from replay.evidence.describe import touched_control
from replay.evidence.match import Match
from replay.evidence.matching.clues import Case
from replay.evidence.matching.pairing import Pairing
from replay.evidence.matching.verdict import judge
from replay.evidence.naming import candidate
from replay.evidence.scrolling import is_clipped
from replay.evidence.select import find_choices
from replay.evidence.show import show
from replay.evidence.target import Recording, Target
from replay.evidence.thresholds import clues as weights
from replay.evidence.touch import clear_point
from replay.evidence.written import region_of
from replay.screen import Point, Screen


def is_recorded(target: Target) -> bool:
    """It has a recording, and its fields have not been edited to pick something else."""
    recording = target.recording
    if recording is None or target.image is not None or target.ocr is not None:
        return False
    if target.drawn is not None:
        return True
    control = touched_control(recording.screen, recording.point)
    return control is not None and _picks(target, control, recording.screen)


def recorded_matches(target: Target, screen: Screen) -> list[Match]:
    """The one control that the recording stands for. Raises NotFound or Ambiguous."""
    recording = target.recording
    assert recording
    control = None if target.drawn is not None else touched_control(recording.screen, recording.point)
    if control is None:
        from replay.evidence.vision.search import find_recorded

        return [find_recorded(recording, screen, within=region_of(target.within, screen))]
    pairing = Pairing(recording.screen, screen)
    verdict = judge(pairing.old.of[control], pairing)
    shown = [_candidate(case, screen) for case in verdict.ranked[:3] if case.score > 0]
    if verdict.tied:
        raise Ambiguous(f"several controls could be {show(target)}", candidates=shown)
    if not verdict.found:
        raise NotFound(f"{show(target)} is not on the screen: {verdict.doubt}", candidates=shown)
    case = verdict.ranked[0]
    live = case.new.control
    exact = {weights.SOLE_ID, weights.SAME_LABEL} & set(case.clues) or _picks(target, live, screen)
    point = clear_point(live, _carried(recording, control, live), screen)
    return [
        Match(
            point=point,
            box=live.box,
            node=live.node,
            taker=live.node,
            drift=not exact,
            explanation=str(case),
            rivals=tuple(shown[1:]),
            clipped=is_clipped(live.node, screen),
        )
    ]


def _picks(target: Target, control: Control, screen: Screen) -> bool:
    found = find_choices(target, screen)
    return len(found) == 1 and control_of(found[0], screen) is control


def _candidate(case: Case, screen: Screen) -> Candidate:
    return candidate(case.new.control.node, screen, str(case))


def _carried(recording: Recording, old: Control, new: Control) -> Point:
    x, y = recording.point
    return new.box.at((x + 0.5 - old.box.left) / old.box.width, (y + 0.5 - old.box.top) / old.box.height)

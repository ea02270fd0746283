"""Locating a recorded target."""

from replay.evidence.match import Match
from replay.evidence.target import Target
from replay.evidence.written import region_of, written_matches
from replay.screen import Screen


def is_recorded(target: Target) -> bool:
    return target.recording is not None


def recorded_matches(target: Target, screen: Screen) -> list[Match]:
    if target.drawn is not None and target.recording:
        from replay.evidence.vision.search import find_recorded

        return [find_recorded(target.recording, screen, within=region_of(target.within, screen))]
    return written_matches(target, screen)

"""A target with other words is never touched in a run. Its snapshot can still tell what has become of it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from replay.base.errors import NotFound, Refusal
from replay.evidence.controls import control_of
from replay.evidence.effects.readings import is_navigation
from replay.evidence.masks import ANY, common_mask, unmasked_part
from replay.evidence.search.locate import resolve
from replay.evidence.search.match import Match
from replay.evidence.search.recorded import recorded_control, recorded_match
from replay.evidence.selectors.describe import describe, written_keys
from replay.evidence.selectors.target import Target
from replay.evidence.text import words
from replay.repairs.refit import backs
from replay.scenario.load import parse_target
from replay.scenario.variables import fill
from replay.screen import Screen
from replay.translations.cldr import money_spans

_LABELS = ("text", "desc", "hint")
_NAMES = ("id", *_LABELS)


@dataclass(frozen=True)
class Renaming:
    target: Target
    match: Match
    why: str
    wording: tuple[str, str] | None = None
    """The recorded label and the live one, if nothing else keeps the control from being found."""
    doubt: str = ""
    loose: Target | None = None
    """The old target with a mask for what differs in its label, or with no label, if that finds the control too."""


def renamed(target: Target, screen: Screen) -> Renaming | None:
    """The selector for the control that the snapshot means, with the person's choice of keys where that still works."""
    with suppress(Refusal):
        found = _likeliest(target, screen) if recorded_control(target) else None
        if found is None or found.match.node is None or found.match.other_terms:
            return None
        values = {key: getattr(found.match.node, key) for key in _NAMES if isinstance(getattr(target, key), str)}
        alike = [replace(target, **values)] if all(values.values()) else []
        for new in (*alike, describe(screen, *found.match.point)):
            if new != target and backs(new, screen, found.match.point):
                return replace(found, target=replace(new, recording=None), loose=_loosened(target, found.match, screen))
    return None


def _likeliest(target: Target, screen: Screen) -> Renaming | None:
    try:
        match = recorded_match(target, screen)
    except NotFound as refusal:
        offer = next((one for one in refusal.candidates[:1] if one.selector), None)
        if offer is None:
            return None
        match = resolve(fill(parse_target(offer.selector), {}), screen)
        if not offer.rewording:
            doubt = _doubt_about(target, match, screen)
            return Renaming(target, match, f"{offer.summary} has {offer.evidence}", doubt=doubt) if doubt else None
        # What a person wrote holds literally, so no list of wordings would help it.
        return Renaming(
            target, match, f"{offer.summary} has other words", None if written_keys(target) else offer.rewording
        )
    return Renaming(target, match, f"it is not found as it is written, and {match.explanation}") if match else None


def _doubt_about(target: Target, match: Match, screen: Screen) -> str:
    """What a person must judge of a control that is no new wording. Empty if it is too unlike the recorded one."""
    old, new = recorded_control(target), control_of(match.node, screen) if match.node else None
    assert old and target.recording
    if new is None or new.role != old.role or target.row is not None:
        return ""
    if old.node.id and old.node.id == new.node.id:
        # Under another sum, it is a button for another deal.
        is_value = old.labels != new.labels and not any(map(money_spans, (*old.labels, *new.labels)))
        return "its label shows another value" * is_value
    is_bare = not (old.labels or new.labels or is_navigation(target.recording.screen, screen))
    return "it has another id, and no label tells that it is the same control" * is_bare


def _loosened(target: Target, match: Match, screen: Screen) -> Target | None:
    control = control_of(match.node, screen) if match.node else None
    key = next((key for key in _LABELS if isinstance(getattr(target, key), str)), "")
    masks = (common_mask(getattr(target, key), label) for label in (control.labels if control and key else ()))
    # A label is one value, though two values may share a word.
    masks = (re.sub(r"\{any\}.*\{any\}", ANY, mask) for mask in masks)
    worded = sorted((mask for mask in masks if words(unmasked_part(mask))), key=lambda mask: -len(unmasked_part(mask)))
    for label in (*worded, *[None] * bool(key and target.id)):
        change: dict[str, Any] = {key: label}
        with suppress(Refusal):
            if resolve(loose := replace(target, **change), screen).node is match.node:
                return replace(loose, recording=None)
    return None

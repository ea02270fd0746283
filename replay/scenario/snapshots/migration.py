"""From format 1, whose snapshots have no outcome, to format 2. A run does it in memory; `check --fix` writes it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from replay.base.errors import BadFile, Place, Refusal, UsageError
from replay.evidence.effects.describe import describe_effect
from replay.evidence.effects.effect import Act, Effect, Transition
from replay.evidence.effects.findings import Kind
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome
from replay.evidence.effects.written import judge_written
from replay.evidence.masks import ANY, NUMBER
from replay.evidence.page import page_of
from replay.evidence.selectors.authorship import key_digests, part_digest, part_digests
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Regex, Target
from replay.evidence.text import has_words
from replay.scenario import steps
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.snapshots.outcomes import history_of, templated, variables_near
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.variables import map_leaves, names_in
from replay.screen import Screen
from replay.translations.cldr import money_spans

# These read their own result back, so they have an outcome although they have no `expect`.
SELF_CHECKING = (steps.Type, steps.Clear, steps.SetSwitch)
_MASKED_IN_FORMAT_1 = re.compile(
    r"(?i)((?<![\d.,])\d{4,}(?![.,]?\d))|(?<=\bgood )(?:morning|afternoon|evening|night)\b"
)


def migrated(step: steps.ActionStep, snapshot: Snapshot, store: SnapshotStore) -> Snapshot:
    """The snapshot with the outcome that the recorder would write for it. `step` is as it stands in its file."""
    if not snapshot.is_format_1:
        return snapshot
    take = snapshot.transition
    derived = _recorders_keys(step, snapshot) if snapshot.derived is None else snapshot.derived
    outcome = _outcome(step, take, store) if take else None
    if outcome is not None and not outcome and step.expect == Effect():
        derived |= part_digests(step.expect)
    return replace(snapshot, outcome=outcome, derived=derived, is_format_1=False)


def _outcome(step: steps.ActionStep, take: Transition, store: SnapshotStore) -> Outcome | None:
    stays_in_app = page_of(take.before).package == page_of(take.after).package
    if step.expect is None and not (isinstance(step, SELF_CHECKING) and stays_in_app):
        return None
    scenario = _scenario(step.place.path, step.place.revision) if step.place else None
    listed = list(steps.walk(scenario.all_steps)) if scenario else []
    index = next((at for at, one in enumerate(listed) if _is_at(one, step.place)), 0)
    history = history_of(listed[:index], store)
    outcome = describe_effect(take.before, take.after, step=Act(step.key, take.point), history=history).outcome
    assert outcome is not None
    variables = _recorded_values(scenario, listed, index, outcome) if scenario else {}
    if outcome and step.expect is not None and not step.expect:
        return None
    given = [*outcome.inputs, *history.typed, *history.picked]
    lines = {section: tuple(_as_masked(line, given) for line in getattr(outcome, section)) for section in SECTIONS}
    return templated(replace(outcome, **lines), variables)  # type: ignore[arg-type]


def _as_masked(line: Line, given: list[str]) -> Line:
    """The line with the masks that a replay of format 1 put on every text, and that nobody had to write."""

    def mask(found: re.Match[str]) -> str:
        is_sum = any(start < found.end() and found.start() < end for start, end in money_spans(line.text))
        return found[0] if is_sum or any(found[0] in text for text in given) else NUMBER if found[1] else ANY

    return replace(line, text=_MASKED_IN_FORMAT_1.sub(mask, line.text))


def _recorded_values(scenario: Scenario, listed: list[steps.Step], index: int, outcome: Outcome) -> Mapping[str, str]:
    """The variables of the data row that the outcome repeats most of."""
    shown = "\n".join(
        f"{line.text}\n{line.row}" for _, line in outcome.lines("key", "shows", "carried", "briefly", "gone")
    )
    rows = (variables_near(listed, index, {**scenario.variables, **row}) for row in scenario.data or [{}])
    plain = (
        {name: text for name, text in row.items() if not names_in(text) and has_words(shown, text)} for row in rows
    )
    return max(plain, key=len)


def _recorders_keys(step: steps.ActionStep, snapshot: Snapshot) -> frozenset[str]:
    """The digests of the keys that the recorder most likely wrote, for a snapshot that does not say.

    The recorder wrote plain keys that hold on the snapshot, and none to spare.
    """
    found = {digest for target in step.targets.values() for digest in _needed_keys(target, snapshot.before)}
    expect, take = step.expect, snapshot.transition
    if expect and take:
        parts = [("appears", one, Effect(appears=(one,))) for one in expect.appears]
        parts += [("vanishes", one, Effect(vanishes=(one,))) for one in expect.vanishes]
        whole = [("app", expect.app, Effect(app=expect.app)), ("toast", expect.toast, Effect(toast=expect.toast))]
        for key, part, alone in (*parts, *whole):
            with suppress(Refusal, UsageError):
                if alone and _is_plain(part) and all(one.kind is Kind.CAME for one in judge_written(alone, take)):
                    found.add(part_digest(key, part))
    return frozenset(found)


def _needed_keys(target: Target, screen: Screen) -> list[str]:
    digests = key_digests(target)
    if target.drawn is not None:
        return list(digests.values())
    with suppress(Refusal, UsageError):
        if _is_plain(target) and len(picked := find_all(target, screen)) == 1:
            spare = [key for key in digests if len(digests) > 1 and key != "id"]
            spare = [key for key in spare if find_all(replace(target, **{key: None}), screen) == picked]
            return [digest for key, digest in digests.items() if key not in spare]
    return []


def _is_plain(part: object) -> bool:
    leaves: list[object] = []
    map_leaves(part, leaves.append)
    return not names_in(part) and not any(isinstance(leaf, Regex) for leaf in leaves)


def _is_at(step: steps.Step, place: Place | None) -> bool:
    return step.place == place or any(override.step.place == place for override in step.overrides)


@lru_cache(maxsize=4)
def _scenario(path: Path, revision: str) -> Scenario | None:
    with suppress(BadFile):
        return load_scenario(path)
    return None

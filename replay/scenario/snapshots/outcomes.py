"""An outcome in its scenario: what the steps before it tell, its variables, and the summary of it under `expect`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from replay.base.errors import BadFile
from replay.base.text import normalise
from replay.evidence import thresholds
from replay.evidence.effects.describe import summary_of
from replay.evidence.effects.effect import Effect
from replay.evidence.effects.inputs import typed_text
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome
from replay.evidence.effects.propose import History
from replay.evidence.effects.written import written_parts
from replay.evidence.masks import ANY, unmasked_part
from replay.evidence.page import page_of
from replay.evidence.selectors.authorship import part_digest, part_digests
from replay.evidence.selectors.target import Target
from replay.evidence.text import has_words, replace_words
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, Step, Type
from replay.scenario.variables import ENVIRONMENT, escape, fill, map_texts, names_in, spelling, substitute

T = TypeVar("T")

_PAGES_REMEMBERED = 3


def history_of(earlier: Sequence[Step], store: SnapshotStore, values: Iterable[str] = ()) -> History:
    """What the earlier steps typed, touched and showed. `values` are those of variables that may be repeated."""
    typed, familiar = [*values], set[str]()
    recorded = [step for step in earlier if isinstance(step, ActionStep) and step.snapshot]
    for step in (step for step in earlier if isinstance(step, Type)):
        with suppress(BadFile):
            if not names_in(step.text):
                typed.append(normalise(fill(step.text, {})))
            elif step.snapshot and (take := store.load(step.snapshot).transition):
                typed += filter(None, [typed_text(take.after, take.point)])
    for action in recorded[-_PAGES_REMEMBERED:]:
        with suppress(BadFile):
            familiar.update(page_of(store.load(action.snapshot or "").before).keys)
    labels = (label for step in recorded for one in step.targets.values() for label in (one.text or one.desc, one.row))
    return History(typed, [label for label in labels if isinstance(label, str)], familiar)


def variables_near(steps: Sequence[Step], index: int, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables that the steps name before the next action. One that is used later may show here by chance."""
    end = next((at for at in range(index + 1, len(steps)) if isinstance(steps[at], ActionStep)), len(steps))
    names = (name for step in steps[:end] for name in names_in(step) if not name.startswith(ENVIRONMENT))
    values = {name: normalise(variables[known]) for name in names if (known := spelling(name, variables))}
    return {name: value for name, value in values.items() if len(value) >= thresholds.SHORTEST_ECHO}


def templated(value: Outcome, variables: Mapping[str, str]) -> Outcome:
    """An outcome that was captured from a screen, with each variable where its value shows."""
    longest_first = sorted(variables.items(), key=lambda pair: -len(pair[1]))

    def with_variables(text: str) -> str:
        # No screen has these characters, so one variable's name cannot be taken for another's value.
        marks = {chr(0xF0000 + at): pair for at, pair in enumerate(longest_first)}
        for mark, (_, shown) in marks.items():
            text = replace_words(text, shown, mark)
        return escape(text).translate({ord(mark): f"${{{name}}}" for mark, (name, _) in marks.items()})

    def line(one: Line) -> Line:
        return replace(one, text=with_variables(one.text), row=one.row and with_variables(one.row))

    # A price belongs to its own row of a feed, whichever row a run may choose.
    lines = {section: tuple(map(line, getattr(value, section))) for section in SECTIONS if section != "listed"}
    inputs = (text for text in value.inputs if not any(has_words(text, shown) for shown in variables.values()))
    return replace(escape(value), **lines, inputs=escape(tuple(inputs)))  # type: ignore[arg-type]


def filled(outcome: Outcome, variables: Mapping[str, str] | None) -> Outcome:
    """The outcome with its variables put in. With None, each stands for any text."""

    def line(one: Line) -> Line:
        if not names_in(one):
            return fill(one, {})
        unknown = _unknown(one)
        return unknown if variables is None else replace(fill(one, variables, one.place), recorded=unknown)

    rest = replace(outcome, **dict.fromkeys(SECTIONS, ()))  # type: ignore[arg-type]
    lines = {section: tuple(map(line, getattr(outcome, section))) for section in SECTIONS}
    return replace(_unknown(rest) if variables is None else fill(rest, variables), **lines)  # type: ignore[arg-type]


def regions_of(written: Effect) -> tuple[Target, ...]:
    """What a person's parts with variables stand for on the recorded page. They are checked in its lines' place."""
    parts = (_unknown(part) for part in written.appears if names_in(part))
    return tuple(
        part
        for part in parts
        if part.id or any(isinstance(text, str) and unmasked_part(text).strip() for text in (part.text, part.desc))
    )


def summarised(expect: Effect | None, derived: frozenset[str], outcome: Outcome) -> tuple[Effect, frozenset[str]]:
    """`expect` with a fresh summary in the place of the old one, and that summary's digests."""
    own = written_parts(expect or Effect(), derived)
    if own == expect and replace(own, pixels=False):
        return own, frozenset()  # A person has said what matters here.
    summary = summary_of(outcome)
    new = replace(
        own,
        appears=tuple(dict.fromkeys((*own.appears, *summary.appears))),
        vanishes=tuple(dict.fromkeys((*own.vanishes, *summary.vanishes))),
        app=own.app or summary.app,
    )
    return new, part_digests(new) - (part_digests(own) if own else frozenset())


def filled_digests(written: Effect, taken: Effect, derived: frozenset[str]) -> frozenset[str]:
    """The digests of the summary's parts once their variables are filled in."""
    pairs = (
        (part_digest(key, old), part_digest(key, new))
        for key in ("appears", "vanishes")
        for old, new in zip(getattr(written, key), getattr(taken, key), strict=True)
    )
    return derived | {new for old, new in pairs if old in derived}


def _unknown(value: T) -> T:
    return map_texts(value, lambda text, is_regex: substitute(text, lambda _: ".*" if is_regex else ANY))

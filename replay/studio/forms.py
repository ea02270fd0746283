"""A step and its outcome as forms. A step's fields derive from its definition, so every kind has one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from replay.base.errors import UsageError
from replay.base.text import quoted
from replay.base.yaml_text import inline
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome, Section
from replay.evidence.selectors.target import show
from replay.scenario.language import codecs
from replay.scenario.language.records import COMMON_KEYS, KeySpec, TargetCodec, keys_of, step_keys
from replay.scenario.language.schema import field_help, summary
from replay.scenario.load import parse_step
from replay.scenario.model import Scenario
from replay.scenario.steps import STEP_KINDS, Step
from replay.studio.inspector import Json

_REGEX = "{regex:"
_MEANINGS: dict[Section, str] = {
    "key": "Must show (scrolled to)",
    "shows": "Must show",
    "carried": "Stays, if it showed",
    "briefly": "Shows for a moment",
    "may": "May come or go",
    "listed": "Shows if its row does",
    "gone": "Must have gone",
    "order": "In this order",
    "drawn": "Must be drawn",
}


@dataclass(frozen=True)
class EditedLine:
    section: Section
    text: str
    origin: int | None = None
    """Its place among the lines that the form was given. It keeps that line's row and states."""


def kinds_of_step() -> list[Json]:
    return [{"key": key, "summary": summary(kind)} for key, kind in STEP_KINDS.items()]


def step_form(kind: type[Step], step: Step | None = None) -> Json:
    written = step_keys(step) if step else {}
    fields = []
    for key, spec in keys_of(kind).specs.items():
        if spec.name and key != "snapshot" and not (step and spec.name == "steps"):  # Those have forms of their own.
            value = written.get(key)
            fields.append(
                {
                    "key": key,
                    "label": spec.name,
                    "value": value if isinstance(value, str) and _is_text(spec) else inline(value),
                    "help": field_help(kind, spec.name),
                    "takes": spec.codec.label.replace("`", ""),
                    "choices": _choices(spec),
                    "selector": isinstance(spec.codec, TargetCodec),
                    "common": key in COMMON_KEYS and key != "timeout",
                }
            )
    return {"kind": kind.key, "summary": summary(kind), "fields": fields}


def step_from_form(kind: type[Step], changed: Mapping[str, str], step: Step | None = None) -> Step:
    """The step with these fields changed. An empty one goes back to its default."""
    specs = keys_of(kind).specs
    written = {kind.key: ""} | {key: inline(value) for key, value in (step_keys(step) if step else {}).items()}
    for key, text in changed.items():
        if key not in specs:
            raise UsageError(f"`{kind.key}` has no key {quoted(key)}")
        is_regex = isinstance(specs[key].codec, codecs.TextCodec) and text.startswith(_REGEX)
        written[key] = inline(text) if text and _is_text(specs[key]) and not is_regex else " ".join(text.splitlines())
    return parse_step("\n".join(f"{key}: {text}" for key, text in written.items() if text or key == kind.key))


def outcome_form(outcome: Outcome) -> Json:
    notes = [f"The rows of {show(target)} are not compared." for target in outcome.lists]
    notes += [f"What {show(target)} holds is not compared." for target in outcome.any]
    notes += [f"{outcome.opens} comes to the front."] * bool(outcome.opens)
    lines = [
        {"section": section, "text": line.text, "where": _where(line)} for section, line in outcome.lines(*SECTIONS)
    ]
    return {"sections": _MEANINGS, "lines": lines, "notes": notes}


def outcome_from_form(old: Outcome, edited: Sequence[EditedLine]) -> Outcome:
    given = {at: line for at, (_, line) in enumerate(old.lines(*SECTIONS))}
    lines: dict[str, Any] = dict.fromkeys(SECTIONS, ())
    for one in edited:
        if not one.text.strip():
            raise UsageError("a line is empty; give it a text, or remove it")
        base = given.get(-1 if one.origin is None else one.origin, Line(text=""))
        lines[one.section] += (replace(base, text=one.text),)
    return replace(old, **lines)


def rows_form(scenario: Scenario) -> Json:
    """The scenario's data rows as a table: the names of the variables, and then each row's cells."""
    names = list(dict.fromkeys(name for row in scenario.data for name in row))
    rows = [[row.get(name, "") for name in names] for row in scenario.data]
    return {"table": [names, *rows], "file": scenario.table and scenario.table.as_posix()}


def rows_from_form(table: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """The data rows in a table from the page. Rows and columns that are wholly empty are left out."""
    if len({len(row) for row in table}) > 1:
        raise UsageError("each row needs one cell for each variable")
    columns = [(name.strip(), cells) for name, *cells in zip(*table, strict=True) if name.strip() or any(cells)]
    if not all(named := [name for name, _ in columns]) or len(set(named)) < len(named):
        raise UsageError("each column needs a name of its own")
    rows = zip(*(cells for _, cells in columns), strict=True)
    return [dict(zip(named, row, strict=True)) for row in rows if any(row)]


def _where(line: Line) -> str:
    states = ((name, getattr(line, name)) for name in ("checked", "selected", "enabled", "focused"))
    parts = [name if holds else f"not {name}" for name, holds in states if holds is not None]
    return ", ".join([f"beside {line.row}"] * bool(line.row) + parts)


def _is_text(spec: KeySpec) -> bool:
    """Whether the form's field for this key holds plain text. Any other holds YAML."""
    return isinstance(spec.codec, codecs.VerbatimCodec) and not isinstance(spec.codec, codecs.WordsCodec)


def _choices(spec: KeySpec) -> list[str]:
    is_choice = isinstance(spec.codec, codecs.ChoiceCodec | codecs.BoolCodec)
    return spec.codec.label.split("`")[1::2] if is_choice else []

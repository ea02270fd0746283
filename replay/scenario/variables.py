"""`${name}` and `${env:NAME}` in a scenario's texts. Values are put in once, and nothing in them is evaluated."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from replay.base.errors import BadFile, Place
from replay.base.text import quoted
from replay.evidence.selectors.target import Regex
from replay.scenario.model import Scenario
from replay.scenario.problems import fold, nearest
from replay.scenario.values import VARIABLE, Code, Pending

T = TypeVar("T")

ENVIRONMENT = "env:"
# `$${` would be the usual escape, but then a price could not be written `$${total}`.
_DOLLAR = "$"
_AS_PATTERN = "regex:"
_REFERENCE = re.compile(r"\$\{(?:([^{}]*)\})?")
_SECRET = f"{ENVIRONMENT}[A-Za-z_][A-Za-z0-9_]*"
_NAME = re.compile(rf"\$|{_SECRET}|(?:{_AS_PATTERN})?{VARIABLE.pattern}")
_BY_POSITION = re.compile(r"(?P<list>[^\[\]]+)\[(?P<position>[^\d\[\]][^\[\]]*)\](?P<part>.*)")
# Nested steps are filled when their turn comes, and a reviewer's note is not a template.
_LEFT_ALONE = frozenset({"steps", "overrides", "review"})
LONGEST_VALUE = 1_000_000


class Cell(str):
    """A value from a data table. It may hold `${env:NAME}`, where one from Python or a screen is taken as it is."""


def table_cell(text: str) -> Cell:
    """A cell of a table's file, in which only `${env:NAME}`, and `${$}` to write that literally, mean anything."""
    return Cell(re.sub(rf"\$\{{(?!(?:\$|{_SECRET})\}})", "${$}{", text))


def references(text: str) -> list[str]:
    """The names that the text uses, those of the environment with their `env:`."""
    if "${" not in text:
        return []
    return [name.removeprefix(_AS_PATTERN) for name in map(_name, _REFERENCE.finditer(text)) if name != _DOLLAR]


def substitute(text: str, value_of: Callable[[str], str], quote: Callable[[str], str] = str) -> str:
    def value(found: re.Match[str]) -> str:
        name = _name(found)
        if name.startswith(_AS_PATTERN):
            return f"(?:{value_of(name.removeprefix(_AS_PATTERN))})"
        return _DOLLAR if name == _DOLLAR else quote(value_of(name))

    return _REFERENCE.sub(value, text) if "${" in text else text


def escape(value: T) -> T:
    """A text, target, effect or step that was captured from a screen, made to stand for itself."""
    return map_texts(value, lambda text, _: text.replace("${", "${$}{"))


def fill(value: T, variables: Mapping[str, str], place: Place | None = None) -> T:
    """A text, target, effect or step with its variables put in.

    In a regular expression they match literally, unless written `${regex:name}`.
    """

    def filled(text: str, in_regex: bool) -> str:
        return substitute(text, lambda name: look_up(name, variables), re.escape if in_regex else str)

    try:
        return map_leaves(map_texts(value, filled), _settled)
    except BadFile as error:
        raise BadFile(error.problem, place) from None


def names_in(value: object) -> list[str]:
    names: list[str] = []

    def note(text: str, _: bool) -> str:
        names.extend(references(text))
        return text

    map_texts(value, note)
    return names


def is_pending(value: object) -> bool:
    """Whether some part of it is read only once its variables are filled in."""
    leaves: list[object] = []
    map_leaves(value, leaves.append)
    return any(isinstance(leaf, Pending) for leaf in leaves)


def names_in_title(title: str) -> list[str]:
    return [name for name in _REFERENCE.findall(title) if name]


def fill_title(scenario: Scenario, given: Mapping[str, str], is_secret: Callable[[str], bool]) -> str:
    """The scenario's name with its variables put in, but for those that only a run knows or that may be secret."""
    templates = templates_of(scenario, given)

    def value(found: re.Match[str]) -> str:
        name = spelling(found[1] or "", templates)
        if name is None or is_secret(name) or references(templates[name]):
            return found[0]
        return substitute(templates[name], str)

    return _REFERENCE.sub(value, scenario.name)


def with_project_variables(scenario: Scenario, variables: Mapping[str, str]) -> Scenario:
    """The scenario with the `variables` setting as defaults, which its own variables replace and may use."""
    shared = {name: value for name, value in variables.items() if not spelling(name, scenario.variables)}
    return replace(scenario, variables={**shared, **scenario.variables})


def spelling(name: str, variables: Mapping[str, object]) -> str | None:
    """The variable that the name means. As with keys, `First Name` in a table's header is `${first_name}`."""
    if name in variables:
        return name
    return next((known for known in variables if fold(known) == fold(name)), None)


def is_part_of(name: str, whole: str) -> bool:
    """Whether the name is a part of the whole, as `user.id` and `user[0]` are of `user`."""
    return name.startswith((f"{whole}.", f"{whole}["))


def by_position(name: str) -> tuple[str, str] | None:
    """The list and the variable that holds the position, for a name such as `users[turn].id`."""
    found = _BY_POSITION.fullmatch(name)
    return (found["list"], found["position"]) if found else None


def look_up(name: str, variables: Mapping[str, str]) -> str:
    if name.startswith(ENVIRONMENT):
        variable = name.removeprefix(ENVIRONMENT)
        # A CI service gives an empty string for a secret that it withholds.
        if not os.environ.get(variable):
            raise BadFile(f"the environment variable {variable} is {'empty' if variable in os.environ else 'not set'}")
        return os.environ[variable]
    known = spelling(name, variables)
    if known is None and (found := _BY_POSITION.fullmatch(name)) and spelling(found["position"], variables):
        position = look_up(found["position"], variables)
        known = spelling(f"{found['list']}[{position}]{found['part']}", variables) if position.isdecimal() else None
        if known is None:
            raise BadFile(f"${{{name}}} has no value, since {found['position']} is {quoted(position)}")
    if known is None:
        close = nearest(name, variables)
        hint = f"did you mean ${{{close}}}?" if close else "give it under `variables:`, in `data:` or as an argument"
        raise BadFile(f"the variable ${{{name}}} has no value; {hint}")
    return str(variables[known])


def templates_of(scenario: Scenario, given: Mapping[str, str] | None = None) -> dict[str, str]:
    """Every variable at the start of a run, as a template, ordered so that each may use those before it."""
    supplied = {spelling(name, scenario.variables) or name: value for name, value in (given or {}).items()}
    cells = {name: value for name, value in supplied.items() if isinstance(value, Cell)}
    literals = {name: escape(str(value)) for name, value in supplied.items() if name not in cells}
    plain_cells = {name: value for name, value in cells.items() if _stands_alone(value)}
    defaults = {name: value for name, value in scenario.variables.items() if name not in supplied}
    return literals | plain_cells | defaults | cells


def bind_variables(scenario: Scenario, given: Mapping[str, str] | None = None) -> dict[str, str]:
    """The variables at the start of a run: those given, and the file's own for the rest."""
    bound: dict[str, str] = {}
    for name, template in templates_of(scenario, given).items():
        bound[name] = bounded(name, fill(template, bound, Place(scenario.path)), Place(scenario.path))
    return bound


def bounded(name: str, value: str, place: Place | None) -> str:
    """The value, if it is within the limit. Variables that each repeat the one before could double without end."""
    if len(value) > LONGEST_VALUE:
        raise BadFile(f"the variable ${{{name}}} is longer than the limit of {LONGEST_VALUE:,} characters", place)
    return str(value)


def map_texts(value: T, change: Callable[[str, bool], str]) -> T:
    """The value with each of its texts changed. `change` is also told whether the text is a regular expression."""

    def leaf(item: object) -> object:
        if isinstance(item, Regex):
            return Regex(change(item.pattern, True))
        if isinstance(item, Path):
            return Path(change(item.as_posix(), False))
        if isinstance(item, Pending):
            return item.of(change(str(item), False), item.read)
        return change(item, False) if isinstance(item, str) and not isinstance(item, Code) else item

    return map_leaves(value, leaf)


def map_leaves(value: T, change: Callable[[object], object]) -> T:
    """The value with `change` applied to everything in it that is not a step, a selector or a collection."""
    result: Any
    if (names := _parts_of(type(value))) is not None:  # type: ignore[arg-type]
        held = ((name, item) for name in names if (item := getattr(value, name)) is not None)
        changes = {name: new for name, item in held if (new := map_leaves(item, change)) is not item}
        result = replace(cast(Any, value), **changes) if changes else value
    elif isinstance(value, tuple):
        result = tuple(map_leaves(item, change) for item in value)
    elif isinstance(value, Mapping):
        result = {name: map_leaves(item, change) for name, item in value.items()}
    else:
        result = change(value)
    return cast(T, result)


@cache
def _parts_of(kind: type) -> tuple[str, ...] | None:
    """The fields that may hold variables. None for a class that is no record."""
    if not is_dataclass(kind) or issubclass(kind, Regex):
        return None
    return tuple(field.name for field in fields(kind) if field.compare and field.name not in _LEFT_ALONE)


def _settled(item: object) -> object:
    return item.read(str(item)) if isinstance(item, Pending) else item


def _stands_alone(template: str) -> bool:
    return all(name.startswith(ENVIRONMENT) for name in references(template))


def _name(found: re.Match[str]) -> str:
    name = found.group(1)
    if name is None or not _NAME.fullmatch(name):
        shown = quoted(found.string[found.start() :], 30)
        raise BadFile(f"{shown} is not a variable; write ${{name}}, ${{env:NAME}}, or ${{$}}{{ for a literal ${{")
    return name

"""Steps that set variables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from replay.base.text import one_line
from replay.evidence.selectors.target import Target
from replay.scenario.steps.common import Step
from replay.scenario.values import FunctionName, Source, Times, VariableName

DataKind = Literal[
    "text", "number", "email", "uuid", "timestamp", "name", "first_name", "last_name", "city", "country", "color"
]
SCRIPT_OBJECTS = ("output", "maestro")
"""What outlasts a script. Their parts are variables too."""

_CODE_SHOWN = 60


@dataclass(frozen=True, kw_only=True)
class Read(Step):
    """Put a control's text into a variable."""

    key = "read"
    target: Target
    into: VariableName
    """The variable."""
    or_hint: bool = False
    """From an empty field, take its hint."""


@dataclass(frozen=True, kw_only=True)
class ReadClipboard(Step):
    """Put the clipboard's text into a variable."""

    key = "read_clipboard"
    into: VariableName


@dataclass(frozen=True, kw_only=True)
class Assign(Step):
    """Set variables."""

    key = "assign"
    checks = False
    values: Mapping[VariableName, str] = field(repr=False)
    local: bool = False
    """The values last only until the `group` or the sub-flow that holds this step ends."""

    @property
    def variables_set(self) -> list[str]:
        return list(self.values)

    def _detail(self) -> str:
        return ", ".join(self.values)


@dataclass(frozen=True, kw_only=True)
class Increase(Step):
    """Add to the number in a variable."""

    key = "increase"
    checks = False
    variable: VariableName
    by: int = 1

    @property
    def variables_asked(self) -> list[str]:
        return [*super().variables_asked, self.variable]


@dataclass(frozen=True, kw_only=True)
class Generate(Step):
    """Put random test data into a variable. Each run has other data, and prints the seed that repeats it."""

    key = "generate"
    checks = False
    kind: DataKind
    """An `email` and a `uuid` are unique. A `timestamp` is the time in milliseconds, and has no seed."""
    into: VariableName
    """The variable."""
    length: Times | None = None
    """Of a `text` or a `number`. Without it, 8."""


@dataclass(frozen=True, kw_only=True)
class Call(Step):
    """Call a Python function. An error in it fails the step."""

    key = "call"
    checks = False
    file: Path
    """The Python file, relative to this file."""
    function: FunctionName
    """It gets `android` and `variables` too, if it has parameters of those names."""
    arguments: Mapping[VariableName, str] = field(default_factory=dict, repr=False)
    """Keyword arguments, each as text."""
    into: VariableName | None = None
    """The variable for its result. A dict or a list gives `${name.key}`, `${name[0]}` and `${name.length}`."""
    secret: bool = False
    """Keep the result out of messages and reports."""
    risky: bool = False
    """What it does cannot be undone, so `retry` never repeats it."""

    def _detail(self) -> str:
        return self.function


@dataclass(frozen=True, kw_only=True)
class Script(Step):
    """Run JavaScript, as Maestro does. What it puts on `output` becomes variables, such as `${output.user.id}`."""

    key = "script"
    checks = False
    source: Source
    """A file is relative to this one."""
    arguments: Mapping[VariableName, str] = field(default_factory=dict, repr=False)
    """Further variables, for this script alone."""
    into: VariableName | None = None
    """The variable for the value of its last expression. An object's or a list's parts are variables too."""
    secret: bool = False
    """Keep that value, and the texts that it puts on `output`, out of messages and reports."""
    risky: bool = False
    """What it does cannot be undone, so `retry` never repeats it."""

    @property
    def runs_script(self) -> bool:
        return True

    def _detail(self) -> str:
        if isinstance(self.source, Path):
            return self.source.name
        code = one_line(self.source)
        return code if len(code) <= _CODE_SHOWN else f"{code[: _CODE_SHOWN - 1]}…"

"""What the converter of each command works with, and what it finds out about one flow."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from replay.importer.expressions import as_code, is_variable, pieces
from replay.importer.source import Command, Flow, NeedsPython, Options
from replay.importer.stubs import Stub, function_name
from replay.importer.workspace import Workspace
from replay.scenario.language.nodes import YamlNode
from replay.scenario.steps import Call, Script, Step
from replay.scenario.values import Code, Pending
from replay.scenario.variables import escape

_NUMBER = re.compile(r"-?[0-9][0-9_]{0,15}(\.[0-9]*)?")


@dataclass
class Findings:
    commands: int = 0
    notes: list[tuple[int, str]] = field(default_factory=list)
    """By line: where the scenario's meaning is not quite the flow's."""
    left_out: list[tuple[int, list[str]]] = field(default_factory=list)
    """By line: commands that do nothing on Android, to be kept as comments."""
    stubs: list[tuple[int, Stub]] = field(default_factory=list)
    calls: list[tuple[Path, YamlNode]] = field(default_factory=list)
    """Each sub-flow, with the command that runs it."""
    scripts: dict[Path, str] = field(default_factory=dict)
    """The files that it runs, with their code."""
    last_lines: dict[int, int] = field(default_factory=dict)
    """Where each command ends, by the line on which it starts."""


class Context:
    def __init__(
        self,
        flow: Flow,
        workspace: Workspace,
        screen: tuple[int, int] | None,
        convert: Callable[["Context", Sequence[YamlNode]], tuple[Step, ...]],
        require: Callable[[Path], None],
    ) -> None:
        """`require` converts a sub-flow, and raises NeedsPython if that cannot be run from here."""
        self.flow = flow
        self.workspace = workspace
        self.screen = screen
        """The size in pixels of the screen that the flows were written for."""
        self.path = flow.path.absolute()
        self.findings = Findings()
        self.require = require
        self.before: list[Step] = []
        """The steps that work out the values of the command that is being converted."""
        self.command = Command("header", flow.header, flow.header)
        self.previous: Command | None = None
        self.optional = False
        """The command, or its selector, is marked optional."""
        self.computed_app: str | None = None
        """An `appId` that is known only once the flow runs, so that each step must name it."""
        self.uses_app = False
        self.declared: dict[str, str] = {}
        self.made: list[str] = []
        """The variables that were made up, for what a script or a stub gives."""
        self._convert = convert

    @property
    def line(self) -> int:
        return self.command.node.place.line

    def note(self, text: str) -> None:
        if (self.line, text) not in self.findings.notes:
            self.findings.notes.append((self.line, text))

    def note_once(self, text: str) -> None:
        """Add a note unless the flow has it already, for a remark that holds for many commands."""
        if all(text != noted for _, noted in self.findings.notes):
            self.note(text)

    def leave_out(self, why: str) -> list[Step]:
        self.note(f"left out, since {why}")
        self.findings.left_out.append((self.line, self.flow.excerpt(self.command.node)))
        return []

    @contextmanager
    def converting(self, command: Command) -> Iterator[None]:
        outer = self.command, self.optional, self.before
        self.command, self.optional, self.before = command, False, []
        try:
            yield
        finally:
            self.previous = self.command
            self.command, self.optional, self.before = outer

    def steps(self, commands: Sequence[YamlNode]) -> tuple[Step, ...]:
        self.previous = None
        return self._convert(self, commands)

    def template(self, written: str) -> str:
        """The text with a variable for each `${...}`. The steps that work one out are added to `before`."""
        return "".join(
            escape(plain) + (script and f"${{{self._variable(script)}}}") for plain, script in pieces(written)
        )

    def code(self, script: str) -> Code:
        if "$" in script:
            self.note("Maestro does not run a `${...}` that holds a `$`, and here it runs")
        return Code(script)

    def computed(self, written: str, formula: str = "value", parts: Sequence[str] = ("",)) -> list[Any]:
        """A `Pending` variable for each part of the formula's result, for keys that take no text.

        The formula is JavaScript, in which `value` is the written text.
        """
        script = as_code(written)
        variable = self._variable(script if formula == "value" else f"(value => {formula})(String({script}))")
        return [Pending(f"${{{variable}{part}}}") for part in parts]

    def text(self, options: Options, key: str) -> str:
        return self.template(options.required_text(key))

    def app(self, options: Options) -> str | None:
        named = options.text("appId") or self.computed_app
        self.uses_app |= named is None
        return named and self.template(named)

    def env(self, options: Options) -> dict[str, str]:
        """The command's `env`, without the entries that only pass a variable on under its own name."""
        values = {name: self.template(value.text) for name, value in options.mapping("env").items()}
        return {name: value for name, value in values.items() if value != f"${{{name}}}"}

    def number(self, options: Options, key: str, formula: str = "") -> Any:
        """The key's number; None if it is not given. With a `formula`, it may be computed, and is then `Pending`."""
        if (written := options.text(key)) is None:
            return None
        if "${" in written:
            if not formula:
                raise NeedsPython(f"`{key}` is computed")
            return self.computed(written, formula)[0]
        if not _NUMBER.fullmatch(written.strip()):
            raise options.require(key).error(f"`{key}` takes a number, not {written!r}")
        number = float(written.replace("_", ""))
        return int(number) if number.is_integer() else number

    def seconds(self, options: Options, key: str, default: float) -> Any:
        given = self.number(options, key, "value.replaceAll('_', '') / 1000")
        return default if given is None else given if isinstance(given, Pending) else min(max(given, 0) / 1000, 3600)

    def new_variable(self) -> str:
        """A new variable's name. It has the file's name in it, since what a sub-flow sets comes back to its caller."""
        self.made.append(f"{function_name(self.path.stem)}_{len(self.made) + 1}")
        return self.made[-1]

    def stub(self, stub: Stub, *, into: str | None = None, arguments: dict[str, str] | None = None) -> Call:
        self.findings.stubs.append((self.line, stub))
        return Call(file=stub.module, function=stub.function, into=into, arguments=arguments or {})

    def command_stub(self, obstacle: NeedsPython, *, into: str | None = None, returns: str = "nothing") -> Call:
        name = f"{function_name(self.command.name)}_line_{self.line}"
        return self.stub(Stub(self.path, name, obstacle, self.flow.excerpt(self.command.node), returns), into=into)

    def _variable(self, script: str) -> str:
        if is_variable(script):
            return script
        self.before.append(Script(source=self.code(script), into=(variable := self.new_variable())))
        return variable

"""What the converter of each command works with, and what it finds out about one flow."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from replay.importer.javascript import Translator, default_in, whole_script
from replay.importer.source import Command, Flow, NeedsPython, Options
from replay.importer.stubs import Stub, function_name
from replay.importer.workspace import Workspace
from replay.scenario.language.nodes import YamlNode
from replay.scenario.steps import Assign, Call, Step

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
    last_lines: dict[int, int] = field(default_factory=dict)
    """Where each command ends, by the line on which it starts."""


class Context:
    def __init__(
        self,
        flow: Flow,
        workspace: Workspace,
        screen: tuple[int, int] | None,
        convert: Callable[["Context", Sequence[YamlNode]], tuple[Step, ...]],
    ) -> None:
        self.flow = flow
        self.workspace = workspace
        self.screen = screen
        """The size in pixels of the screen that the flows were written for."""
        self.path = flow.path.absolute()
        self.findings = Findings()
        self.script = Translator(self.new_variable, self._value_stub)
        self.command = Command("header", flow.header, flow.header)
        self.previous: Command | None = None
        self.optional = False
        """The command, or its selector, is marked optional."""
        self.computed_app: str | None = None
        """An `appId` that is known only once the flow runs, so that each step must name it."""
        self.uses_app = False
        self.declared: dict[str, str] = {}
        self._convert = convert
        self._numbers = count(1)

    @property
    def line(self) -> int:
        return self.command.node.place.line

    def note(self, text: str) -> None:
        if (self.line, text) not in self.findings.notes:
            self.findings.notes.append((self.line, text))

    def leave_out(self, why: str) -> list[Step]:
        self.note(f"left out, since {why}")
        self.findings.left_out.append((self.line, self.flow.excerpt(self.command.node)))
        return []

    @contextmanager
    def converting(self, command: Command) -> Iterator[None]:
        outer = self.command, self.optional, self.script.before
        self.command, self.optional, self.script.before = command, False, []
        try:
            yield
        finally:
            self.command, self.optional, self.script.before = outer
            self.previous = command

    def steps(self, commands: Sequence[YamlNode]) -> tuple[Step, ...]:
        self.previous = None
        return self._convert(self, commands)

    def text(self, options: Options, key: str) -> str:
        return self.script.text(options.required_text(key))

    def app(self, options: Options) -> str | None:
        named = options.text("appId") or self.computed_app
        self.uses_app |= named is None
        return named and self.script.text(named)

    def env(self, options: Options) -> dict[str, str]:
        """Without those that only pass a variable on under its own name."""
        values = {name: self.script.text(value.text) for name, value in options.mapping("env").items()}
        return {name: value for name, value in values.items() if value != f"${{{name}}}"}

    def with_env(self, env: dict[str, str], body: Sequence[Step]) -> tuple[Step, ...]:
        """The steps, with these variables set for them. Those of the header get their values back afterwards."""
        if not (env and body):
            return tuple(body)
        hidden = {name: self.new_variable() for name in env if name in self.declared}
        keep = {kept: f"${{{name}}}" for name, kept in hidden.items()}
        back = [Assign(values={name: f"${{{kept}}}" for name, kept in hidden.items()})] if hidden else []
        return (Assign(values=keep | env), *body, *back)

    def fixed(self, written: str) -> str | None:
        """The text, for a key that takes no variable. A variable will do if the workspace gives it only one value."""
        if "${" not in written:
            return written.strip()
        name, default = default_in(written) or ((whole_script(written) or "").strip(), None)
        given = {(default_in(value) or ("", value))[1] for value in self.workspace.values.get(name, ())}
        value = given.pop() if given else default
        if given or value is None or "${" in value:
            return None
        self.note(f"{written} is fixed as {value}, since this key takes no variable")
        return value

    def number(self, options: Options, key: str) -> float | None:
        if (written := options.text(key)) is None:
            return None
        if (text := self.fixed(written)) is None:
            raise NeedsPython(f"`{key}` is computed")
        if not _NUMBER.fullmatch(text):
            raise options.require(key).error(f"`{key}` takes a number, not {text!r}")
        return float(text.replace("_", ""))

    def seconds(self, options: Options, key: str, default: float) -> float:
        try:
            milliseconds = self.number(options, key)
        except NeedsPython:
            self.note(f"`{key}` is computed, so it is {default:g} s here")
            return default
        return default if milliseconds is None else min(max(milliseconds, 0) / 1000, 3600)

    def new_variable(self) -> str:
        """What a sub-flow sets comes back to its caller, so the name is the file's own."""
        return f"{function_name(self.path.stem)}_{next(self._numbers)}"

    def stub(self, stub: Stub, *, into: str | None = None, arguments: dict[str, str] | None = None) -> Call:
        self.findings.stubs.append((self.line, stub))
        return Call(file=stub.module, function=stub.function, into=into, arguments=arguments or {})

    def command_stub(self, reason: str, *, into: str | None = None, returns: str = "nothing") -> Call:
        name = f"{function_name(self.command.name)}_line_{self.line}"
        return self.stub(Stub(self.path, name, reason, self.flow.excerpt(self.command.node), returns), into=into)

    def _value_stub(self, script: str, variable: str) -> Step:
        stub = Stub(self.path, f"compute_{variable}", "it is JavaScript", [script], "the expression's value")
        return self.stub(stub, into=variable)

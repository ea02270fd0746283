"""Enough of mksh: quoting, `;`, `&&`, `||`, pipes, redirection and substitution.

Substitution really runs, so a driver that quotes badly gets what a phone would give it.
"""

import re
from contextlib import nullcontext
from importlib import import_module

from replay.virtual.android.core import InjectionDenied
from replay.virtual.android.system import System
from replay.virtual.shell.call import COMMANDS, Call, Failure, Terminal

for _module in ("archives", "toybox", "tools", "packages", "managers", "dumpsys", "services", "programs"):
    import_module(f"{__package__}.{_module}")  # each registers its commands

_SUBSTITUTION = r"\$\([^()]*\)|`[^`]*`|\$\{\w+\}|\$\w+|\$\?"
_PIECE = rf"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|{_SUBSTITUTION}|[^\s'"\\;&|<>()`]"""
_TOKEN = re.compile(rf"[ \t]*(?:(&&|\|\||[;|\n])|([12]?>&[12]|[12]?>)|((?:{_PIECE})+))", re.DOTALL)
_NEED_SERVICES = ("am", "cmd", "dumpsys", "input", "pm", "settings", "wm")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class Shell:
    def __init__(self, system: System, terminal: Terminal) -> None:
        self.system, self.terminal = system, terminal
        self.status = 0
        self.ignores_hang_up = False
        self.variables: dict[str, str] = {}

    def run(self, line: str) -> int:
        try:
            commands = _parse(line)
        except Failure as failure:
            self.system.refused.append(line)
            self.terminal.err(f"{failure}\n".encode())
            return failure.status
        piped, skipping = bytearray(), False
        for at, (joint, words) in enumerate(commands):
            if joint != "|":
                skipping = (joint == "&&" and self.status != 0) or (joint == "||" and self.status == 0)
            stdin, piped = bytes(piped), bytearray()
            feeds = at + 1 < len(commands) and commands[at + 1][0] == "|"
            if words and not skipping:
                self._simple(words, stdin, self.terminal._replace(out=piped.extend) if feeds else self.terminal)
        return self.status

    def _simple(self, words: list[str], stdin: bytes, terminal: Terminal) -> None:
        argv: list[str] = []
        environment: dict[str, str] = {}
        remaining = iter(words)
        for word in remaining:
            if word in ("2>&1", ">&2", "1>&2"):
                terminal = (
                    terminal._replace(err=terminal.out) if word == "2>&1" else terminal._replace(out=terminal.err)
                )
            elif word in (">", "1>", "2>"):
                terminal = self._redirect(terminal, word, self._expand(next(remaining, "/dev/null")))
            elif not argv and _ASSIGNMENT.match(word):
                name, _, value = self._expand(word).partition("=")
                environment[name] = value
            else:
                argv.append(self._expand(word))
        if not argv:
            self.variables |= environment
            return
        if argv == ["trap", "", "HUP"]:
            self.ignores_hang_up = True
            return
        argv[0] = argv[0].removeprefix("/system/bin/")
        if argv[0] == "toybox" and argv[1:]:
            del argv[0]
        call = Call(self.system, terminal, argv[0], argv[1:], stdin, environment, self.ignores_hang_up)
        self.status = self._execute(call)

    def _redirect(self, terminal: Terminal, operator: str, path: str) -> Terminal:
        def append(data: bytes) -> None:
            if path != "/dev/null":
                self.system.files[path] = self.system.files.get(path, b"") + data

        self.system.files.pop(path, None)
        append(b"")
        return terminal._replace(err=append) if operator == "2>" else terminal._replace(out=append)

    def _execute(self, call: Call) -> int:
        with self.system:
            self.system.calls[f"shell:{call.name}"] += 1
        try:
            command = COMMANDS.get(call.name)
            if command is None:
                call.refuse(f"/system/bin/sh: {call.name}: inaccessible or not found", 127)
            if call.name in _NEED_SERVICES and self.system.now < self.system.booted_at:
                raise Failure(f"cmd: Can't find service: {call.name}", 20)
            with nullcontext() if command.waits else self.system:
                output = command.run(call) or b""
                if command.changes:
                    self.system.changed()
        except (Failure, InjectionDenied) as failure:
            call.terminal.err(f"{failure}\n".encode() if str(failure) else b"")
            return failure.status if isinstance(failure, Failure) else 255
        except (ValueError, IndexError, re.error) as error:
            call.terminal.err(f"java.lang.IllegalArgumentException: {error}\n".encode())
            return 255
        call.terminal.out(output.encode() if isinstance(output, str) else output)
        return 0

    def _expand(self, word: str) -> str:
        def piece(match: re.Match[str]) -> str:
            text = match[0]
            if text[0] == "'":
                return text[1:-1]
            if text[0] == '"':
                return re.sub(rf'\\["\\$`]|{_SUBSTITUTION}', piece, text[1:-1])
            if text[0] == "\\":
                return text[1]
            return self._substitute(text) if len(text) > 1 else text

        return re.sub(_PIECE, piece, word, flags=re.DOTALL)

    def _substitute(self, text: str) -> str:
        if text == "$?":
            return str(self.status)
        if not text.startswith(("$(", "`")):
            return self.variables.get(text.strip("${}"), "")
        output = bytearray()
        Shell(self.system, self.terminal._replace(out=output.extend)).run(text[1:-1].removeprefix("("))
        return output.decode(errors="replace").rstrip("\n")


def _parse(line: str) -> list[tuple[str, list[str]]]:
    """Each command's words, still quoted, with the operator before it."""
    commands: list[tuple[str, list[str]]] = [(";", [])]
    position, end = 0, len(line.rstrip())
    while position < end:
        token = _TOKEN.match(line, position)
        if token is None:
            char = line[position:].lstrip()[0]
            problem = "no closing quote" if char in "'\"`" else f"syntax error: unexpected '{char}'"
            raise Failure(f"/system/bin/sh: {problem}")
        if token[1]:
            commands.append((token[1], []))
        else:
            commands[-1][1].append(token[2] or token[3])
        position = token.end()
    return commands

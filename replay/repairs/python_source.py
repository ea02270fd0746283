"""Changing a selector where a Python file spells it out. The file is parsed, never run."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, write_whole
from replay.evidence.selectors.target import Regex, Target
from replay.scenario.load import parse_target
from replay.scenario.variables import fill


class PythonDraft:
    """A Python file being edited in memory. Nothing is written until `save`. Selectors are given as YAML."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = self._source = read_bytes(path, limits.SCENARIO_BYTES)

    @property
    def text(self) -> str:
        return self._source.decode(errors="replace")

    def has(self, line: int, selector: str) -> bool:
        return self._spelling(line, _target(selector)) is not None

    def edited(self, line: int, old: str, new: str) -> bytes:
        """The source with the selector that the call on this line uses changed."""
        node, target = self._spelling(line, _target(old)), _target(new)
        bare = isinstance(node, ast.Constant) and target == Target(text=target.text) and isinstance(target.text, str)
        maker = ast.unparse(node.func) if isinstance(node, ast.Call) else "Target"
        names = {alias.asname or alias.name for alias in ast.walk(self._tree()) if isinstance(alias, ast.alias)}
        if node is None or not (bare or isinstance(node, ast.Call) or maker in names):
            raise BadFile(f"change this by hand: the step's selector becomes {_spelt(target, 'Target')}")
        assert node.end_lineno and node.end_col_offset
        lines = self._source.splitlines(keepends=True)
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
        # Line breaks inside it are kept, so the lines of the other proposals still hold.
        breaks = b"".join(line[len(line.rstrip(b"\r\n")) :] for line in lines[node.lineno - 1 : node.end_lineno - 1])
        spelt = _spelt(target.text if bare else target, maker).encode()
        return self._source[:start] + (spelt if bare else spelt[:-1] + breaks + b")") + self._source[end:]

    def replace_target(self, line: int, old: str, new: str) -> None:
        self._source = self.edited(line, old, new)

    def save(self) -> None:
        if read_bytes(self.path, limits.SCENARIO_BYTES) != self._saved:
            raise BadFile("was changed by something else meanwhile, so it was left as it is", Place(self.path))
        write_whole(self.path, self._source)
        self._saved = self._source

    def _tree(self) -> ast.Module:
        try:
            return ast.parse(self._source.decode())  # Its offsets count the bytes of UTF-8.
        except (SyntaxError, ValueError):
            raise BadFile("change this by hand: the file is not Python in plain UTF-8") from None

    def _spelling(self, line: int, target: Target) -> ast.expr | None:
        """An argument of the call on this line, or the one constant of the file that such an argument names."""
        tree = self._tree()
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and not _is_made(node))
        arguments = [
            argument
            for call in calls
            if call.lineno <= line <= (call.end_lineno or 0)
            for argument in _selectors_of(call)
        ]
        names = {_last_name(argument) for argument in arguments} - {""}
        constants = [value for name, value in _assignments(tree) if name in names]
        found = [node for node in (*arguments, *constants) if _as_target(node) == target]
        return found[0] if len(found) == 1 else None


def _target(selector: str) -> Target:
    return fill(parse_target(selector), {})


def _selectors_of(call: ast.Call) -> list[ast.expr]:
    """The arguments of the call that may be selectors. The first one of `type` is a text."""
    first = call.args[:1] if _last_name(call.func) != "type" else []
    return [*first, *(keyword.value for keyword in call.keywords if keyword.arg in ("target", "into"))]


def _assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            yield _last_name(node.targets[0] if isinstance(node, ast.Assign) else node.target), node.value


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _is_made(call: ast.Call) -> bool:
    return _last_name(call.func) in ("Target", "Regex")


def _as_target(node: ast.expr) -> object:
    try:
        value = _value(node)
    except (ValueError, TypeError):
        return None
    return Target(text=value) if isinstance(value, str | Regex) else value


def _value(node: ast.expr) -> Any:
    if not (isinstance(node, ast.Call) and _is_made(node)):
        return ast.literal_eval(node)
    kind: Any = Target if _last_name(node.func) == "Target" else Regex
    return kind(*map(_value, node.args), **{str(keyword.arg): _value(keyword.value) for keyword in node.keywords})


def _spelt(value: object, maker: str) -> str:
    if isinstance(value, Target):
        given = {key: held for key, held in vars(replace(value, recording=None)).items() if held is not None}
        return f"{maker}({', '.join(f'{key}={_spelt(held, maker)}' for key, held in given.items())})"
    plain = isinstance(value, str) and '"' not in value
    return f'"{repr(value)[1:-1]}"' if plain else repr(value)

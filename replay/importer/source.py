"""A Maestro flow as it stands in its file: a header, commands and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.text import quoted
from replay.scenario.language.codecs import BoolCodec, scalar_text
from replay.scenario.language.nodes import LINE_BREAK, YamlList, YamlMapping, YamlNode, YamlScalar, compose
from replay.scenario.problems import fold, nearest
from replay.scenario.textfile import TextFile

_DOCUMENT_START = re.compile(r"---(\s|$)")
_COMMENT_START = re.compile(r"(?<!\S)#")
_SHAPE = "a Maestro flow has a header with `appId:`, then a line `---`, then a list of commands"


class NotAFlow(BadFile):
    """YAML that has nothing of an Android flow, such as test data or a flow for the web."""


class NeedsPython(Exception):
    """No step has this meaning. The text says what is in the way."""

    def __init__(self, reason: str, *, cause: str = "") -> None:
        super().__init__(reason)
        self.cause = cause or reason
        """The same for all of its kind, so that a summary can count them."""


class Options:
    """The keys of a mapping. It remembers which were asked for, so that none is dropped unseen."""

    def __init__(self, node: YamlNode, owner: str, main: str | None = None) -> None:
        """`main` is the key that a bare value stands for."""
        self.node = node
        self._owner = owner
        self._asked: set[str] = set()
        self._pairs: dict[str, tuple[YamlNode, YamlNode]] = {}
        if isinstance(node, YamlMapping):
            for key, value in node.pairs:
                if key.text in self._pairs:
                    raise key.error(f"the key {quoted(key.text)} is given twice")
                self._pairs[key.text] = key, value
        elif not node.blank:
            if main is None:
                raise node.error(f"`{owner}` takes a mapping")
            self._pairs[main] = node, node

    def get(self, key: str) -> YamlNode | None:
        self._asked.add(key)
        return self._pairs[key][1] if key in self._pairs and not self._pairs[key][1].blank else None

    def require(self, key: str) -> YamlNode:
        if (node := self.get(key)) is None:
            raise self.node.error(f"`{self._owner}` needs `{key}`")
        return node

    def text(self, key: str) -> str | None:
        node = self.get(key)
        return None if node is None else scalar_text(node, key, "text")

    def required_text(self, key: str) -> str:
        return scalar_text(self.require(key), key, "text")

    def flag(self, key: str) -> bool | None:
        node = self.get(key)
        if isinstance(node, YamlScalar) and "${" in node.text:
            raise NeedsPython(f"`{key}` is computed")
        return None if node is None else bool(BoolCodec().decode(node, key))

    def items(self, key: str) -> list[YamlNode]:
        node = self.get(key)
        return [] if node is None else node.items if isinstance(node, YamlList) else [node]

    def texts(self, key: str) -> list[str]:
        return [scalar_text(item, key, "text") for item in self.items(key)]

    def mapping(self, key: str) -> dict[str, YamlScalar]:
        node = self.get(key)
        found = {}
        for name, (_, value) in Options(node, key)._pairs.items() if node else ():
            if not isinstance(value, YamlScalar):
                raise value.error(f"`{name}` takes text")
            found[name] = value
        return found

    def unasked(self) -> list[str]:
        return [key for key in self._pairs if key not in self._asked]

    def finish(self) -> None:
        """Raise if a key was never asked for.

        One that is close to a known key is reported as a typing mistake. Any other may belong to a later Maestro, and
        raises NeedsPython.
        """
        for key in self.unasked():
            if close := nearest(key, self._asked - self._pairs.keys()):
                raise self._pairs[key][0].error(f"`{self._owner}` has no key {quoted(key)}; did you mean `{close}`?")
            raise NeedsPython(f"the key `{key}` has no counterpart")


@dataclass(frozen=True)
class Command:
    name: str
    value: YamlNode
    node: YamlNode

    @classmethod
    def of(cls, node: YamlNode) -> "Command":
        nothing = YamlScalar(node.path, node.start, node.end, "")
        if isinstance(node, YamlScalar) and not node.blank:
            return cls(node.text.replace("hide keyboard", "hideKeyboard"), nothing, node)
        if not isinstance(node, YamlMapping) or not node.pairs:
            raise node.error("a command is a name and its options, such as `- tapOn: Save`")
        (name, value), *others = node.pairs
        if others:
            raise others[0][0].error(f"indent `{others[0][0].text}` under `{name.text}`, or start it with `- `")
        if name.text == "action":
            return cls(scalar_text(value, "action", "a command's name"), nothing, node)
        return cls(name.text, value, node)


@dataclass(frozen=True)
class Flow:
    path: Path
    header: YamlMapping
    commands: YamlList
    lines: list[str]

    @classmethod
    def read(cls, path: Path) -> "Flow":
        lines = LINE_BREAK.split(TextFile.read(path, limits.SCENARIO_BYTES).text)
        match _documents(lines, path):
            case [YamlMapping() as header, YamlList(items=[_, *_]) as commands]:
                keys = {key.text for key, _ in header.pairs}
                if "appId" in keys:
                    return cls(path, header, commands, lines)
                if "url" in keys:
                    raise NotAFlow("is a flow for the web", header.place)
                raise header.error("the header has no `appId`")
            case [YamlMapping() as only] if not any(fold(key.text) == "appid" for key, _ in only.pairs):
                raise NotAFlow(f"is not a flow; {_SHAPE}", Place(path))
            case [YamlMapping()] | [YamlMapping(), YamlList()]:
                raise BadFile(f"has no commands; {_SHAPE}", Place(path))
            case []:
                raise BadFile(f"is empty; {_SHAPE}", Place(path))
            case documents:
                raise documents[-1 if isinstance(documents[0], YamlMapping) else 0].error(_SHAPE)

    def comments(self) -> list[tuple[int, str]]:
        """The flow's comments, each with its line from 1. A `#` inside a quoted or block text starts none."""
        texts: dict[int, list[YamlScalar]] = {}
        for node in (*walk(self.header), *walk(self.commands)):
            if isinstance(node, YamlScalar):
                for row in range(node.start[0], node.end[0] + 1):
                    texts.setdefault(row, []).append(node)
        found = []
        for row, line in enumerate(self.lines):
            for mark in _COMMENT_START.finditer(line):
                if not any(text.start <= (row, mark.start()) < text.end for text in texts.get(row, ())):
                    found.append((row + 1, line[mark.start() :].rstrip()))
                    break
        return found

    def excerpt(self, node: YamlNode) -> list[str]:
        lines = self.lines[node.start[0] : last_line(node)]
        indent = len(lines[0]) - len(lines[0].lstrip())
        return [line.removeprefix(" " * indent).rstrip() for line in lines]


def last_line(node: YamlNode) -> int:
    """The node's last line, counted from 1. YAML ends a block of text at the start of the line after it."""
    return max(node.end[0] + bool(node.end[1]), node.start[0] + 1)


def walk(node: YamlNode) -> Iterator[YamlNode]:
    yield node
    if isinstance(node, YamlList):
        for item in node.items:
            yield from walk(item)
    elif isinstance(node, YamlMapping):
        for key, value in node.pairs:
            yield key
            yield from walk(value)


def _documents(lines: list[str], path: Path) -> list[YamlNode]:
    starts = [row for row, line in enumerate(lines) if _DOCUMENT_START.match(line)]
    if len(starts) > limits.YAML_DEPTH:
        raise BadFile(_SHAPE, Place(path, starts[2] + 1))
    spans = zip([0, *starts], [*starts, len(lines)], strict=True)
    # Empty lines in place of the earlier documents keep the positions true.
    documents = (compose("\n" * start + "\n".join(lines[start:end]), path) for start, end in spans)
    return [document for document in documents if not document.blank]

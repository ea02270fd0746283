"""YAML as a tree of texts with their positions. No scalar is interpreted here, and no object is built."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import yaml

from replay.base import limits
from replay.base.errors import BadFile, Place

Position = tuple[int, int]
"""Line and column, from 0."""

LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NOWHERE = (-1, -1)
_HINTS = (
    (re.compile(r"^[ -]*\t"), "this line is indented with a tab; YAML needs spaces"),
    (re.compile("^[ -]*\u00a0"), "this line is indented with no-break spaces; YAML needs plain ones"),
    (re.compile(":\u00a0"), "a no-break space follows the colon; YAML needs a plain one"),
    (re.compile(r"^(<{7}|={7}|>{7})"), "this is a merge conflict that has not been resolved"),
    (re.compile(r"""(?<!\$)[{\[][^"']*\$\{"""), 'inside { } or [ ], text with a variable needs quotes: "${name}"'),
    (re.compile(r'"[^"]*\\[^"\\nt]'), "a backslash inside double quotes starts an escape; use 'single quotes'"),
    (re.compile(r"""^[ -]*\w+: +[^"'{\[]*:( |$)"""), "text that holds a colon needs quotes"),
    (re.compile(r"[:-] +[@`%]"), "text that starts with @, ` or % needs quotes"),
)


@dataclass(slots=True, eq=False)
class YamlNode:
    path: Path
    start: Position
    end: Position
    alias: bool = field(default=False, kw_only=True)
    """It is written as `*name`, so what it holds stands elsewhere in the file."""
    revision: str = field(default="", kw_only=True)

    @property
    def place(self) -> Place:
        return Place(self.path, self.start[0] + 1, self.start[1] + 1, self.revision)

    @property
    def blank(self) -> bool:
        """Whether nothing at all was written, as after `key:`."""
        return isinstance(self, YamlScalar) and not self.text and not self.quoted

    def error(self, problem: str) -> BadFile:
        return BadFile(problem, self.place)


@dataclass(slots=True, eq=False)
class YamlScalar(YamlNode):
    text: str
    quoted: bool = False


@dataclass(slots=True, eq=False)
class YamlList(YamlNode):
    flow: bool = False
    items: list[YamlNode] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class YamlMapping(YamlNode):
    flow: bool = False
    pairs: list[tuple[YamlScalar, YamlNode]] = field(default_factory=list)


def compose(text: str, path: Path) -> YamlNode:
    """The nodes of a YAML text. It uses only PyYAML's parser, since its composer recurses without a limit."""
    if found := _FORBIDDEN.search(text):
        before = LINE_BREAK.split(text[: found.start()])
        place = Place(path, len(before), len(before[-1]) + 1)
        raise BadFile(f"holds the control character U+{ord(found.group()):04X}; is this a text file?", place)
    composer = _Composer(text, path)
    try:
        return composer.document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, path) from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadFile(f"is not valid YAML: {error}", Place(path)) from None


def revision_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def from_value(value: object, path: Path, find: Callable[[str], Position] | None = None, depth: int = 0) -> YamlNode:
    """The nodes for a Python, JSON or TOML value. `find` tells where a key is written."""
    if depth > limits.YAML_DEPTH:
        raise BadFile(f"is nested deeper than the limit of {limits.YAML_DEPTH}", Place(path))
    if isinstance(value, Mapping):
        mapping = YamlMapping(path, _NOWHERE, _NOWHERE)
        for name, item in value.items():
            at = find(str(name)) if find else _NOWHERE
            child = from_value(item, path, find, depth + 1)
            for node in (child, *(child.items if isinstance(child, YamlList) else ())):
                node.start = at
            mapping.pairs.append((YamlScalar(path, at, at, str(name), quoted=True), child))
        return mapping
    if isinstance(value, list | tuple):
        return YamlList(path, _NOWHERE, _NOWHERE, items=[from_value(item, path, find, depth + 1) for item in value])
    if isinstance(value, re.Pattern):
        return from_value({"regex": value.pattern}, path)
    if value is None:
        return YamlScalar(path, _NOWHERE, _NOWHERE, "")
    if isinstance(value, int | float):
        return YamlScalar(path, _NOWHERE, _NOWHERE, str(value).lower())
    return YamlScalar(path, _NOWHERE, _NOWHERE, value.as_posix() if isinstance(value, PurePath) else str(value), True)


class _Composer:
    def __init__(self, text: str, path: Path) -> None:
        self._next: Callable[[], yaml.Event] = LOADER(text).get_event
        self._path = path
        self._revision = revision_of(text)
        self._anchors: dict[str, tuple[YamlNode, int, int]] = {}
        """Each anchored node, with its size and height."""
        self._count = 0
        self._deepest = 0

    def document(self) -> YamlNode:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return YamlScalar(self._path, (0, 0), (0, 0), "")
        root = self._node(self._next(), 1)
        self._next()
        while isinstance(event := self._next(), yaml.DocumentStartEvent):
            if not self._node(self._next(), 1).blank:
                raise self._error(
                    event, "a second YAML document starts here; keep to one, with the steps under `steps:`"
                )
            self._next()
        return root

    def _node(self, event: yaml.Event, depth: int) -> YamlNode:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, f"*{event.anchor} refers to no anchor; text that starts with * needs quotes")
            node, size, height = self._anchors[event.anchor]
            self._admit(event, size, depth + height)
            return replace(node, start=_position(event.start_mark), end=_position(event.end_mark), alias=True)
        if getattr(event, "tag", None):
            raise self._error(event, "YAML tags are not read; text that starts with ! needs quotes")
        count, deepest = self._count, self._deepest
        self._deepest = 0
        self._admit(event, 1, depth)
        node = self._content(event, depth)
        node.revision = self._revision
        if event.anchor:
            self._anchors[event.anchor] = node, self._count - count, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return node

    def _content(self, event: yaml.Event, depth: int) -> YamlNode:
        start = _position(event.start_mark)
        if isinstance(event, yaml.ScalarEvent):
            return YamlScalar(self._path, start, _position(event.end_mark), event.value, bool(event.style))
        assert isinstance(event, yaml.CollectionStartEvent)
        children = []
        while not isinstance(inner := self._next(), yaml.CollectionEndEvent):
            children.append(self._node(inner, depth + 1))
        flow = bool(event.flow_style)
        # The parser ends a block at the next token, past any comments, which are not the block's to edit.
        end = _position(inner.end_mark) if flow else max(start, *(child.end for child in children))
        if isinstance(event, yaml.SequenceStartEvent):
            return YamlList(self._path, start, end, flow, children)
        return YamlMapping(self._path, start, end, flow, _pair_up(children))

    def _admit(self, event: yaml.Event, size: int, depth: int) -> None:
        self._count += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.YAML_DEPTH:
            raise self._error(event, f"is nested deeper than the limit of {limits.YAML_DEPTH}")
        if self._count > limits.YAML_NODES:
            raise self._error(event, f"has more than the limit of {limits.YAML_NODES:,} values, counting aliases")

    def _error(self, event: yaml.Event, problem: str) -> BadFile:
        line, column = _position(event.start_mark)
        return BadFile(problem, Place(self._path, line + 1, column + 1))


def _position(mark: "yaml.Mark | yaml._yaml.Mark | None") -> Position:
    return (mark.line, mark.column) if mark else _NOWHERE


def _pair_up(children: list[YamlNode]) -> list[tuple[YamlScalar, YamlNode]]:
    pairs, merged = [], []
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, YamlScalar):
            raise key.error("a key must be text; a variable is written ${name}")
        if key.text != "<<" or key.quoted:
            pairs.append((key, value))
            continue
        for source in value.items if isinstance(value, YamlList) else [value]:
            if not isinstance(source, YamlMapping):
                raise key.error("`<<` merges only mappings")
            merged += source.pairs
    taken = {key.text for key, _ in pairs} if merged else set()
    for key, value in merged:
        if key.text not in taken:
            taken.add(key.text)
            pairs.append((key, value))
    return pairs


def _syntax_error(error: yaml.MarkedYAMLError, text: str, path: Path) -> BadFile:
    lines = LINE_BREAK.split(text)
    positions = [_position(mark) for mark in (error.problem_mark, error.context_mark) if mark]
    # A key that was not recognised as one is noticed only on the line after it.
    earlier = [(line - 1, 0) for line, _ in positions[:1] if line and "\u00a0" in lines[line - 1]]
    for line, column in positions + earlier:
        for pattern, hint in _HINTS:
            if line < len(lines) and pattern.search(lines[line][:1000]):
                return BadFile(hint, Place(path, line + 1, column + 1))
    line, column = positions[0] if positions else _NOWHERE
    context = f" ({error.context} from line {positions[-1][0] + 1})" if error.context and positions else ""
    problem = f"is not valid YAML: {error.problem}{context}; check the indentation, quotes and brackets"
    return BadFile(problem, Place(path, line + 1, column + 1))

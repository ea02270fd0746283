"""How each type of field is read from YAML, written back, and described to editors and people."""

import json
import math
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from replay.base.errors import BadFile
from replay.base.text import quoted
from replay.base.yaml_text import Block, Value, Word
from replay.evidence.selectors.target import Regex
from replay.scenario.language.nodes import YamlList, YamlMapping, YamlNode, YamlScalar
from replay.scenario.maestro_patterns import id_from, label_from, require_small
from replay.scenario.problems import Problems, fold, suggestion
from replay.scenario.values import Between, Code, MaestroText, Pending, Shape
from replay.scenario.variables import references, substitute

Schema = dict[str, Any]

# An editor reads an unquoted 007 or true as a number or a boolean, where we keep the text.
ANY_SCALAR: Schema = {"type": ["string", "number", "boolean"]}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_JSON_CONSTANT = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?")
_SCRIPT_FILE = re.compile(r"[^\n=();]+\.m?js")
_SHELL_OPERATOR = re.compile(r"[|&;<>`]|\$\(")
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""")
_LONGEST_REGEX = 2000


class Codec(ABC):
    label: str
    """The type's name on the reference page."""

    @abstractmethod
    def decode(self, node: YamlNode, key: str) -> Any:
        """The value, or a BadFile that speaks of `key`."""

    @abstractmethod
    def schema(self) -> Schema: ...

    def encode(self, value: Any) -> Value:
        plain: Value = value
        return plain


def scalar_text(node: YamlNode, key: str, wanted: str) -> str:
    if not isinstance(node, YamlScalar):
        found = "a list" if isinstance(node, YamlList) else "a mapping"
        hint = "; text that starts with [ or { needs quotes" if getattr(node, "flow", False) else ""
        raise node.error(f"`{key}` takes {wanted}, not {found}{hint}")
    if node.blank:
        raise node.error(f"`{key}` has no value; it takes {wanted} (text that starts with # needs quotes)")
    return node.text


def distinct_pairs(node: YamlMapping, problems: Problems) -> Iterator[tuple[YamlScalar, YamlNode]]:
    seen: dict[str, YamlScalar] = {}
    for key, value in node.pairs:
        first = seen.setdefault(fold(key.text), key)
        if first is key:
            yield key, value
        else:
            where = f" (first on line {first.place.line})" if first.place.line else ""
            problems.add(key.error(f"the key {quoted(key.text)} is given twice{where}"))


def unknown_key(key: YamlScalar, value: YamlNode, parent: YamlMapping, owner: str, valid: Collection[str]) -> BadFile:
    hint = "text that holds a comma needs quotes" if parent.flow and value.blank else suggestion(key.text, valid)
    name, colon, rest = key.text.partition(":")
    if colon and fold(name) in map(fold, valid):
        hint = f"YAML needs a space after the colon: `{name}: {rest}`"
    return key.error(f"{owner} has no key {quoted(key.text)}; {hint}")


def only_pair(node: YamlMapping, key: str, valid: Collection[str]) -> tuple[str, YamlNode]:
    """The key and value of a mapping such as `{regex: ...}`."""
    for name, value in node.pairs:
        if fold(name.text) not in valid:
            raise unknown_key(name, value, node, f"`{key}`", valid)
    if len(node.pairs) != 1:
        raise node.error(f"`{key}` takes text, or exactly one of: {', '.join(valid)}")
    return fold(node.pairs[0][0].text), node.pairs[0][1]


def closed_object(properties: Schema, required: Iterable[str] = ()) -> Schema:
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**schema, "required": names} if (names := list(required)) else schema


class VerbatimCodec(Codec):
    label = "text"

    def decode(self, node: YamlNode, key: str) -> Any:
        return scalar_text(node, key, "text")

    def schema(self) -> Schema:
        return ANY_SCALAR


class StringCodec(VerbatimCodec):
    """Text that may hold variables."""

    def decode(self, node: YamlNode, key: str) -> Any:
        text = scalar_text(node, key, "text")
        try:
            references(text)
        except BadFile as error:
            raise node.error(error.problem) from None
        return text


class CellCodec(StringCodec):
    """The value of a variable, which may be left empty."""

    def decode(self, node: YamlNode, key: str) -> Any:
        return "" if node.blank else super().decode(node, key)


class ShapeCodec(StringCodec):
    def __init__(self, shape: Shape) -> None:
        self.label = shape.label
        self._shape = shape

    def decode(self, node: YamlNode, key: str) -> Any:
        wanted = f"a {self.label} such as {self._shape.example}"
        text = scalar_text(node, key, wanted)
        if self._shape.variables and "${" in text:
            return super().decode(node, key)
        if not re.fullmatch(self._shape.pattern, text):
            raise node.error(f"`{key}` takes {wanted}, not {quoted(text)}")
        return text

    def schema(self) -> Schema:
        return {**ANY_SCALAR, "pattern": f"^({self._shape.pattern})$" + (r"|\$\{" if self._shape.variables else "")}


class PathCodec(StringCodec):
    label = "path"

    def decode(self, node: YamlNode, key: str) -> Any:
        text = super().decode(node, key)
        if not text or "\0" in text:
            raise node.error(f"`{key}` takes a path, not {quoted(text)}")
        return Path(text.replace("\\", "/"))

    def encode(self, value: Any) -> Value:
        return Path(value).as_posix()


class RegexCodec(StringCodec):
    label = "regular expression"

    def decode(self, node: YamlNode, key: str) -> Any:
        import regex

        pattern = super().decode(node, key)
        if len(pattern) > _LONGEST_REGEX:
            raise node.error(f"the regular expression is longer than the limit of {_LONGEST_REGEX:,} characters")
        sample = substitute(pattern, lambda _: "x")
        try:
            require_small(sample)
            regex.compile(sample)
        except BadFile as error:
            raise node.error(error.problem) from None
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise node.error(f"{quoted(pattern)} is not a regular expression: {error}") from None
        return pattern


class TextCodec(StringCodec):
    """A literal, `{regex: ...}` or `{maestro: ...}`."""

    label = "text or `{regex: ...}`"

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlMapping):
            name, pattern = only_pair(node, key, ["regex", "maestro"])
            if name == "maestro":
                return MaestroText.of(super().decode(pattern, name), id_from if key == "id" else label_from)
            return Regex(RegexCodec().decode(pattern, name))
        return super().decode(node, key)

    def encode(self, value: Any) -> Value:
        if isinstance(value, MaestroText):
            return {"maestro": str(value)}
        return {"regex": value.pattern} if isinstance(value, Regex) else str(value)

    def schema(self) -> Schema:
        return {"anyOf": [ANY_SCALAR, *(closed_object({name: ANY_SCALAR}, [name]) for name in ("regex", "maestro"))]}


class CodeCodec(VerbatimCodec):
    label = "JavaScript"

    def decode(self, node: YamlNode, key: str) -> Any:
        code = scalar_text(node, key, self.label)
        if code.lstrip().startswith("${"):
            raise node.error(f"`{key}` takes JavaScript with no ${{ }} around it; it reads variables by their names")
        return Code(code)

    def encode(self, value: Any) -> Value:
        return str(value)


class SourceCodec(CodeCodec):
    label = "JavaScript, or the path of a `.js` file"

    def decode(self, node: YamlNode, key: str) -> Any:
        is_file = _SCRIPT_FILE.fullmatch(scalar_text(node, key, self.label))
        return PathCodec().decode(node, key) if is_file else super().decode(node, key)

    def encode(self, value: Any) -> Value:
        if isinstance(value, Path):
            return value.as_posix()
        return f"{value};" if _SCRIPT_FILE.fullmatch(value) else str(value)


class WordsCodec(StringCodec):
    """A command's words. A text is split before its variables are filled in, so a value is always one argument."""

    label = "command, or a list of its words"

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlList):
            words = [StringCodec().decode(item, key) for item in node.items]
        elif _SHELL_OPERATOR.search(_QUOTED.sub("", line := super().decode(node, key))):
            raise node.error(f"`{key}` runs one command, with no pipe or redirection; for those, use sh -c '...'")
        else:
            try:
                words = shlex.split(line)
            except ValueError as error:
                raise node.error(f"`{key}` cannot be split into words: {str(error).lower()}") from None
        if not words or len(words[0].split()) != 1:
            raise node.error(f"`{key}` takes a program and then each of its arguments, as in [pm, list, packages]")
        return tuple(words)

    def encode(self, value: Any) -> Value:
        return list(value)

    def schema(self) -> Schema:
        return {"anyOf": [ANY_SCALAR, {"type": "array", "items": ANY_SCALAR}]}


class JsonCodec(Codec):
    label = "any YAML"

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlList):
            return tuple(self.decode(item, key) for item in node.items)
        if isinstance(node, YamlMapping):
            members = {name.text: self.decode(value, name.text) for name, value in node.pairs}
            if len(members) < len(node.pairs):
                raise node.error(f"a key of `{key}` is given twice")
            return members
        text = StringCodec().decode(node, key)
        return json.loads(text) if _JSON_CONSTANT.fullmatch(text) and not getattr(node, "quoted", False) else text

    def encode(self, value: Any) -> Value:
        if isinstance(value, Mapping):
            return {name: self.encode(item) for name, item in value.items()}
        return list(map(self.encode, value)) if isinstance(value, tuple) else Word("null") if value is None else value

    def schema(self) -> Schema:
        return {}


class PendingCodec(StringCodec):
    """Another codec's value, or a text with variables that it reads once they are filled in."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self.label = f"{codec.label}, or a variable"

    def decode(self, node: YamlNode, key: str) -> Any:
        if not (isinstance(node, YamlScalar) and "${" in node.text):
            return self._codec.decode(node, key)
        return Pending.of(
            super().decode(node, key),
            lambda text: self._codec.decode(YamlScalar(node.path, node.start, node.end, text, quoted=True), key),
        )

    def encode(self, value: Any) -> Value:
        return str(value) if isinstance(value, Pending) else self._codec.encode(value)

    def schema(self) -> Schema:
        return {"anyOf": [self._codec.schema(), {"type": "string", "pattern": r"\$\{"}]}


class ChoiceCodec(Codec):
    def __init__(self, choices: Iterable[str]) -> None:
        self._choices = {fold(choice): choice for choice in choices}
        self.label = ", ".join(f"`{choice}`" for choice in self._choices.values())

    def decode(self, node: YamlNode, key: str) -> Any:
        text = scalar_text(node, key, f"one of {self.label}")
        if fold(text) not in self._choices:
            raise node.error(f"`{key}` cannot be {quoted(text)}; {suggestion(text, self._choices.values())}")
        return self._choices[fold(text)]

    def schema(self) -> Schema:
        # A validator that reads YAML 1.1 sees `on` and `off` as true and false.
        return {"enum": [*self._choices.values(), *(_TRUTHS[word] for word in ("on", "off") if word in self._choices)]}


class BoolCodec(Codec):
    def __init__(self, yes: str = "true", no: str = "false") -> None:
        self._words = {True: yes, False: no}
        self.label = f"`{yes}` or `{no}`"

    def decode(self, node: YamlNode, key: str) -> Any:
        text = scalar_text(node, key, self.label)
        if text.lower() not in _TRUTHS:
            raise node.error(f"`{key}` takes {self.label}, not {quoted(text)}")
        return _TRUTHS[text.lower()]

    def encode(self, value: Any) -> Value:
        return Word(self._words[bool(value)])

    def schema(self) -> Schema:
        return {"enum": [True, False, "on", "off", "yes", "no"]}


class NumberCodec(Codec):
    def __init__(self, kind: type[int] | type[float], between: Between | None = None) -> None:
        self._kind = kind
        self._between = between
        self.label = "whole number" if kind is int else "number"
        if between:
            unit = f" of {between.unit}" if between.unit else ""
            self.label += f"{unit} from {between.low:,} to {between.high:,}"

    def decode(self, node: YamlNode, key: str) -> Any:
        text = scalar_text(node, key, f"a {self.label}")
        if (_INTEGER if self._kind is int else _DECIMAL).fullmatch(text):
            number = self._kind(text)
            if self._between.low <= number <= self._between.high if self._between else math.isfinite(number):
                return number
        hint = "; this key takes no variable" if "${" in text else ""
        raise node.error(f"`{key}` takes a {self.label}, not {quoted(text)}{hint}")

    def schema(self) -> Schema:
        bounds = {"minimum": self._between.low, "maximum": self._between.high} if self._between else {}
        return {"type": "integer" if self._kind is int else "number", **bounds}


class ArgumentCodec(StringCodec):
    """An intent extra. Its type is spelled out: `007` must stay text, and an app reads only the type it expects."""

    label = "text or typed value"

    def __init__(self) -> None:
        self._typed = {"int": NumberCodec(int), "float": NumberCodec(float), "bool": BoolCodec()}

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlMapping):
            kind, value = only_pair(node, key, self._typed)
            return self._typed[kind].decode(value, key)
        return super().decode(node, key)

    def encode(self, value: Any) -> Value:
        return value if isinstance(value, str) else {type(value).__name__: value}

    def schema(self) -> Schema:
        typed = [closed_object({kind: codec.schema()}, [kind]) for kind, codec in self._typed.items()]
        return {"anyOf": [ANY_SCALAR, *typed]}


class PointCodec(Codec):
    label = "`[across, down]`, each from 0 to 1"

    def __init__(self, fraction: Codec) -> None:
        self._fraction = fraction

    def decode(self, node: YamlNode, key: str) -> Any:
        if not isinstance(node, YamlList) or len(node.items) != 2:
            raise node.error(f"`{key}` takes two fractions, such as [0.5, 0.25]")
        return tuple(self._fraction.decode(item, key) for item in node.items)

    def encode(self, value: Any) -> Value:
        return list(map(self._fraction.encode, value))

    def schema(self) -> Schema:
        return {"type": "array", "items": self._fraction.schema(), "minItems": 2, "maxItems": 2}


class ListCodec(Codec):
    """A list. Unless it is written as a block, a lone item may stand without brackets."""

    def __init__(self, item: Codec, *, block: bool = False) -> None:
        self._item = item
        self._block = block
        self.label = f"list of {item.label}s" if block else f"{item.label}, or a list of them"

    def decode(self, node: YamlNode, key: str) -> Any:
        if node.blank:
            return ()
        if self._block and not isinstance(node, YamlList):
            raise node.error(f"`{key}` takes a list; start each item with `- `")
        problems, values = Problems(), []
        for item in node.items if isinstance(node, YamlList) else [node]:
            with problems:
                values.append(self._item.decode(item, key))
        problems.raise_any()
        return tuple(values)

    def encode(self, value: Any) -> Value:
        items = [self._item.encode(item) for item in value]
        if self._block:
            return Block(items)
        return items[0] if len(items) == 1 and not isinstance(self._item, ShapeCodec) else items

    def schema(self) -> Schema:
        many = {"type": "array", "items": self._item.schema()}
        return many if self._block else {"anyOf": [self._item.schema(), many]}


class MapCodec(Codec):
    def __init__(self, name: Codec, value: Codec) -> None:
        self._name = name
        self._value = value
        self.label = f"mapping of names to {value.label}"

    def decode(self, node: YamlNode, key: str) -> Any:
        if node.blank:
            return {}
        if not isinstance(node, YamlMapping):
            raise node.error(f"`{key}` takes a mapping, such as {{name: value}}")
        problems, values = Problems(), {}
        for name, value in distinct_pairs(node, problems):
            with problems:
                if node.flow and value.blank:
                    raise name.error(f"{quoted(name.text)} has no value; text that holds a comma needs quotes")
                values[self._name.decode(name, key)] = self._value.decode(value, name.text)
        problems.raise_any()
        return values

    def encode(self, value: Any) -> Value:
        mapping: Mapping[str, object] = value
        return {name: self._value.encode(item) for name, item in mapping.items()}

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self._value.schema()}

"""Dataclasses as YAML mappings, with one codec for each field, chosen by its type."""

from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from replay.base.text import quoted
from replay.base.traits import Configuration
from replay.base.yaml_text import Value, Word
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Regex, Target
from replay.scenario import values
from replay.scenario.language import codecs
from replay.scenario.language.codecs import Codec, Schema
from replay.scenario.language.nodes import YamlMapping, YamlNode, YamlScalar
from replay.scenario.language.rules import BORROWED_TYPES, problem_with
from replay.scenario.problems import Problems, fold
from replay.scenario.steps import Bounds, Condition, DeviceFilter, Override, Popup, Step

DEFINITIONS: Mapping[type, str] = {
    Step: "step",
    Target: "selector",
    Effect: "expectation",
    Condition: "condition",
    Bounds: "range",
    DeviceFilter: "device filter",
    Override: "override",
    Popup: "pop-up",
    Configuration: "configuration",
}
"""The types that have a section of their own in the schema and on the reference page."""


def anchor(kind: type) -> str:
    return DEFINITIONS[kind].replace(" ", "-")


def definition(kind: type) -> Schema:
    return {"$ref": f"#/definitions/{anchor(kind)}"}


@dataclass(frozen=True)
class KeySpec:
    """One field of a dataclass."""

    name: str
    codec: Codec
    default: Any

    @property
    def required(self) -> bool:
        return self.default is MISSING


@cache
def specs_of(kind: type) -> Mapping[str, KeySpec]:
    """The fields that are written in a file. The others (a place, a recording) take no part in comparisons."""
    hints = get_type_hints(kind, include_extras=True) | BORROWED_TYPES.get(kind, {})
    written = (field for field in fields(kind) if field.compare)
    return {field.name: KeySpec(field.name, codec_for(hints[field.name]), _default(field)) for field in written}


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


class Keys:
    """The keys that one kind of mapping may have."""

    def __init__(self, owner: str, specs: Mapping[str, KeySpec]) -> None:
        self.owner = owner
        self.specs = specs
        self._by_fold = {fold(key): key for key in specs}

    def spelling(self, written: str) -> str | None:
        return written if written in self.specs else self._by_fold.get(fold(written))

    def decode(self, node: YamlMapping, problems: Problems) -> dict[str, Any]:
        """Values by field name. What cannot be read is noted in `problems`."""
        found = {}
        for written, value in codecs.distinct_pairs(node, problems):
            with problems:
                key = self.spelling(written.text)
                if key is None:
                    raise codecs.unknown_key(written, value, node, self.owner, self.specs)
                found[self.specs[key].name] = self.specs[key].codec.decode(value, key)
        return found

    def require(self, found: Mapping[str, Any], node: YamlNode) -> None:
        for key, spec in self.specs.items():
            if spec.required and spec.name not in found:
                raise node.error(f"{self.owner} needs `{key}`")

    def encode(self, record: object) -> dict[str, Value]:
        held = ((key, spec, getattr(record, spec.name)) for key, spec in self.specs.items())
        return {key: spec.codec.encode(value) for key, spec, value in held if value != spec.default}


def checked(record: Any, node: YamlNode) -> Any:
    if problem := problem_with(record):
        raise node.error(problem)
    return record


class RecordCodec(Codec):
    def __init__(self, kind: type) -> None:
        self.kind = kind
        self.label = DEFINITIONS.get(kind, "table")

    @cached_property
    def keys(self) -> Keys:
        name = DEFINITIONS.get(self.kind, f"{self.kind.__name__.lower()} table")
        return Keys(f"{'an' if name[0] in 'aeiou' else 'a'} {name}", specs_of(self.kind))

    def decode(self, node: YamlNode, key: str) -> Any:
        if not isinstance(node, YamlMapping):
            raise node.error(f"`{key}` takes {self.keys.owner}, with keys from: {', '.join(self.keys.specs)}")
        problems = Problems()
        found = self.keys.decode(node, problems)
        problems.raise_any()
        self.keys.require(found, node)
        return checked(self.kind(**found), node)

    def encode(self, value: Any) -> Value:
        return self.keys.encode(value)

    def schema(self) -> Schema:
        return definition(self.kind)


class TargetCodec(RecordCodec):
    """A bare text, or `{regex: ...}`, is short for `{text: ...}`."""

    def decode(self, node: YamlNode, key: str) -> Any:
        if not isinstance(node, YamlMapping):
            codecs.scalar_text(node, key, "a text or a selector such as {id: save}")
        elif [fold(name.text) for name, _ in node.pairs] != ["regex"]:
            return super().decode(node, key)
        return checked(Target(text=codecs.TextCodec().decode(node, key)), node)

    def encode(self, value: Any) -> Value:
        written = self.keys.encode(value)
        return written["text"] if list(written) == ["text"] and isinstance(written["text"], str) else written


class EffectCodec(RecordCodec):
    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlScalar) and not node.blank:
            if fold(node.text) != "nothing":
                raise node.error(
                    f"`{key}` takes `nothing` or a mapping; did you mean {{appears: {quoted(node.text)}}}?"
                )
            return Effect()
        return super().decode(node, key)

    def encode(self, value: Any) -> Value:
        return self.keys.encode(value) or Word("nothing")


def codec_for(hint: Any) -> Codec:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        if isinstance(arguments[-1], values.OrVariable):
            kind, *markers = arguments[:-1]
            return codecs.PendingCodec(_marked_codec(kind, *markers) if markers else codec_for(kind))
        return _marked_codec(*arguments)
    if origin in (Union, UnionType):
        options = [option for option in arguments if option is not NoneType]
        if len(options) == 1:
            return codec_for(options[0])
        return codecs.TextCodec() if Regex in options else codecs.ArgumentCodec()
    if origin is Literal:
        return codecs.ChoiceCodec(arguments)
    if origin is tuple:
        if arguments[1] is not Ellipsis:
            return codecs.PointCodec(codec_for(values.Share if arguments[0] is float else arguments[0]))
        return codecs.ListCodec(codec_for(arguments[0]), block=arguments[0] in (Step, Override, Popup))
    if origin is Mapping:
        name, value = arguments
        return codecs.MapCodec(codec_for(name), codecs.CellCodec() if value is str else codec_for(value))
    return _class_codec(hint)


@cache
def _class_codec(kind: type) -> Codec:
    # Steps hold steps, so their codec and this table need each other.
    from replay.scenario.language.step_codec import OverrideCodec, StepCodec

    simple: dict[type, Codec] = {
        str: codecs.StringCodec(),
        bool: codecs.BoolCodec(),
        int: codecs.NumberCodec(int),
        float: codecs.NumberCodec(float),
        Path: codecs.PathCodec(),
        values.Code: codecs.CodeCodec(),
        Target: TargetCodec(Target),
        Effect: EffectCodec(Effect),
        Step: StepCodec(),
        Override: OverrideCodec(),
    }
    return simple.get(kind) or RecordCodec(kind)


def _marked_codec(kind: Any, marker: object) -> Codec:
    match marker:
        case values.Between():
            return codecs.NumberCodec(kind, marker)
        case values.OneOf():
            return codecs.ChoiceCodec(marker.choices)
        case values.Shape():
            return codecs.ShapeCodec(marker)
        case values.OnOff():
            return codecs.BoolCodec("on", "off")
        case values.RegexSource():
            return codecs.RegexCodec()
        case values.Verbatim():
            return codecs.VerbatimCodec()
        case values.CodeOrFile():
            return codecs.SourceCodec()
        case values.CommandLine():
            return codecs.WordsCodec()
        case values.AnyJson():
            return codecs.JsonCodec()
    raise TypeError(f"{marker!r} is not a marker from replay.scenario.values")

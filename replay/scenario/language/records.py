"""Dataclasses and steps as YAML mappings, with one codec for each field, chosen by its type.

A step has one key that names its kind and holds its main field, with the other fields beside it. Steps hold steps, so
their codec and `codec_for` call each other.
"""

from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from replay.base.text import quoted
from replay.base.traits import Configuration
from replay.base.yaml_text import Block, Value, Word
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Regex, Target
from replay.scenario import values
from replay.scenario.language import codecs
from replay.scenario.language.codecs import Codec, Schema
from replay.scenario.language.nodes import YamlList, YamlMapping, YamlNode, YamlScalar
from replay.scenario.language.rules import BORROWED_TYPES, problem_with
from replay.scenario.problems import Problems, fold, nearest, suggestion
from replay.scenario.steps import STEP_KINDS, ActionStep, Bounds, Condition, DeviceFilter, Override, Popup, Step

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
# The keys that every step may have, in the order in which they are written after its own.
COMMON_KEYS = ("name", "when", "optional", "timeout", "risky", "expect", "review", "snapshot", "overrides")
_KINDS = {fold(key): kind for key, kind in STEP_KINDS.items()}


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


class _NoValue(Codec):
    label = "no value"

    def decode(self, node: YamlNode, key: str) -> Any:
        raise node.error(f"`{key}` takes no value")

    def schema(self) -> Schema:
        return {"type": "null"}


class _Undecoded(_NoValue):
    """Keeps the node as it is. Overrides are read once the step that they change is known."""

    def decode(self, node: YamlNode, key: str) -> Any:
        return node


def keys_of(kind: type[Step]) -> Keys:
    return _keys_of(kind.key)


@cache
def _keys_of(key: str) -> Keys:
    specs = specs_of(cast(type, STEP_KINDS[key]))
    inherited = {field.name for field in fields(ActionStep)}
    main, *others = [spec for name, spec in specs.items() if name not in inherited] or [KeySpec("", _NoValue(), None)]
    common = [specs[name] for name in COMMON_KEYS if name in specs]
    return Keys(f"`{key}`", {key: main} | {spec.name: spec for spec in (*others, *common)})


@cache
def _reading_keys(key: str, in_override: bool) -> Keys:
    specs = {name: spec for name, spec in _keys_of(key).specs.items() if name != "overrides"}
    if in_override:
        specs["device"] = KeySpec("device", codec_for(DeviceFilter), None)
        specs["variables"] = KeySpec("variables", specs_of(Condition)["variables"].codec, None)
        specs["without"] = KeySpec("without", _Undecoded(), None)
    else:
        specs["overrides"] = KeySpec("overrides", _Undecoded(), None)
    return Keys(f"`{key}`", specs)


def step_keys(step: Step) -> dict[str, Value]:
    """The step as a mapping, its kind first."""
    written: dict[str, Value] = {step.key: None}
    for key, spec in keys_of(type(step)).specs.items():
        value = getattr(step, spec.name, None)
        if key == "overrides" and value:
            written[key] = Block(override_keys(step, override) for override in step.overrides)
        elif value is not None and (key == step.key or value != spec.default):
            written[key] = spec.codec.encode(value)
    return written


def override_keys(base: Step, override: Override) -> dict[str, Value]:
    """The override as a mapping of what differs from its step."""
    own, inherited = step_keys(replace(override.step, overrides=())), step_keys(replace(base, overrides=()))
    passed_on = _passed_on(type(base), type(override.step))
    inherited = {key: value for key, value in inherited.items() if key in passed_on}
    specs = {key: spec for key, spec in specs_of(Override).items() if key != "step"}
    written = {
        key: spec.codec.encode(held) for key, spec in specs.items() if (held := vars(override)[key]) != spec.default
    }
    written |= {key: value for key, value in own.items() if key not in inherited or repr(inherited[key]) != repr(value)}
    if dropped := [key for key in inherited if key not in own]:
        written["without"] = list(dropped)
    return written


def _passed_on(base: type[Step], kind: type[Step]) -> set[str]:
    """The keys that an override inherits. One of another kind keeps only those that steps have in common."""
    keys = set(keys_of(kind).specs) - {"overrides"}
    return keys if kind is base else keys & set(keys_of(base).specs) & set(COMMON_KEYS)


class StepCodec(Codec):
    label = "step"

    def decode(self, node: YamlNode, key: str) -> Any:
        pairs = _as_pairs(node)
        kind = _kind_in(pairs)
        if kind is None:
            raise _no_kind(pairs)
        found = _decode_keys(kind, pairs, in_override=False)
        listed = found.pop("overrides", None)
        step = _build(kind, found, pairs)
        if listed is None:
            return step
        overrides = codecs.ListCodec(OverrideCodec(step), block=True).decode(listed, "overrides")
        return checked(replace(step, overrides=overrides), pairs)

    def encode(self, value: Any) -> Value:
        written = step_keys(value)
        return Word(value.key) if written == {value.key: None} else written

    def schema(self) -> Schema:
        return definition(Step)


class OverrideCodec(Codec):
    label = "override"

    def __init__(self, base: Step | None = None) -> None:
        self._base = base

    def decode(self, node: YamlNode, key: str) -> Any:
        assert self._base is not None
        if not isinstance(node, YamlMapping):
            raise node.error("an override is a mapping with `device` and the keys that differ")
        kind = _kind_in(node) or type(self._base)
        found = _decode_keys(kind, node, in_override=True)
        filters = {name: held for name in ("device", "variables") if (held := found.pop(name, None))}
        if not filters:
            raise node.error("an override needs `device` or `variables`, such as `device: {form: tablet}`")
        specs = keys_of(kind).specs
        kept = _passed_on(type(self._base), kind)
        if any(fold(name.text) == fold(kind.key) for name, _ in node.pairs):
            kept -= {kind.key}
        if without := found.pop("without", None):
            kept -= set(codecs.ListCodec(codecs.ChoiceCodec(specs)).decode(without, "without"))
        inherited = {specs[key].name: getattr(self._base, specs[key].name) for key in kept if specs[key].name}
        return Override(**filters, step=_build(kind, inherited | found, node))

    def schema(self) -> Schema:
        return definition(Override)


def _as_pairs(node: YamlNode) -> YamlMapping:
    if isinstance(node, YamlMapping) and node.pairs:
        return node
    if isinstance(node, YamlList | YamlMapping) or node.blank:
        raise node.error("a step is a key and its value, such as `- tap: Save`")
    assert isinstance(node, YamlScalar)
    first = node.text.replace(":", " ").split(" ")[0]
    if fold(first) in _KINDS and fold(node.text) not in _KINDS and first != node.text:
        raise node.error(f"put a colon and a space after `{first}`")
    return YamlMapping(node.path, node.start, node.end, pairs=[(node, YamlScalar(node.path, node.start, node.end, ""))])


def _kind_in(node: YamlMapping) -> type[Step] | None:
    named = [key for key, _ in node.pairs if fold(key.text) in _KINDS]
    for other in named[1:]:
        if fold(other.text) != fold(named[0].text):
            raise other.error(f"`{named[0].text}` and `{other.text}` are two steps; start each with its own `- `")
    return _KINDS[fold(named[0].text)] if named else None


def _no_kind(node: YamlMapping) -> Exception:
    fields_of_steps = {fold(key) for kind in STEP_KINDS.values() for key in keys_of(kind).specs}
    strangers = [key for key, _ in node.pairs if fold(key.text) not in fields_of_steps]
    if not strangers:
        first = node.pairs[0][0]
        return first.error(f"`{first.text}` is not a step; if it belongs to the step above, remove its `- `")
    key = next((key for key in strangers if nearest(key.text, STEP_KINDS)), strangers[0])
    return key.error(f"there is no step {quoted(key.text)}; {suggestion(key.text, STEP_KINDS)}")


def _decode_keys(kind: type[Step], node: YamlMapping, *, in_override: bool) -> dict[str, Any]:
    keys = _reading_keys(kind.key, in_override)
    pairs = node.pairs
    if not keys.specs[kind.key].required:
        pairs = [(key, value) for key, value in pairs if not (value.blank and fold(key.text) == fold(kind.key))]
    problems = Problems()
    found = keys.decode(YamlMapping(node.path, node.start, node.end, node.flow, pairs), problems)
    problems.raise_any()
    return found


def _build(kind: type[Step], found: Mapping[str, Any], node: YamlNode) -> Any:
    keys_of(kind).require(found, node)
    return checked(kind(**found, place=node.place), node)

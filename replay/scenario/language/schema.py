"""The JSON Schema of a scenario file, with its help texts, from the definitions that the reader uses."""

import ast
import inspect
import json
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from replay.base.traits import Configuration
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.scenario.language.codecs import ChoiceCodec, ListCodec, Schema, TextCodec, closed_object
from replay.scenario.language.records import COMMON_KEYS, DEFINITIONS, KeySpec, anchor, definition, keys_of, specs_of
from replay.scenario.language.scenario_codec import scenario_keys
from replay.scenario.model import FORMAT, Scenario
from replay.scenario.steps import STEP_KINDS, ActionStep, DeviceFilter, Override, Step

# The docstrings of these classes speak to programmers, so their help is written here.
_SUMMARIES: Mapping[type, str] = {
    Target: "A control, by keys that must all hold. A bare text is short for `{text: ...}`.",
    Effect: "Everything named must come about after the action. `nothing` leaves the step unchecked.",
    Configuration: "Settings of the device to run under. One that is left out stays as the device has it.",
    Override: "Other values for a step: `device` or `variables`, and any of the step's keys that differ.",
}
_FIELDS: Mapping[type, Mapping[str, str]] = {
    Target: {
        "id": "The resource id or test tag, without its package.",
        "text": "The whole text.",
        "desc": "The content description.",
        "hint": "A field's hint.",
        "css": "A CSS selector, for an element in the page of a debuggable WebView.",
        "role": "The kind of widget, whichever class draws it.",
        "row": "A text in the same row or card.",
        "within": "A control that holds this one.",
        "containing": "A control that this one holds.",
        "containing_all": "Several controls that this one holds.",
        "label": "The text, the description or the hint, in any letter case.",
        "below": "A control that this one is below.",
        "above": "A control that this one is above.",
        "left_of": "A control that this one is to the left of.",
        "right_of": "A control that this one is to the right of.",
        "index": "Which of several matches, in reading order from 0. Negative counts from the end.",
        "image": "A picture of the control, relative to this file.",
        "ocr": "Text that only the pixels show.",
        "point": "A spot in the control that the other keys pick, or else on the screen.",
        "drawn": "The recorder's name for a spot that only its snapshot identifies.",
    },
    Effect: {
        "appears": "What shows afterwards and did not before. With `checked` or `text`, that is a change of state.",
        "vanishes": "What showed before and no longer does.",
        "app": "The package that comes to the foreground.",
        "toast": "The text of a toast.",
        "pixels": "The picture changes around the touch, as it did in the snapshot.",
        "varies": "What differs from run to run, and is not compared with the snapshot. A text may hold masks.",
    },
    Configuration: {
        "font_scale": "1 is the usual size.",
        "dark": "Whether dark mode is on.",
        "rotation": "From the device's natural orientation.",
        "density": "In dots per inch.",
        "language": "The app's own language. Before Android 13, the test is skipped.",
    },
    Override: {
        "device": "The devices that it is for.",
        "variables": "The values of variables that it is for.",
        "without": "Keys of the step to drop.",
    },
    Scenario: {"format": "The version of this file's format. Without it, 1."},
}


def summary(kind: type) -> str:
    return _SUMMARIES.get(kind) or (inspect.getdoc(kind) or "").split("\n")[0]


def field_help(kind: type, name: str) -> str:
    if name in _FIELDS.get(kind, {}):
        return _FIELDS[kind][name]
    return next((texts[name] for base in kind.__mro__[:-1] if name in (texts := _docstrings(base))), "")


@cache
def _docstrings(kind: type) -> Mapping[str, str]:
    """The docstring of each field. Python drops these, so they are read from the source."""
    definition = ast.parse(inspect.getsource(kind)).body[0]
    assert isinstance(definition, ast.ClassDef)
    texts = {}
    for statement, following in pairwise(definition.body):
        match statement, following:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                texts[name] = " ".join(text.split())
    return texts


def schema_text() -> str:
    top = closed_object(_properties(Scenario, scenario_keys().specs), ["steps"])
    definitions = {anchor(kind): _definition(kind) for kind in DEFINITIONS}
    common = _properties(ActionStep, specs_of(ActionStep))
    definitions |= {f"key-{key}": common[key] for key in COMMON_KEYS}
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"android-replay scenario, format {FORMAT}",
    }
    return json.dumps(heading | top | {"definitions": definitions}, indent=1) + "\n"


def _definition(kind: type) -> Schema:
    if kind is Step:
        bare = [key for key, step in STEP_KINDS.items() if not any(s.required for s in keys_of(step).specs.values())]
        return {"anyOf": [{"enum": bare}, *map(_step, STEP_KINDS.values())]}
    if kind is Override:
        return _override()
    specs = specs_of(kind)
    record = {**closed_object(_properties(kind, specs), _required(specs)), "minProperties": 1}
    if kind is Target:
        return {"description": summary(kind), "anyOf": [*TextCodec().schema()["anyOf"], record]}
    if kind is Effect:
        return {"description": summary(kind), "anyOf": [{"const": "nothing"}, record]}
    return {"description": summary(kind), **record}


def _step(kind: type[Step]) -> Schema:
    specs = keys_of(kind).specs
    return {"title": kind.key, **closed_object(_step_properties(kind), dict.fromkeys([kind.key, *_required(specs)]))}


def _step_properties(kind: type[Step]) -> Schema:
    specs = keys_of(kind).specs
    properties = _properties(kind, specs)
    main = specs[kind.key]
    forms = [main.codec.schema(), *([] if main.required or not main.name else [{"type": "null"}])]
    properties[kind.key] = {"description": f"{summary(kind)} {field_help(kind, main.name)}".strip(), "anyOf": forms}
    return properties | {key: {"$ref": f"#/definitions/key-{key}"} for key in COMMON_KEYS if key in specs}


def _override() -> Schema:
    """An override's schema. It allows any step's keys, since a schema cannot see the step around it."""
    forms: dict[str, list[Schema]] = {}
    for kind in STEP_KINDS.values():
        for key, form in _step_properties(kind).items():
            if key != "overrides" and form not in forms.setdefault(key, []):
                forms[key].append(form)
    own = {"device": definition(DeviceFilter), "without": ListCodec(ChoiceCodec(forms)).schema()}
    own["variables"] = specs_of(Override)["variables"].codec.schema()
    properties = {key: _described(form, field_help(Override, key)) for key, form in own.items()}
    properties |= {key: options[0] if len(options) == 1 else {"anyOf": options} for key, options in forms.items()}
    filtered = {"if": {"required": ["variables"]}, "else": {"required": ["device"]}}
    return {"description": summary(Override), **closed_object(properties, []), **filtered}


def _properties(kind: type, specs: Mapping[str, KeySpec]) -> Schema:
    properties = {}
    for key, spec in specs.items():
        has_default = isinstance(spec.default, str | int | float)
        default = {"default": spec.default} if has_default else {}
        properties[key] = _described(spec.codec.schema(), field_help(kind, spec.name)) | default
    return properties


def _described(schema: Schema, description: str) -> Schema:
    if not description:
        return schema
    # Draft 7 ignores whatever stands beside a reference.
    return {"description": description, **({"allOf": [schema]} if "$ref" in schema else schema)}


def _required(specs: Mapping[str, KeySpec]) -> list[str]:
    return [key for key, spec in specs.items() if spec.required]

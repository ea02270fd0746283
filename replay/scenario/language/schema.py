"""The JSON Schema of a scenario file, from the definitions that the reader uses."""

import json
from collections.abc import Mapping

from replay.evidence.effects.effect import Effect
from replay.evidence.target import Target
from replay.scenario.language.codecs import ChoiceCodec, ListCodec, Schema, TextCodec, closed_object
from replay.scenario.language.help import field_help, summary
from replay.scenario.language.records import DEFINITIONS, Slot, anchor, definition, slots_of
from replay.scenario.language.scenario_codec import scenario_keys
from replay.scenario.language.step_codec import COMMON_KEYS, keys_of
from replay.scenario.model import FORMAT, Scenario
from replay.scenario.steps import STEP_KINDS, ActionStep, DeviceFilter, Override, Step


def schema_text() -> str:
    top = closed_object(_properties(Scenario, scenario_keys().slots), ["steps"])
    definitions = {anchor(kind): _definition(kind) for kind in DEFINITIONS}
    common = _properties(ActionStep, slots_of(ActionStep))
    definitions |= {f"key-{key}": common[key] for key in COMMON_KEYS}
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"android-replay scenario, format {FORMAT}",
    }
    return json.dumps(heading | top | {"definitions": definitions}, indent=1) + "\n"


def _definition(kind: type) -> Schema:
    if kind is Step:
        bare = [key for key, step in STEP_KINDS.items() if not any(s.required for s in keys_of(step).slots.values())]
        return {"anyOf": [{"enum": bare}, *map(_step, STEP_KINDS.values())]}
    if kind is Override:
        return _override()
    slots = slots_of(kind)
    record = {**closed_object(_properties(kind, slots), _required(slots)), "minProperties": 1}
    if kind is Target:
        return {"description": summary(kind), "anyOf": [*TextCodec().schema()["anyOf"], record]}
    if kind is Effect:
        return {"description": summary(kind), "anyOf": [{"const": "nothing"}, record]}
    return {"description": summary(kind), **record}


def _step(kind: type[Step]) -> Schema:
    slots = keys_of(kind).slots
    return {"title": kind.key, **closed_object(_step_properties(kind), dict.fromkeys([kind.key, *_required(slots)]))}


def _step_properties(kind: type[Step]) -> Schema:
    slots = keys_of(kind).slots
    properties = _properties(kind, slots)
    main = slots[kind.key]
    forms = [main.codec.schema(), *([] if main.required or not main.name else [{"type": "null"}])]
    properties[kind.key] = {"description": f"{summary(kind)} {field_help(kind, main.name)}".strip(), "anyOf": forms}
    return properties | {key: {"$ref": f"#/definitions/key-{key}"} for key in COMMON_KEYS if key in slots}


def _override() -> Schema:
    """Which keys fit depends on the step around it, which a schema cannot see, so any step's keys pass."""
    forms: dict[str, list[Schema]] = {}
    for kind in STEP_KINDS.values():
        for key, form in _step_properties(kind).items():
            if key != "overrides" and form not in forms.setdefault(key, []):
                forms[key].append(form)
    own = {"device": definition(DeviceFilter), "without": ListCodec(ChoiceCodec(forms)).schema()}
    properties = {key: _described(form, field_help(Override, key)) for key, form in own.items()}
    properties |= {key: options[0] if len(options) == 1 else {"anyOf": options} for key, options in forms.items()}
    return {"description": summary(Override), **closed_object(properties, ["device"])}


def _properties(kind: type, slots: Mapping[str, Slot]) -> Schema:
    properties = {}
    for key, slot in slots.items():
        has_default = isinstance(slot.default, str | int | float)
        default = {"default": slot.default} if has_default else {}
        properties[key] = _described(slot.codec.schema(), field_help(kind, slot.name)) | default
    return properties


def _described(schema: Schema, description: str) -> Schema:
    if not description:
        return schema
    # Draft 7 ignores whatever stands beside a reference.
    return {"description": description, **({"allOf": [schema]} if "$ref" in schema else schema)}


def _required(slots: Mapping[str, Slot]) -> list[str]:
    return [key for key, slot in slots.items() if slot.required]

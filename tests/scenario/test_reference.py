"""The schema and the reference page come from the steps' one definition."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from replay import Android
from replay.scenario import steps
from replay.scenario.language.reference import generated_files
from replay.scenario.load import load_scenario, published_schema

SUITE = sorted((Path(__file__).parents[2] / "scenarios").rglob("*.yaml"))
KINDS = {
    kind.key
    for kind in vars(steps).values()
    if isinstance(kind, type) and issubclass(kind, steps.Step) and vars(kind).get("key")
}


def test_the_generated_files_are_current():
    for path, text in generated_files().items():
        assert path.read_text(encoding="utf-8") == text, "run `python -m replay.scenario.language.reference`"


def test_the_schema_accepts_the_shops_suite_and_refuses_a_typing_error():
    validator = jsonschema.Draft7Validator(json.loads(published_schema()))
    for path in SUITE:
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    with pytest.raises(jsonschema.ValidationError):
        validator.validate({"steps": [{"tap": {"txet": "OK"}}]})


def test_the_shops_suite_uses_every_step_and_python_offers_each():
    assert {step.key for path in SUITE for step in steps.walk(load_scenario(path).all_steps)} == KINDS
    python_has_its_own = {"run", "group", "repeat", "retry", "assign", "increase", "assert_true", "call"}
    assert {key for key in KINDS if not hasattr(Android, key)} == python_has_its_own

"""The reference page, from the definitions that the reader uses.

`python -m replay.scenario.language.reference`, run in the repository, writes it and the JSON Schema afresh.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from replay.base.files import write_whole
from replay.base.yaml_text import inline
from replay.scenario.language.records import COMMON_KEYS, DEFINITIONS, KeySpec, anchor, codec_for, keys_of, specs_of
from replay.scenario.language.scenario_codec import scenario_keys
from replay.scenario.language.schema import field_help, schema_text, summary
from replay.scenario.model import Scenario
from replay.scenario.steps import STEP_KINDS, ActionStep, Assertion, Override, Step

_HEAD = """\
<!-- Generated from replay/scenario/steps by `python -m replay.scenario.language.reference`. -->
# Step reference

Every key of a scenario file. [Writing scenarios](scenarios.md) shows them in use.
"""


def generated_files() -> Mapping[Path, str]:
    """The text of each generated file, by its path in the repository."""
    return {Path("docs/steps.md"): reference_text(), Path("replay/scenario/schema.json"): schema_text()}


def reference_text() -> str:
    kinds = STEP_KINDS.values()
    actions = [kind for kind in kinds if issubclass(kind, ActionStep)]
    assertions = [kind for kind in kinds if issubclass(kind, Assertion)]
    others = [kind for kind in kinds if kind not in actions and kind not in assertions]
    groups: Mapping[str, Iterable[type[Step]]] = {"Actions": actions, "Assertions": assertions, "Other steps": others}
    index = [f"- {title}: " + ", ".join(f"[{k.key}](#{k.key})" for k in group) for title, group in groups.items()]
    of_actions = {key: spec for key, spec in specs_of(ActionStep).items() if key not in specs_of(Step)}
    blocks = [_HEAD.strip(), "\n".join(index), "## The file", _table(Scenario, scenario_keys().specs)]
    blocks += ["## Keys of every step", _table(Step, specs_of(Step))]
    blocks += ["An action can have these too:", _table(ActionStep, of_actions)]
    for title, group in groups.items():
        blocks.append(f"## {title}")
        for kind in group:
            own = {key: spec for key, spec in keys_of(kind).specs.items() if key not in COMMON_KEYS and spec.name}
            blocks += [f"### {kind.key}", summary(kind), _table(kind, own)]
    for kind, name in DEFINITIONS.items():
        if kind is not Step:
            blocks += [f"## {name.capitalize()}", summary(kind), _table(kind, _slots(kind))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _slots(kind: type) -> Mapping[str, KeySpec]:
    if kind is not Override:
        return specs_of(kind)
    filters = {key: spec for key, spec in specs_of(Override).items() if key != "step"}
    return {**filters, "without": KeySpec("without", codec_for(tuple[str, ...]), None)}


def _table(kind: type, specs: Mapping[str, KeySpec]) -> str:
    rows = [
        f"| `{key}` | {_value(spec)} | {_default(spec)} | {field_help(kind, spec.name)} |"
        for key, spec in specs.items()
    ]
    return "\n".join(["| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows]) if rows else ""


def _value(spec: KeySpec) -> str:
    label = spec.codec.label
    linked = next((kind for kind, name in DEFINITIONS.items() if kind is not Step and name in label), None)
    return label.replace(DEFINITIONS[linked], f"[{DEFINITIONS[linked]}](#{anchor(linked)})") if linked else label


def _default(spec: KeySpec) -> str:
    if spec.required:
        return "required"
    return f"`{inline(spec.codec.encode(spec.default))}`" if isinstance(spec.default, str | int | float) else ""


if __name__ == "__main__":
    for path, text in generated_files().items():
        write_whole(path, text.encode())

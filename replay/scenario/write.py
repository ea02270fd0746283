"""Writing steps and scenarios as YAML that reads back to the same values."""

from replay.base.files import write_whole
from replay.base.yaml_text import inline, item_lines, mapping_lines
from replay.evidence.selectors.target import Target
from replay.scenario.language.records import codec_for
from replay.scenario.language.scenario_codec import encode_scenario
from replay.scenario.model import Scenario
from replay.scenario.steps import Condition, Step


def dump_target(target: Target) -> str:
    """The target on one line, as it would stand after `tap:`."""
    return inline(codec_for(Target).encode(target))


def dump_condition(condition: Condition) -> str:
    return inline(codec_for(Condition).encode(condition))


def dump_step(step: Step) -> str:
    """The step as an item of a YAML list, with no indentation."""
    return _text(item_lines(codec_for(Step).encode(step), 0))


def dump_scenario(scenario: Scenario) -> str:
    return _text(mapping_lines(encode_scenario(scenario), 0))


def save_scenario(scenario: Scenario) -> None:
    """Replace the whole file. To keep a file's comments and layout, use `edit`."""
    write_whole(scenario.path, dump_scenario(scenario).encode())


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)

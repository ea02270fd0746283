"""A converted scenario as text, with the flow's comments and the import's notes beside their steps."""

from collections.abc import Iterable
from dataclasses import replace

from replay.base.text import printable
from replay.base.yaml_text import Block as Lines
from replay.base.yaml_text import item_lines, mapping_lines, pair_lines
from replay.importer.flow import Converted
from replay.importer.source import last_line
from replay.scenario.language.records import codec_for, step_keys
from replay.scenario.language.scenario_codec import encode_scenario
from replay.scenario.model import Scenario
from replay.scenario.steps import Block, Step

_SECTIONS = ("setup", "steps", "teardown")
_HOOKS = {"onFlowStart": "setup", "onFlowComplete": "teardown"}


def scenario_text(scenario: Scenario, converted: Converted, origin: str) -> str:
    comments = _comments_by_section(converted)
    bare = replace(scenario, setup=(), steps=(), teardown=())
    header = {key: value for key, value in encode_scenario(bare).items() if key not in _SECTIONS}
    lines = [f"# Imported from {printable(' '.join(origin.splitlines()))}", *comments[""].rest(0)]
    lines += mapping_lines(header, 0)
    for section in _SECTIONS:
        steps = getattr(scenario, section)
        lines += [f"{section}:"] if steps or section == "steps" else []
        lines += [*_step_lines(steps, 2, comments[section], converted), *comments[section].rest(2)]
    return "".join(f"{line}\n" for line in lines)


class _Comments:
    """A flow's comments, handed out in the order of their lines."""

    def __init__(self) -> None:
        self.waiting: list[tuple[int, str]] = []

    def up_to(self, line: float, indent: int) -> list[str]:
        due = [text for at, text in self.waiting if at <= line]
        del self.waiting[: len(due)]
        return [" " * indent + printable(text) for text in due]

    def rest(self, indent: int) -> list[str]:
        return self.up_to(float("inf"), indent)


def _comments_by_section(converted: Converted) -> dict[str, _Comments]:
    flow, findings = converted.flow, converted.findings
    quoted = {line + offset for line, text in findings.left_out for offset in range(len(text))}
    found = [(line, f"# import: {' '.join(note.splitlines())}") for line, note in findings.notes]
    found += [(line, f"#   {text}".rstrip()) for line, lines in findings.left_out for text in lines]
    found += [(line, text) for line, text in flow.comments() if line not in quoted]
    spans = {
        _HOOKS[key.text]: (key.place.line, last_line(value)) for key, value in flow.header.pairs if key.text in _HOOKS
    }
    spans["steps"] = last_line(flow.header) + 1, len(flow.lines)
    sections = {name: _Comments() for name in ("", *_SECTIONS)}
    for line, text in sorted(found, key=lambda comment: comment[0]):
        section = next((name for name, (first, last) in spans.items() if first <= line <= last), "")
        sections[section].waiting.append((line, text))
    return sections


def _step_lines(steps: Iterable[Step], indent: int, comments: _Comments, converted: Converted) -> list[str]:
    lines = []
    for step in steps:
        line = step.place.line if step.place else 0
        if not isinstance(step, Block):
            inner = (first for first in converted.findings.last_lines if first > line)
            end = min(converted.findings.last_lines.get(line, 0), next(inner, len(converted.flow.lines) + 1) - 1)
            lines += [*comments.up_to(max(line, end), indent), *item_lines(codec_for(Step).encode(step), indent)]
            continue
        lines += comments.up_to(line, indent)
        keys = step_keys(replace(step, steps=()))
        holder = step.key if isinstance(keys[step.key], Lines) else "steps"
        keys.pop(holder, None)
        # What governs the steps comes before them, since they may fill pages.
        block = [*mapping_lines(keys, indent + 2), *pair_lines(holder, None, indent + 2)]
        block[0] = f"{' ' * indent}- {block[0].lstrip()}"
        lines += [*block, *_step_lines(step.steps, indent + 4, comments, converted)]
    return lines

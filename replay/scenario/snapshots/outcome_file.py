"""A step's outcome as YAML. The file lies beside the step's snapshot, and people read and edit it."""

from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

from replay.base import limits
from replay.base.files import write_whole
from replay.base.text import one_line
from replay.base.yaml_text import Value, inline, item_lines, pair_lines
from replay.evidence.effects.outcome import Line, Outcome
from replay.scenario.language import codecs
from replay.scenario.language.nodes import YamlMapping, YamlNode, compose
from replay.scenario.language.records import Keys, KeySpec, RecordCodec, specs_of
from replay.scenario.problems import Problems
from replay.scenario.textfile import TextFile


class _LineCodec(RecordCodec):
    """A bare text is short for `{text: ...}`."""

    keys = Keys("a line", specs_of(Line))

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlMapping) and [value.blank for _, value in node.pairs] == [True]:
            raise node.error("this line needs a text; put quotes around one that starts with `{` or ends with `:`")
        line = super().decode(node, key) if isinstance(node, YamlMapping) else Line(text=_TEXT.decode(node, key))
        if not line.text.strip():
            raise node.error("this line is empty; give it a text, or delete it")
        return replace(line, place=node.place)

    def encode(self, value: Any) -> Value:
        written = self.keys.encode(value)
        return written["text"] if len(written) == 1 else written


_TEXT = codecs.StringCodec()
_LINE = _LineCodec(Line)
_OTHER_KEYS = ("lists", "any", "inputs", "opens")
_KEYS = Keys(
    "an outcome",
    {
        name: spec if name in _OTHER_KEYS else KeySpec(name, codecs.ListCodec(_LINE), ())
        for name, spec in specs_of(Outcome).items()
    },
)


def read_outcome(path: Path) -> Outcome:
    return _parse_outcome(TextFile.read(path, limits.SCENARIO_BYTES).text, path)


# A step's file is read to verify it, and again to use it.
@lru_cache(maxsize=256)
def _parse_outcome(text: str, path: Path) -> Outcome:
    if not _content_lines(text):
        return Outcome()
    node = compose(text, path)
    if not isinstance(node, YamlMapping):
        raise node.error(f"an outcome is a mapping, with keys from: {', '.join(_KEYS.specs)}")
    problems = Problems()
    found = _KEYS.decode(node, problems)
    problems.raise_any()
    return Outcome(**found)


def outcome_text(outcome: Outcome, title: str) -> str:
    """The outcome as YAML, with one line for each text, so that a diff shows the old one above the new."""
    return "".join(f"{line}\n" for line in (f"# {one_line(title)}".rstrip(), *_lines(outcome)))


def rewrite_outcome(path: Path, outcome: Outcome) -> None:
    """Replace the file's outcome. The comments at the top stay, as does each above or beside a line that stays."""
    file = TextFile.read(path, limits.SCENARIO_BYTES)
    old = file.unix_text.splitlines()
    heading = list(takewhile(lambda line: not _content_lines(line), old))
    commented: dict[str, list[str]] = {}
    above: list[str] = []
    for line in old[len(heading) :]:
        if not _content_lines(line):
            above.append(line)
            continue
        starts = (line[:at].strip() for at in range(len(line) + 1) if line[at : at + 2] in (" #", ""))
        commented |= {start: [*above, line] for start in starts}
        above = []

    def with_comments(line: str) -> list[str]:
        *comments, own = commented.pop(line.strip(), [line])
        return [*comments, line + own.strip().removeprefix(line.strip())]

    lines = [*heading, *(part for line in _lines(outcome) for part in with_comments(line)), *above]
    write_whole(path, file.encode("".join(line + file.line_end for line in lines)))


def dump_line(line: Line) -> str:
    return inline(_LINE.encode(line))


def parse_line(text: str) -> Line:
    return replace(cast(Line, _LINE.decode(compose(text, Path()), "line")), place=None)


def _lines(outcome: Outcome) -> list[str]:
    lines = []
    for key, value in _KEYS.encode(outcome).items():
        if key == "opens":
            lines += pair_lines(key, value, 0)
        else:
            items = value if isinstance(value, list) else [value]
            lines += [f"{key}:", *(line for item in items for line in item_lines(item, 2, spread=False))]
    return lines


def _content_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]

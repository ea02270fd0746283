"""Valid YAML that does not say what its writer most likely meant, and scripts that cannot be parsed."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from replay.base import limits
from replay.base.errors import Place
from replay.base.text import quoted
from replay.scenario.language.nodes import LINE_BREAK, LOADER
from replay.scenario.textfile import TextFile

_CUT_OFF = re.compile(r"[ \t]+#[^\s#].*")
_ESCAPED_CONTROL = re.compile(r"(?<!\\)(?:\\\\)*(\\[0abefvNLP_])")


def yaml_traps(path: Path) -> Iterator[tuple[Place, str]]:
    """A warning for each text that YAML reads otherwise than it was most likely meant. The file must load."""
    text = TextFile.read(path, limits.SCENARIO_BYTES).text
    lines, events = LINE_BREAK.split(text), list(yaml.parse(text, LOADER))
    aliased = {event.anchor for event in events if isinstance(event, yaml.AliasEvent)}
    for event in events:
        if not (isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark):
            continue
        start, end = event.start_mark, event.end_mark
        place = Place(path, start.line + 1, start.column + 1)
        if not event.style and event.value and (cut := _CUT_OFF.match(lines[end.line], end.column)):
            whole = quoted(event.value + cut[0].rstrip())
            yield place, f"` #` starts a comment, so this text is only {quoted(event.value)}; write {whole} in quotes"
        if event.anchor and event.anchor not in aliased:
            yield place, f"`&{event.anchor}` is read as an anchor, not as text; text that starts with & needs quotes"
        if event.style == '"':
            written = lines[start.line][start.column : end.column if end.line == start.line else None]
            if escape := _ESCAPED_CONTROL.search(written):
                yield place, f"in double quotes, {escape[1]} is a control character; use 'single quotes'"


def syntax_errors(source: str | Path, place: Place) -> Iterator[tuple[Place, str]]:
    """The syntax errors of a script's code or file. The engine parses it; a `throw` keeps it from running."""
    import quickjs

    code = TextFile.read(source, limits.SCENARIO_BYTES).unix_text if isinstance(source, Path) else source
    try:
        quickjs.Context().eval(f"throw 0;{code}".replace("\0", " "))
    except quickjs.JSException as error:
        if found := re.match(r"(SyntaxError: .*)\s+at .*?<input>:(\d+)", str(error)):
            yield Place(source, int(found[2])) if isinstance(source, Path) else place, found[1]

"""Adding a selector to the privacy settings in pyproject.toml, with the rest of the file left as it is."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

from replay.base.errors import BadFile, Place
from replay.base.files import write_whole
from replay.evidence.target import Target
from replay.scenario.language.emit import Value
from replay.scenario.language.records import codec_for
from replay.scenario.problems import fold
from replay.scenario.settings import TABLE, Settings, read_toml

PrivacyList = Literal["mask", "secret_fields"]


def declare(settings: Settings, key: PrivacyList, target: Target) -> None:
    """An edit counts only if the new text reads as the old settings with this one selector more."""
    if target in getattr(settings.privacy, key):
        return
    path = settings.root / "pyproject.toml"
    file, document = read_toml(path) if path.exists() else (None, {})
    value = codec_for(Target).encode(target)
    wanted = deepcopy(document)
    table = wanted
    for name in ("tool", TABLE, "privacy"):
        table = table.setdefault(_spelling(name, table), {})
    spelled = _spelling(key, table)
    listed = table.get(spelled, [])
    table[spelled] = [value, *(listed if isinstance(listed, list) else [listed])]
    line_end = file.line_end if file else "\n"
    for text in _edits(file.text if file else "", spelled, _toml(value), line_end):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(text) == wanted:
                write_whole(path.resolve(), file.encode(text) if file else text.encode())
                return
    advice = f"add {_toml(value)} to `{key}` under [tool.{TABLE}.privacy]"
    raise BadFile(f"is laid out in a way that cannot be edited safely; {advice}", Place(path))


def _spelling(name: str, table: dict[str, Any]) -> str:
    return next((key for key in table if fold(key) == fold(name)), name)


def _edits(text: str, key: str, item: str, line_end: str) -> Iterator[str]:
    for opening in re.finditer(rf"""{re.escape(key)}["']?\s*=\s*\[(\s*)""", text):
        separator = "" if text[opening.end() :].startswith("]") else f",{opening[1] or ' '}"
        yield f"{text[: opening.end()]}{item}{separator}{text[opening.end() :]}"
    line = f"{key} = [{item}]{line_end}"
    for header in re.finditer(r"(?im)^\s*\[[^\]\n]*privacy[^\]\n]*\].*\n", text):
        yield f"{text[: header.end()]}{line}{text[header.end() :]}"
    gap = line_end * (1 if text.endswith("\n") else 2) if text else ""
    yield f"{text}{gap}[tool.{TABLE}.privacy]{line_end}{line}"


def _toml(value: Value) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_toml(item)}" for name, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)

"""Changing our table in pyproject.toml. The rest of the file, its comments and its encoding stay."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from replay.base.files import write_whole
from replay.scenario.problems import fold
from replay.scenario.settings import TABLE, read_toml
from replay.scenario.textfile import TextFile


@contextmanager
def editing_settings(path: Path, *below: str) -> Iterator[Any]:
    """Our table, or the one with these names below it. What is missing is made."""
    file = read_toml(path)[0] if path.exists() else TextFile("")
    table: Any = tomlkit.parse(file.unix_text)
    document = table
    for name in ("tool", TABLE, *below):
        if (key := spelled(name, table)) not in table:
            table[key] = tomlkit.inline_table() if isinstance(table, InlineTable) else {}
        table = table[key]
    yield table
    write_whole(path, file.encode(document.as_string().replace("\n", file.line_end)))


def spelled(name: str, keys: Iterable[str]) -> str:
    return next((key for key in keys if fold(key) == fold(name)), name)

"""The top level of a scenario file."""

from functools import cache
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.text import quoted
from replay.base.yaml_text import Value
from replay.scenario.language.codecs import CellCodec, Codec, ListCodec, MapCodec, PathCodec, Schema, scalar_text
from replay.scenario.language.nodes import YamlList, YamlMapping, YamlNode, YamlScalar
from replay.scenario.language.records import Keys, KeySpec, codec_for, specs_of
from replay.scenario.model import FORMAT, Scenario
from replay.scenario.paths import find_moved
from replay.scenario.problems import Problems, fold
from replay.scenario.tables import TOO_MANY_ROWS, read_table
from replay.scenario.values import VariableName
from replay.scenario.variables import Cell

_NO_REASONS = ("", "true", "false", "yes", "no")


class _FormatCodec(Codec):
    label = f"`{FORMAT}`"

    def decode(self, node: YamlNode, key: str) -> Any:
        text = scalar_text(node, key, "a whole number")
        if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
            raise node.error(f"`format` takes a whole number, not {quoted(text)}; this release writes {FORMAT}")
        if int(text) > FORMAT:
            raise node.error(f"format {text} is newer than this release reads ({FORMAT}); upgrade android-replay")
        return int(text)

    def schema(self) -> Schema:
        return {"const": FORMAT}


class _DataCodec(Codec):
    """Rows, or the path of a file that holds them."""

    label = "list of mappings, or the path of a CSV or TSV file"

    def __init__(self) -> None:
        self._rows = ListCodec(MapCodec(codec_for(VariableName), CellCodec()), block=True)

    def decode(self, node: YamlNode, key: str) -> Any:
        if isinstance(node, YamlScalar):
            return PathCodec().decode(node, key)
        if isinstance(node, YamlList) and len(node.items) > limits.TABLE_ROWS:
            raise node.error(f"`data` {TOO_MANY_ROWS}")
        rows = self._rows.decode(node, key)
        assert isinstance(node, YamlList)
        if not rows or not all(rows):
            raise node.error("`data` needs at least one row, and no empty ones")
        return tuple({name: Cell(value) for name, value in row.items()} for row in rows)

    def encode(self, value: Any) -> Value:
        return self._rows.encode(value)

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "string"}, self._rows.schema()]}


@cache
def scenario_keys() -> Keys:
    specs = {"format": KeySpec("format", _FormatCodec(), FORMAT)}
    specs |= {name: spec for name, spec in specs_of(Scenario).items() if name not in ("path", "table")}
    specs["name"] = KeySpec("name", specs["name"].codec, None)
    specs["data"] = KeySpec("data", _DataCodec(), ())
    return Keys("a scenario", specs)


def decode_scenario(root: YamlNode, path: Path) -> Scenario:
    if not isinstance(root, YamlMapping):
        found = "is empty" if root.blank else "is not a scenario"
        raise root.error(f"{found}; a scenario has `format: {FORMAT}`, `app:` and a list under `steps:`")
    # A newer format may have keys that we do not know, and its version is then the only thing worth saying.
    for key, value in root.pairs:
        if fold(key.text) == "format":
            _FormatCodec().decode(value, "format")
    problems = Problems()
    values = scenario_keys().decode(root, problems)
    values.pop("format", None)
    if isinstance(values.get("data"), Path):
        with problems:
            table = find_moved(path.parent, values["data"]) or path.parent / values["data"]
            values |= {"table": values["data"], "data": read_table(table)}
    for key, value in root.pairs:
        if (name := fold(key.text)) in ("skip", "xfail") and fold(values.get(name, "a reason")) in _NO_REASONS:
            problems.add(value.error(f"`{name}` takes the reason, as in `{name}: the search is down`; or delete it"))
    problems.raise_any()
    return Scenario(path=path, name=values.pop("name", path.stem), **values)


def encode_scenario(scenario: Scenario) -> dict[str, Value]:
    written: dict[str, Value] = {"format": FORMAT}
    for key, spec in scenario_keys().specs.items():
        value = getattr(scenario, key, spec.default)
        if key == "data" and scenario.table:
            written[key] = scenario.table.as_posix()
        elif key == "steps" or value != (scenario.path.stem if key == "name" else spec.default):
            written[key] = spec.codec.encode(value)
    return written

"""`replay init`: lay out a repository. Files that exist are kept, or only added to."""

import argparse
import json
import os
from pathlib import Path

from replay.base import limits
from replay.base.files import write_whole
from replay.base.text import printable
from replay.scenario.textfile import TextFile

_CONFTEST = '''\
"""Fixtures for the tests in this repository.

android-replay needs nothing here: its plugin collects the scenario files, and gives Python tests the `android` fixture.
"""
'''
_GIT_ATTRIBUTES = """\
# Review the scenarios; these files are what the recorder saw.
* linguist-generated
*.gz binary
*.webp binary
*.png binary
"""
_NEXT = """
Next:
  replay doctor          check your device
  replay record NAME     record a first scenario
  replay run             replay it (or: pytest {scenarios} --replay-device SERIAL)"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="default: this one")


def main(arguments: argparse.Namespace) -> int:
    from replay.scenario.load import published_schema
    from replay.scenario.settings import load_settings

    root: Path = arguments.folder
    _add_settings(root / "pyproject.toml")
    settings = load_settings(root)
    scenarios, snapshots, results = (
        Path(os.path.relpath(folder, settings.root)).as_posix()
        for folder in (settings.scenarios, settings.snapshots, settings.results)
    )
    schema = f"{scenarios}/schema.json"
    if not _create(root / schema, published_schema()) and _text_of(root / schema) != published_schema():
        _say(f"         it is not this release's; renew it with: replay check --schema > {schema}")
    _create(root / snapshots / ".gitattributes", _GIT_ATTRIBUTES)
    _create(root / "conftest.py", _CONFTEST)
    _ignore(root / ".gitignore", results)
    association = {f"./{schema}": [f"{scenarios}/**/*.yaml", f"{scenarios}/**/*.yml"]}
    editor = root / ".vscode" / "settings.json"
    if not _create(editor, json.dumps({"yaml.schemas": association}, indent=2) + "\n") and schema not in _text_of(
        editor
    ):
        _say(f'         for completion in scenarios, add to it: "yaml.schemas": {json.dumps(association)}')
    _say(_NEXT.format(scenarios=scenarios))
    return 0


def _add_settings(path: Path) -> None:
    from replay.scenario.settings import our_table, read_toml
    from replay.scenario.settings_edit import editing_settings

    existed = path.exists()
    if existed and our_table(read_toml(path)[1]) is not None:
        _say(f"kept     {path}")
        return
    with editing_settings(path) as table:
        table.update(scenarios="scenarios", snapshots="snapshots")
    _say(f"{'added to' if existed else 'created '} {path}")


def _ignore(path: Path, folder: str) -> None:
    if path.exists() and folder not in (line.strip().strip("/") for line in _text_of(path).splitlines()):
        _append(path, f"/{folder}/\n")
    else:
        _create(path, f"/{folder}/\n")


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        _say(f"kept     {path}")
        return False
    write_whole(path, text.encode())
    _say(f"created  {path}")
    return True


def _append(path: Path, text: str) -> None:

    file = TextFile.read(path, limits.SCENARIO_BYTES)
    gap = "" if not file.text else "\n" if file.unix_text.endswith("\n") else "\n\n"
    write_whole(path, file.encode(file.text + (gap + text).replace("\n", file.line_end)))
    _say(f"added to {path}")


def _text_of(path: Path) -> str:

    return TextFile.read(path, limits.SCENARIO_BYTES).unix_text


def _say(line: str) -> None:
    print(printable(line))

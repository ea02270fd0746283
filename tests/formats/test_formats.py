"""Each folder here is a project as a release saved it. Never edit one: add another when a format changes."""

import json
import shutil
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.scenario import manifest

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, manifest.FORMAT + 1))
def saved(request, tmp_path, monkeypatch):
    shutil.copytree(HERE / str(request.param), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_format_opens_whole_and_replays(saved, capsys):
    assert main(["check"]) == 0
    assert "13 recorded targets confirmed: no errors" in capsys.readouterr().out
    assert main(["run", "scenarios/checkout.yaml", "--device", "virtual:phone", "--strict", "--timeout", "30"]) == 0


def test_a_newer_snapshot_a_pointer_and_damage_are_named_as_such(saved, capsys):
    newer, pointer = sorted(saved.glob("snapshots/checkout/set-*.json"))
    newer.write_text(json.dumps(json.loads(newer.read_text()) | {"format": manifest.FORMAT + 1}))
    pointer.write_text("version https://git-lfs.github.com/spec/v1\n")
    typed = json.loads(next(saved.glob("snapshots/checkout/type-*.json")).read_text())
    (pointer.parent / typed["before"]["crops"][0][1]).write_bytes(b"cut")
    assert main(["check", "scenarios/checkout.yaml"]) == 2
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("newer than this release", "Git LFS pointer", "is damaged"))

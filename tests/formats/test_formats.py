"""Each folder here is a project as a release saved it. Never edit one: add another when a format changes."""

import json
import shutil
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.scenario.load import load_scenario
from replay.scenario.snapshots import manifest
from replay.scenario.snapshots.authorship import load_snapshot
from replay.scenario.snapshots.store import SnapshotStore

HERE = Path(__file__).parent


RUN = ["run", "scenarios/checkout.yaml", "--strict", "--timeout", "30", "--device"]


@pytest.fixture
def saved(request, tmp_path, monkeypatch):
    shutil.copytree(HERE / getattr(request, "param", "1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("saved", "targets"), [("1", 13), ("1-c142ce6", 2), ("2", 2)], indirect=["saved"])
def test_every_format_opens_whole_and_replays(saved, targets, capsys):
    assert main(["check"]) == 0
    assert f"{targets} recorded targets confirmed: no errors" in capsys.readouterr().out
    assert main([*RUN, "virtual:phone"]) == 0


@pytest.mark.parametrize("saved", ["1-c142ce6"], indirect=True)
def test_fix_writes_the_outcomes_that_a_run_of_format_1_checks(saved, capsys):
    def outcomes():
        store = SnapshotStore(saved / "snapshots" / "checkout")
        return [load_snapshot(step, store).outcome for step in load_scenario(RUN[1]).steps[1:]]

    in_memory = outcomes()
    assert main(["check", "--fix"]) == 0 and outcomes() == in_memory
    written = [path.read_text() for path in saved.glob("snapshots/checkout/*.yaml")]
    assert len(written) == 3 and any('{text: 1 in cart, row: "${product}"}' in text for text in written)
    assert "# Its total depends on the row." in (saved / RUN[1]).read_text()
    capsys.readouterr()
    assert main(["check", "--fix"]) == 0 and "format" not in capsys.readouterr().out
    assert main([*RUN, "virtual:phone+wrong-screen", "--timeout", "1"]) == 1


def test_a_newer_snapshot_a_pointer_and_damage_are_named_as_such(saved, capsys):
    newer, pointer = sorted(saved.glob("snapshots/checkout/set-*.json"))
    newer.write_text(json.dumps(json.loads(newer.read_text()) | {"format": manifest.FORMAT + 1}))
    pointer.write_text("version https://git-lfs.github.com/spec/v1\n")
    typed = json.loads(next(saved.glob("snapshots/checkout/type-*.json")).read_text())
    (pointer.parent / typed["before"]["crops"][0][1]).write_bytes(b"cut")
    assert main(["check", "scenarios/checkout.yaml"]) == 2
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("newer than this release", "Git LFS pointer", "is damaged"))

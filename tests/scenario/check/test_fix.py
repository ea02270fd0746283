"""Recordings outlast renaming, copying, extracting, moving and merging, with real git."""

import re
import shutil
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.scenario.settings import load_settings
from tests.record.notes import Notes, start
from tests.repairs.test_review import Redesigned, Restyled

FLOW = Path("scenarios/flow.yaml")


@pytest.fixture(autouse=True)
def phones(tmp_path, monkeypatch, git):
    """A repository with one recording. Runs use the last phone of this list."""
    phones = [Notes()]
    monkeypatch.setattr("replay.device.pool.back_end_for", lambda name: lambda _: phones[-1])
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").write_text('[tool.android-replay]\ndevices = ["a"]\npixels = "never"\ntimeout = 0.05\n')
    Path(".gitignore").write_text("replay-results\n")
    start(load_settings(tmp_path), "Open notes", "Add milk")
    git(".", "init")
    commit(git)
    return phones


def commit(git):
    git(".", "add", "-A")
    git(".", "commit", "-m", "change")


def replays(phones):
    """The button has another id now, so only its snapshot can find it."""
    phones.append(Restyled())
    return main(["run"]) == 0 and "Open notes" in phones.pop().tapped


def rename(git):
    git(".", "mv", str(FLOW), "scenarios/purchase.yaml")


def copy(git):
    shutil.copy(FLOW, "scenarios/purchase.yaml")


def extract(git):
    head, launch, steps = FLOW.read_text().partition("  - launch: clear\n")
    assert launch
    Path("scenarios/_open.yaml").write_text(f"steps:\n{steps}")
    FLOW.write_text(f"{head}{launch}  - run: _open.yaml\n")


@pytest.mark.parametrize(
    ("change", "folders"), [(rename, {"purchase"}), (copy, {"flow", "purchase"}), (extract, {"_open"})]
)
def test_a_step_keeps_its_snapshot_in_whichever_file_it_stands(git, phones, capsys, change, folders):
    change(git)
    assert main(["check", "--prune"]) == 0
    assert f"2 snapshots in {Path('snapshots/flow')}" in capsys.readouterr().out
    assert replays(phones)
    assert main(["check", "--fix", "--prune"]) == 0
    assert {file.parent.name for file in Path("snapshots").rglob("*.json")} == folders
    assert replays(phones)


def test_redacting_a_renamed_scenario_reaches_the_folder_that_it_was_recorded_into(git, capsys):
    rename(git)
    assert main(["redact", "--text", "Try folders"]) == 0
    assert "2 of 2 snapshots masked" in capsys.readouterr().out


@pytest.fixture
def moved():
    """A scenario that calls the recording, in a folder that has gone one level down."""
    Path("scenarios/flows").mkdir()
    FLOW.rename("scenarios/flows/login.yaml")
    Path("scenarios/shop/cart").mkdir(parents=True)
    path = Path("scenarios/shop/cart/add.yaml")
    path.write_text("steps:\n  - run: ../flows/login.yaml  # shared\n")
    return path


def test_a_folder_that_moved_deeper_still_finds_its_sub_flow(moved, phones, capsys):
    assert replays(phones) and main(["check"]) == 0
    assert "there is no ../flows/login.yaml" in capsys.readouterr().out
    assert main(["check", "--fix"]) == 0
    assert moved.read_text() == "steps:\n  - run: ../../flows/login.yaml  # shared\n"


def test_a_moved_path_that_two_files_fit_is_an_error(moved, phones):
    shutil.copytree("scenarios/flows", "scenarios/shop/cart/flows")
    assert main(["check", "--fix"]) == main(["run", str(moved)]) == 2
    assert "run: ../flows/login.yaml" in moved.read_text() and phones[0].performed == []


@pytest.fixture
def merge(git, phones):
    """One branch accepts a redesign. The other adds a step whose snapshot shares a tree with the old step's."""

    def merge(*after_the_review):
        git(".", "switch", "-c", "redesign")
        phones.append(Redesigned())
        assert main(["run"]) == 1 and main(["review", "--accept", "all"]) == 0
        phones.pop()
        assert main(["check", *after_the_review]) == 0
        commit(git)
        git(".", "switch", "main")
        FLOW.write_text(FLOW.read_text() + "  - launch: clear\n  - tap: {id: search}\n    expect: nothing\n")
        assert main(["run", "--update"]) == main(["check"]) == 0
        commit(git)
        git(".", "merge", "redesign", "-m", "merge")
        phones.append(Redesigned())

    return merge


def test_two_green_branches_merge_into_a_green_suite(merge):
    merge()
    assert main(["check"]) == main(["run", "--strict"]) == 0


def test_what_one_branch_pruned_and_the_other_came_to_use_is_restored_from_git(merge, capsys):
    merge("--prune")
    capsys.readouterr()
    assert main(["check"]) == 2
    assert "`replay check --fix` restores it" in capsys.readouterr().err
    assert main(["check", "--fix"]) == main(["run", "--strict"]) == 0


def test_a_snapshot_that_git_never_had_is_named_and_nothing_is_written(git, capsys):
    FLOW.write_text(re.sub(r"tap-\w+", "tap-00000000", FLOW.read_text(), count=1))
    commit(git)
    assert main(["check", "--fix"]) == 2
    assert "tap-00000000" in capsys.readouterr().err and git(".", "status", "--porcelain") == ""


def test_baselines_follow_a_renamed_scenario(git):
    FLOW.write_text(FLOW.read_text() + "  - assert_screenshot: notes\n")
    baseline = Path("snapshots/flow/baselines/notes/phone.png")
    baseline.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[3] / "scenarios/pictures/harbour.png", baseline)
    commit(git)
    rename(git)
    main(["check", "--fix"])
    assert Path("snapshots/purchase/baselines/notes/phone.png").exists() and not Path("snapshots/flow").exists()

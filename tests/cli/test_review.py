"""An app's redesign, from the run that finds it to the review that accepts it."""

import difflib
import gzip
import json
import shutil

import pytest

from replay.cli.main import main
from replay.playback.events import StepFinished
from replay.repairs.proposer import Proposer


@pytest.fixture
def run(checkout, capsys):
    def run(device, *options, path=checkout):
        capsys.readouterr()
        status = main(["run", str(path), "--device", f"virtual:{device}", "--json", "--timeout", "30", *options])
        return status, json.loads(capsys.readouterr().out)["results"][0]

    return run


def test_a_redesign_is_refused_and_passes_strictly_after_two_reviews(run, checkout, tmp_path):
    original = checkout.read_text().replace("  - tap: {id: guest}", "  # No account.\n  - tap: {id: guest}  # quick")
    checkout.write_text(original)
    status, result = run("phone+redesign", "--timeout", "2")
    assert (status, result["failure"]["kind"], result["steps"][-1]["acted"]) == (1, "NotFound", False)
    assert checkout.read_text() == original, "a replay never rewrites a scenario"

    (saved,) = (tmp_path / "replay-results").glob("2*")
    from_ci = shutil.move(saved, tmp_path / "downloaded")
    assert main(["review", str(from_ci), "--accept", "all", "--dry-run"]) == 0
    assert checkout.read_text() == original
    assert main(["review", str(from_ci), "--accept", "all"]) == 0
    _, result = run("phone+redesign", "--renew", "--timeout", "3")
    assert [(step["number"], step["acted"]) for step in result["steps"] if step["failure"]] == [
        ("9", True),
        ("13", False),
    ]
    assert main(["review", "--accept", "all"]) == 0
    added = [line for line in difflib.ndiff(original.splitlines(), checkout.read_text().splitlines()) if line[0] == "+"]
    assert [line for line in added if "snapshot:" not in line] == [
        "+   - tap: {id: browse_as_guest}  # quick",
        "+   - tap: {id: submit}",
    ]
    assert run("phone+redesign", "--strict")[0] == 0

    stranger = tmp_path / "snapshots" / "checkout" / "notes.txt"
    stranger.write_text("not ours")
    assert main(["check", "--prune"]) == 0
    assert stranger.exists() and main(["check"]) == 0


def test_a_proposal_can_become_an_override_for_one_model(run, checkout):
    checkout.write_text(checkout.read_text().partition("  - tap: {text: Add")[0])
    assert run("small+redesign", "--timeout", "2")[0] == 1
    assert main(["review", "--accept", "1", "--override", "device"]) == 0
    assert "tap: {id: guest}" in checkout.read_text()
    assert (run("small+redesign", "--strict")[0], run("phone", "--strict")[0]) == (0, 0)


def test_a_written_text_stays_literal_after_an_update_and_its_snapshot_gives_a_repair(run, checkout):
    written = checkout.with_name("written.yaml")
    written.write_text("app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: Continue as guest\n")
    assert run("phone", "--update", path=written)[0] == 0
    assert "snapshot: tap-" in written.read_text()
    status, result = run("translated", "--timeout", "1", path=written)
    assert (status, result["failure"]["kind"], result["steps"][-1]["acted"]) == (1, "NotFound", False)
    assert main(["review", "--accept", "1", "--override", "language"]) == 0
    assert (run("translated", path=written)[0], run("phone", "--strict", path=written)[0]) == (0, 0)


@pytest.mark.parametrize("mask", ["in the settings", "on the command line"])
def test_a_review_brings_back_nothing_that_was_redacted(run, checkout, tmp_path, mask):
    checkout.write_text(checkout.read_text().partition("  - tap: {text: Add")[0])
    assert run("phone+redesign", "--timeout", "2")[0] == 1
    if mask == "in the settings":
        (tmp_path / "pyproject.toml").write_text("[tool.android-replay.privacy]\nmask_text = ['Stone Mug']\n")
    else:
        assert main(["redact", "--text", "Stone Mug"]) == 0
    assert main(["check", "--prune"]) == main(["review", "--accept", "all"]) == main(["check", "--prune"]) == 0
    trees = b"".join(gzip.decompress(path.read_bytes()) for path in tmp_path.glob("snapshots/checkout/*.gz"))
    assert b"browse_as_guest" in trees and b"Desk Lamp" in trees and b"Stone Mug" not in trees


@pytest.mark.parametrize("moment", [1, 3])
def test_an_update_attaches_nothing_to_a_file_that_was_edited_during_the_run(checkout, capsys, monkeypatch, moment):
    text = "app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: {id: guest}\n  - tap: {text: Add, index: 0}\n"
    checkout.write_text(text)
    propose = Proposer.__call__

    def edit_meanwhile(proposer, event):
        propose(proposer, event)
        if isinstance(event, StepFinished) and event.result.number == str(moment):
            checkout.write_text(f"# A new line.\n{text}")

    monkeypatch.setattr(Proposer, "__call__", edit_meanwhile)
    assert main(["run", "--update", "--device", "virtual:phone", "--timeout", "30"]) == 0
    assert checkout.read_text() == f"# A new line.\n{text}"
    assert "during the run" in "".join(capsys.readouterr())

"""A password goes through a recording and a failing replay, and is found in nothing that they wrote."""

import gzip
import subprocess
import sys

from rapidfuzz import fuzz

from replay.cli.main import main
from replay.evidence.vision.ocr import read_region
from replay.scenario.snapshots.store import SnapshotStore
from replay.screen.pixels import Pixels
from replay.virtual.shop.data import EMAIL, PASSWORD

PICTURES = (".png", ".webp")


def test_a_password_reaches_no_file_and_no_picture(project, monkeypatch):
    with project.recording("small") as do:
        for field, text in (("login-email", EMAIL), ("password", PASSWORD)):
            project.tap(field)
            do(project.finger.type, text)
            do(project.finger.back)
        project.tap("sign-in")
    assert [step.text for step in project.steps if step.key == "type"] == [EMAIL, "${env:PASSWORD}"]

    monkeypatch.chdir(project.root)
    monkeypatch.delenv("PASSWORD", raising=False)
    assert main(["run", "--device", "virtual:small"]) == 2, "a missing variable is reported before the first step"
    monkeypatch.setenv("PASSWORD", PASSWORD)
    # A careless app shows the password in the clear, and then the assertion fails on that very screen.
    with project.path.open("a") as scenario:
        scenario.write("  - type: ${env:PASSWORD}\n    into: {id: search}\n")
        scenario.write("  - assert_text: {id: search}\n    equals: other\n    timeout: 0.5\n")
    options = ["--replay-device=virtual:small", "--alluredir=out", "--junitxml=junit.xml", "--showlocals"]
    run = subprocess.run([sys.executable, "-m", "pytest", "scenarios", *options], capture_output=True, text=True)
    assert "the text differs" in run.stdout and PASSWORD not in run.stdout + run.stderr

    files = [path for path in project.root.rglob("*") if path.is_file()]
    assert {".yaml", ".gz", ".xml", ".json", ".html", *PICTURES} <= {path.suffix for path in files}
    for path in files:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert PASSWORD.encode() not in content, path
    pictures = {path.read_bytes() for path in files if path.suffix in PICTURES}
    drawn = [reading.text for picture in pictures for reading in read_region(Pixels.decode(picture))]
    assert any(EMAIL in text for text in drawn), "the search can read what was not masked"
    assert [text for text in drawn if len(text) > 5 and fuzz.partial_ratio(PASSWORD, text) > 80] == []


def test_redact_masks_a_recording_that_exists_and_it_still_replays(project, monkeypatch, capsys):
    with project.recording("small"):
        project.tap("guest", "add:Desk Lamp")
    store = SnapshotStore.of(project.settings, project.path)

    def stored():
        screen = store.load(project.steps[-1].snapshot).before
        return [node.text for node in screen.nodes] + [reading.text for reading in read_region(screen.pixels)]

    assert stored().count("Stone Mug") == 2
    monkeypatch.chdir(project.root)
    assert main(["redact", "--text", "Stone M.g"]) == 0
    assert "2 of 2 snapshots masked" in capsys.readouterr().out
    assert "Stone Mug" not in stored()
    assert project.replay("phone").cart == {"Desk Lamp": 1}

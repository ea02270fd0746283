"""Flows that were run twice on real apps: recorded from the captures of one run, replayed on those of the other."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from replay import virtual
from replay.playback.player import Player
from replay.repairs.changes import changes_in
from replay.repairs.proposal import load_proposals
from replay.repairs.proposer import Proposer
from replay.repairs.review import Review
from replay.scenario.load import load_scenario
from replay.screen import Screen

pytestmark = pytest.mark.benchmark


@pytest.mark.parametrize("number", range(10))
def test_a_real_run_replays_on_its_other_take(project, connect, shared, number):
    run = json.loads((shared / "screens" / "runs.json").read_text())[number]
    folder = shared / "screens" / "captures"

    def tape(names, boxes, app):
        return virtual.start_tape([(folder / f"{name}.xml", folder / f"{name}.png") for name in names], boxes, app)

    def first_app(names, app):
        """Two runs begin outside their app, in Settings and on the home screen."""
        roots = Screen.load(folder / f"{names[0]}.xml").roots
        return app if any(root.package == app for root in roots) else roots[0].package

    app, live_app = first_app(run["recorded"], run["app"]), first_app(run["live"], run["live_app"])
    around_touches = [(x - 2, y - 2, x + 3, y + 3) for x, y in run["touches"]]
    with project.recording(tape(run["recorded"], around_touches, app), app=app) as do:
        for touch in run["touches"]:
            do(project.finger.tap, *touch)

    assert project.phone.position == len(run["touches"])
    assert not project.marked, project.path.read_text()
    # The other take may be of another version of the app. Reviews must then mend it: one more if a label is new.
    settings = replace(project.settings, renew=True, timeout=1)
    for turn in range(3):
        (device, phone), saved = connect(tape(run["live"], run["boxes"], live_app)), project.root / f"run{turn}"
        scenario = replace(load_scenario(project.path), app=live_app)
        result = Player(device, settings, listeners=[Proposer(saved, settings)]).play(scenario)
        assert not phone.strays
        if result.status == "passed":
            break
        numbers = [str(change.number) for change in changes_in(load_proposals(saved))]
        assert Review(saved, settings, [], Path).decide(numbers, [], "everywhere") == 0
    assert (result.failure, phone.position) == (None, len(run["touches"]))

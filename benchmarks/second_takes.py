"""Mend each failing second take of ../shared/flows by review, and check what the mended steps still catch.

    python benchmarks/second_takes.py [FLOW...] [-v]

A flow's taps are recorded from its captures. Its second take is then run with `--renew`, and `replay review` is told
that each change may vary. Where it offers no such choice, the take stays unmended. The mended steps must pass on both
takes, and fail on a dead tap and on the flow's wrong turn. The captures stand in for a phone.
"""

import io
import json
import os
import sys
import tempfile
import threading
from collections import Counter
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from PIL import Image

from replay.agent.runs import run_scenario
from replay.base.traits import DeviceInfo
from replay.cli.main import main as replay
from replay.device.actions import Tap
from replay.record.recorder import Recorder
from replay.repairs.changes import changes_in
from replay.repairs.proposal import load_proposals
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.settings import load_settings
from replay.scenario.steps import Launch
from replay.screen import Rect, Screen

FLOWS = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared") / "flows"
MOST_REVIEWS = 3


def capture(name, app):
    tree, picture = (FLOWS / "captures" / f"{name}.{suffix}" for suffix in ("xml", "webp"))
    with Image.open(picture) as image:
        width = min(image.size)
    return replace(Screen.load(tree, picture, density=240 if width < 700 else 320 if width < 900 else 420), package=app)


class Tape:
    """A `Device` that shows captures, and moves on for a tap in the right box."""

    name = "tape"

    def __init__(self, app, names, boxes):
        self._screens, self._boxes = [capture(name, app) for name in names], [Rect(*box) for box in boxes]
        self.strays = 0
        self.traits = DeviceInfo(sdk=30, size=self._screens[0].size, density=self._screens[0].density, locale="en-US")

    def read(self, *, pixels):
        return self._screens[0] if pixels else self._screens[0].with_pixels(None)

    def perform(self, action):
        if isinstance(action, Tap) and self._boxes and self._boxes[0].holds(action.point):
            del self._screens[0], self._boxes[0]
        elif isinstance(action, Tap):
            self.strays += 1

    def _nothing(self, *_):
        """A capture has no crash log and no settings."""

    watch = trouble = configure = close = _nothing

    def logcat(self):
        return ""


def record(flow, index, settings):
    """A scenario of that tap alone. The taps before it are recorded too, since its outcome may repeat their labels."""
    path = settings.scenarios / "flow.yaml"
    recorder = Recorder.begin(settings, path, flow["app"], Launch(mode="keep"))
    earlier = list(takewhile(lambda at: flow["steps"][at]["do"] == "tap", range(index, -1, -1)))
    for at in reversed(earlier):
        screens = (capture(name, flow["app"]) for name in flow["captures"][at : at + 2])
        recorder.record(Tap(tuple(flow["steps"][at]["point"])), *screens)
    while len(recorder.steps) > 1:
        recorder.delete(0)
    return path


def trial(flow, index, names, box, say):
    """What became of one tap of a second take."""
    settings, step = load_settings(Path.cwd()), flow["steps"][index]
    path, first = record(flow, index, settings), flow["captures"][index : index + 2]

    def run(names, box, *, renew=False):
        tape = Tape(flow["app"], names, [box])
        done = run_scenario(tape, settings, path, threading.Event(), RunSecrets(), listeners=[], renew=renew)
        assert not tape.strays, "a touch was outside its box"
        return done

    reviews = 0
    while not (second := run(names, box, renew=True)).passed:
        changes = changes_in(load_proposals(second.folder))
        say(second.results[0].failure.message)
        if reviews == MOST_REVIEWS or not changes or not all(change.varied for change in changes):
            return "not mended", " ".join(second.results[0].failure.reason.split())
        with redirect_stdout(io.StringIO()) as said:
            replay(["review", "--vary", ",".join(str(change.number) for change in changes)])
        say(said.getvalue())
        reviews += 1
    if not reviews:
        return "passes as recorded", ""
    if not (again := run(first, step["box"])).passed:
        say(again.results[0].failure.message)
        return "fails on the first take", again.results[0].failure.reason
    endings = {"dead tap": first[0]} | ({"wrong turn": step["wrong_turn"]["capture"]} if "wrong_turn" in step else {})
    if missed := [name for name, ending in endings.items() if run([first[0], ending], step["box"]).passed]:
        return "false pass", ", ".join(missed)
    return f"mended by {reviews} review{'s' * (reviews > 1)}", f"red on: {', '.join(endings)}"


def main():
    wanted, counts = [one for one in sys.argv[1:] if one != "-v"], Counter()
    say = print if "-v" in sys.argv else lambda _: None
    flows = json.loads((FLOWS / "flows.json").read_text(encoding="utf-8"))["flows"]
    for flow in (one for one in flows if not wanted or one["id"] in wanted):
        for take, at, box in ((one, *pair) for one in flow["takes"] for pair in enumerate(one["boxes"])):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                Path("pyproject.toml").write_text("[tool.android-replay]\ntimeout = 0.2\n")
                result, detail = trial(flow, take["first"] + at, take["captures"][at : at + 2], box, say)
            counts[result] += 1
            if detail:
                print(f"{flow['id']}~{take['take']}:{take['first'] + at}  {result}  {detail}", flush=True)
    print(", ".join(f"{count} {result}" for result, count in counts.most_common()))


if __name__ == "__main__":
    main()

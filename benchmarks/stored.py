"""Score the real-screen suites through saved and reloaded YAML and snapshots, and weigh what a step stores.

python benchmarks/stored.py [the scorer's arguments]

The captures are looked for at ../shared or $REPLAY_SHARED. It needs a host that can fork.
"""

import json
import multiprocessing
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import replay
from replay.base.traits import DeviceInfo
from replay.device.actions import Tap
from replay.evidence.effects.effect import Act
from replay.record.outcomes.effects import effect_of
from replay.record.recorder import Recorder
from replay.scenario import steps
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.prepare import prepare_step
from replay.scenario.privacy.masking import mask_screen
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings, load_settings
from replay.scenario.snapshots.authorship import digests_of
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import Launch
from replay.scenario.variables import escape
from replay.scenario.write import save_scenario

SCREENS = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared") / "screens"


@contextmanager
def empty_project() -> Iterator[Settings]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").write_text("[tool.android-replay]\n")
        yield load_settings(Path(folder))


def through_files(settings: Settings, step: steps.Step) -> steps.Step:
    path = settings.scenarios / "flow.yaml"
    save_scenario(Scenario(path=path, name="flow", steps=(step,)))
    return prepare_step(load_scenario(path).steps[0], variables={}, traits=DeviceInfo(), settings=settings)


class Stored:
    """The scorer's subject. Recorded screens are masked and stored with the default settings."""

    def touch(self, recorded, point, control, live):
        with empty_project() as settings:
            (before,), snapshot = self._store(settings, [recorded], [point])
            step = steps.Tap(target=escape(replay.describe(before, *point)), snapshot=snapshot)
            return self._point(through_files(settings, step).target, live)

    def select(self, selector, live):
        with empty_project() as settings:
            target = through_files(settings, steps.Tap(target=escape(replay.Target(**selector)))).target
            return self._point(target, live)

    def verify(self, before, after, live_before, live_after):
        with empty_project() as settings:
            recorded = [mask_screen(replay.Screen.load(*pair), settings.privacy, Secrets()) for pair in (before, after)]
            step = steps.Press(button="back", expect=effect_of(Act("tap"), *recorded))
            store = SnapshotStore.of(settings, settings.scenarios / "flow.yaml")
            snapshot = store.save("tap", *recorded, (), digests_of(step), step.expect.outcome)
            effect = through_files(settings, replace(step, snapshot=snapshot)).effect
        try:
            replay.verify(effect, replay.Screen.load(*live_before), replay.Screen.load(*live_after))
        except replay.Refusal:
            return False
        return True

    def _store(self, settings, files, points):
        screens = [mask_screen(replay.Screen.load(*pair), settings.privacy, Secrets()) for pair in files]
        store = SnapshotStore.of(settings, settings.scenarios / "flow.yaml")
        return screens, store.save("tap", screens[0], screens[1] if len(screens) > 1 else None, points)

    def _point(self, target, live):
        try:
            return replay.locate(target, replay.Screen.load(*live)).point
        except replay.Refusal:
            return None


def weigh() -> None:
    """The recorder takes each of the real runs, and each step is charged with the files that it adds."""
    capture, sizes = import_module("derive").capture, []
    for run in json.loads((SCREENS / "runs.json").read_text(encoding="utf-8")):
        screens = [replay.Screen.load(*capture(SCREENS, name)) for name in run["recorded"]]
        with empty_project() as settings:
            recorder, total = Recorder.begin(settings, settings.scenarios / "flow.yaml", run["app"], Launch()), 0
            for touch, before, after in zip(run["touches"], screens, screens[1:], strict=False):
                recorder.record(Tap(tuple(touch)), before, after)
                before_step, total = total, sum(path.stat().st_size for path in settings.snapshots.glob("*/*"))
                sizes.append((total - before_step) / 1000)
    print(f"{len(sizes)} recorded steps store a median of {statistics.median(sizes):.0f} KB, at most {max(sizes):.0f}")


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SCREENS))
    multiprocessing.set_start_method("fork")
    scorer = import_module("score")
    scorer.SUBJECTS["replay"] = Stored()
    weigh()
    sys.exit(scorer.main())

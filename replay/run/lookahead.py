"""Decode the next step's recorded screenshot while this step waits for the phone."""

import threading
from contextlib import suppress

from replay.base.errors import ReplayError
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep, Step
from replay.scenario.store import SnapshotStore


def look_ahead(step: Step, settings: Settings) -> None:
    """It only fills the store's caches. What is wrong with the snapshot is reported when the step's turn comes."""
    if not (isinstance(step, ActionStep) and step.snapshot and step.place) or settings.pixels != "check":
        return
    path, reference = step.place.path, step.snapshot

    def decode() -> None:
        with suppress(ReplayError):
            if pixels := SnapshotStore.of(settings, path).load(reference).before.pixels:
                _ = pixels.rgb

    threading.Thread(target=decode, name="replay-lookahead").start()

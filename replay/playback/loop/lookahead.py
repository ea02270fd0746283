"""Study the next step's recording while this step waits for the phone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from replay.base.errors import ReplayError
from replay.evidence.effects.drawn import page_surface
from replay.evidence.matching.features import index_of
from replay.evidence.page import page_of
from replay.playback.context import StepContext
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, Step


@contextmanager
def looking_ahead(context: StepContext, step: Step | None) -> Iterator[None]:
    """Around a step: load the next step's snapshot into the caches. A fault in it is reported at its own turn."""
    if not (isinstance(step, ActionStep) and step.snapshot and step.place):
        yield
        return
    path, reference = step.place.path, step.snapshot

    def study() -> None:
        with suppress(ReplayError):
            snapshot = SnapshotStore.of(context.settings, path).load(reference)
            index_of(snapshot.before)
            for screen in filter(None, (snapshot.before, snapshot.after)):
                _ = page_of(screen).items, page_surface(screen)
            is_drawn = bool(step.expect and step.expect.pixels)
            if is_drawn and snapshot.before.pixels:
                _ = snapshot.before.pixels.rgb
            elif context.settings.pixels == "check" and snapshot.before.pixels:
                snapshot.before.pixels.crop((0, 0, 1, 1))  # It is decoded, and only what is looked at is enlarged.
            if is_drawn and snapshot.after and snapshot.after.pixels:
                _ = snapshot.after.pixels.rgb

    thread = threading.Thread(target=study, name="replay-lookahead")
    # Started any sooner, it would take turns with the search for this step's target.
    context.screens.before_next_reading = thread.start
    try:
        yield
    finally:
        context.screens.before_next_reading = None
        if thread.is_alive():
            thread.join()

"""A step of the open scenario, offered to the others that pass its page."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from replay.base.errors import UsageError
from replay.base.text import counted
from replay.record.recorder import Recorder
from replay.repairs.applier import RepairApplier
from replay.repairs.new_steps import offer
from replay.studio.inspector import Json


def places(recorder: Recorder, numbers: range) -> list[Json]:
    with TemporaryDirectory() as folder:
        found = offer(Path(folder), recorder.settings, recorder.path, numbers)
    return [{"file": file, "obstacle": why} for file, why in {one.path: one.obstacle for one in found}.items()]


def accept(recorder: Recorder, numbers: range, files: Collection[str]) -> str:
    """Add the steps to these scenario files, and return a sentence that says so."""
    with TemporaryDirectory() as folder:
        offer(Path(folder), recorder.settings, recorder.path, numbers)
        applier = RepairApplier(Path(folder), recorder.settings)
        chosen = [one for one in applier.proposals if one.path in files and not one.obstacle]
        if not chosen:
            raise UsageError("no scenario was chosen")
        for proposal in chosen:
            applier.apply(proposal, "everywhere")
        return f"Added it to {counted(len(applier.save()), 'scenario')}. Undo does not reach those; use git."

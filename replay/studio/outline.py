"""The open scenario, as the page shows it."""

import hashlib
import io
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile
from replay.evidence.selectors.authorship import key_digests
from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.weakness import weakness
from replay.record.session import RecordingSession
from replay.results.records import relative_path
from replay.scenario import steps
from replay.scenario.snapshots.pictures import crop_box
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.textfile import TextFile
from replay.studio.inspector import Json
from replay.studio.sentences import sentence

_THUMBNAIL = (128, 128)


def scenario_outline(recording: RecordingSession) -> Json:
    recorder, scenario = recording.recorder, recording.recorder.writer.scenario
    counts = {id(step): at for at, step in enumerate(steps.walk(scenario.all_steps))}

    def listed(given: Sequence[steps.Step]) -> list[Json]:
        return [
            _step_outline(step, recorder.writer.store)
            | {"inner": counts[id(step)], "steps": listed(step.steps) if isinstance(step, steps.Block) else None}
            for step in given
        ]

    return {
        "path": relative_path(recorder.path, recorder.settings.root),
        "app": recorder.app,
        "position": recorder.position,
        "steps": listed(scenario.steps),
        "setup": listed(scenario.setup),
        "teardown": listed(scenario.teardown),
        "rows": len(scenario.data),
        "text": TextFile.read(recorder.path, limits.SCENARIO_BYTES).unix_text,
        "variables": list(recorder.variables),
        "values": {name: recorder.scrub(value) for name, value in recording.values.known.items()},
        "personal": [f"{found.kind}: {found.text}" for found in recorder.personal_texts()],
        "uses": recorder.secrets_used,
        "missing": list(missing_secrets(recording)),
        "question": recorder.pads.question,
        "undo": recording.history.can_undo,
        "redo": recording.history.can_redo,
        "revision": revision_of(recording),
    }


def revision_of(recording: RecordingSession) -> str:
    return _digest(recording.recorder.writer.content)


def missing_secrets(recording: RecordingSession) -> dict[str, list[int]]:
    known, used = recording.recorder.variables, recording.recorder.secrets_used
    return {name: numbers for name, numbers in used.items() if not (known[name] or os.environ.get(name))}


def thumbnail(store: SnapshotStore, reference: str) -> bytes:
    """The place that a step touched, as a JPEG. It is empty where no pixels were kept."""
    snapshot, encoded = store.load(reference), io.BytesIO()
    if (pixels := snapshot.before.pixels) and snapshot.points:
        box = crop_box(pixels.size, point := snapshot.points[0])
        if (control := touched_control(snapshot.before, point)) and control.role == "field":
            box = crop_box(pixels.size, (control.box.left, point[1]))  # Its middle is blank.
        image = pixels.image.crop(box)
        image.thumbnail(_THUMBNAIL)
        image.save(encoded, "JPEG", quality=85)
    return encoded.getvalue()


def _step_outline(step: steps.Step, store: SnapshotStore) -> Json:
    doubts = [f"weak target: {why}" for why in map(weakness, step.targets.values()) if why]
    outline: Json = {"sentence": sentence(step, {}), "doubts": doubts}
    outline["risky"] = any(getattr(inner, "risky", False) for inner in steps.walk([step]))
    if not isinstance(step, steps.ActionStep):
        return outline
    outline["acts"] = True
    if step.review:
        doubts.append(f"needs review: {step.review}")
    if step.expect is not None and not step.expect:
        doubts.append("nothing was seen to change; add an assertion after it")
    try:
        return outline | (_recorded(step, step.snapshot, store.home_of(step.snapshot)) if step.snapshot else {})
    except BadFile as error:
        doubts.append(str(error))
        return outline


def _recorded(step: steps.ActionStep, reference: str, store: SnapshotStore) -> Json:
    files, outcome = tuple(store.files(reference)), store.outcome(reference)
    touched, derived = _touched(reference, files)
    # Once a person has changed a target, the snapshot may show another control.
    own = {name for name, target in step.targets.items() if derived.issuperset(key_digests(target).values())}
    labels = {name: label for name, label in zip(step.targets, touched, strict=False) if name in own}
    has_picture = bool(own) and any(path.suffix == ".webp" for path in files)
    lines = outcome.lines("key", "briefly", "shows") if outcome and step.expect else ()
    return {
        "sentence": sentence(step, labels),
        "snapshot": reference,
        "picture": has_picture and _digest(repr(files).encode()),
        "outcome": None if outcome is None else list(dict.fromkeys(line.text for _, line in lines)),
    }


@lru_cache(maxsize=1000)
def _touched(reference: str, files: tuple[Path, ...]) -> tuple[list[str], frozenset[str]]:
    """The label at each of a snapshot's points, and the recorder's digests.

    The result is cached by `files`, which are named by their content, so a new mask renews it.
    """
    snapshot, labels = SnapshotStore(files[-1].parent).load(reference), []
    for point in snapshot.points:
        control = touched_control(snapshot.before, point)
        # A badge's count does not name its button.
        words = (label for label in (control.labels if control else ()) if any(map(str.isalpha, label)))
        labels.append(next(words, ""))
    return labels, snapshot.derived or frozenset()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]

"""Write a run to its folder as it happens.

Each try has a file of its own that grows by a line an event, so threads and processes never share a file, and a killed
run loses at most its last line.
"""

import hashlib
import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place, ReplayError
from replay.base.files import read_bytes, write_whole
from replay.evidence.selectors.target import show
from replay.playback.events import (
    Event,
    LateSecrets,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    StepFinished,
    Video,
)
from replay.results.changes import changed_lines
from replay.results.reader import TRIES, read_records
from replay.results.records import Record, relative_path, to_record
from replay.results.screens import GLANCE, SCREENS, mask_saved, save_clip, save_glance, save_picture, save_screen
from replay.results.views import step_views
from replay.scenario.privacy.masking import all_text
from replay.scenario.settings import Settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep

_COMPARED = {"before": ("recorded", "actual"), "after": ("recorded after", "actual after")}
_COMPARED |= {"step": ("actual", "actual after")}


class RunWriter:
    """A listener that saves events. Many, in many processes, may write to one folder from `start_run`."""

    def __init__(self, folder: Path, settings: Settings, *, warn: Callable[[str], None] = lambda _: None) -> None:
        """`warn` is called with each problem that kept something from being saved."""
        self.folder = folder
        self._settings = settings
        self._warn = warn
        self._files: dict[int, Path] = {}
        self._shown: dict[str, str] = {}
        """The text of each screen and picture that was saved, by its name."""
        self._sources: set[Path] = set()
        """The files whose digests the latest try has saved."""
        self._finished: dict[int, tuple[Path, Record]] = {}

    def __call__(self, event: Event) -> None:
        try:
            self._save(event)
        except BadFile as error:
            self._warn(str(error))

    def _save(self, event: Event) -> None:
        root = self._settings.root
        match event:
            case ScenarioStarted():
                path = self.folder / TRIES / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.jsonl"
                self._files[id(event)], self._sources = path, set()
                _append(path, {"event": "started", **to_record(event, root)})
            case StepFinished():
                record = {"event": "step", **to_record(event.result, root), "stored": self._store(event)}
                _append(self._files[id(event.scenario)], record)
            case ScenarioFinished():
                if event.late:
                    self._remove_secrets(event.late, self._files[id(event.scenario)], event.result)
                record = {"event": "finished", **to_record(replace(event.result, steps=()), root)}
                record |= {"video": self._store_video(event.video)} if event.video else {}
                self._finished[id(event.result)] = (path := self._files.pop(id(event.scenario))), record
                _append(path, record)
                for name, webp in event.crops.items():
                    write_whole(self.folder / SCREENS / f"{name}{GLANCE}", webp)

    def supersede(self, result: ScenarioResult) -> None:
        """Mark a saved try as repeated, by adding a line: the last one in a file counts."""
        path, record = self._finished[id(result)]
        try:
            _append(path, {**record, "superseded": True})
        except BadFile as error:
            self._warn(str(error))

    def _remove_secrets(self, late: LateSecrets, path: Path, result: ScenarioResult) -> None:
        """Write the try's steps again without the secrets that became known late.

        A screenshot has no tree to mask it by, so one that showed such a secret is deleted.
        """
        spoilt = {name for name, text in self._shown.items() if late.scrub(text) != text}
        steps = iter(result.steps)  # After a full disk, some steps may have no line in the file.
        records = list(read_records(path))
        for record in (record for record in records if record["event"] == "step"):
            stored = record["stored"]
            record.update(
                to_record(next(step for step in steps if step.number == record["number"]), self._settings.root)
            )
            for name in spoilt & {view["screen"] for view in stored.get("views", {}).values()}:
                mask_saved(self.folder, name, late.mask)
            for title, name in list(stored.get("pictures", {}).items()):
                if name in spoilt:
                    (self.folder / SCREENS / f"{stored['pictures'].pop(title)}.png").unlink(missing_ok=True)
            if stored.get("glance", {}).get("screen") in spoilt:
                (self.folder / SCREENS / f"{stored.pop('glance')['screen']}{GLANCE}").unlink(missing_ok=True)
            for name, pairs in stored.get("changes", {}).items():
                stored["changes"][name] = [[line and late.scrub(line) for line in pair] for pair in pairs]
            if variables := stored.get("variables"):
                stored["variables"] = {name: value for name, value in variables.items() if late.scrub(value) == value}
        write_whole(path, b"".join(json.dumps(record).encode() + b"\n" for record in records))

    def _store(self, event: StepFinished) -> Record:
        """The step's screens, its trees' changes and its pictures, as far as they are wanted and allowed."""
        result, stored = event.result, self._circumstances(event)
        doubtful = result.status == "failed" or bool(result.drift)
        try:
            if event.screens.pictures and self._settings.privacy.keep == "screens":
                pictures = event.screens.pictures.items()
                stored["pictures"] = {name: save_picture(self.folder, png) for name, png in pictures}
                seen = filter(None, (event.screens.before, event.screens.after))
                shown = "\n".join(all_text(event.screens.mask(screen)) for screen in seen)
                self._shown |= dict.fromkeys(stored["pictures"].values(), shown)
            if doubtful or (self._settings.keep_screens and result.status != "skipped"):
                stored |= self._store_views(event) | _variables_in_target(event)
            elif result.status != "skipped" and self._settings.privacy.keep == "screens":
                stored |= self._store_glance(event)
        except BadFile as error:
            self._warn(str(error))
        return stored

    def _circumstances(self, event: StepFinished) -> Record:
        """The device's language and digests of the step's files, which tell this run of the step from others."""
        step, stored = event.screens.step, Record(sources={})
        files = [event.scenario.path, step.place and step.place.path]
        with suppress(ReplayError):
            if step.place and isinstance(step, ActionStep) and step.snapshot:
                store = SnapshotStore.of(self._settings, step.place.path).home_of(step.snapshot)
                files.append(store.outcome_path(step.snapshot))
            stored["locale"] = event.screens.traits().locale
        for file in (file for file in files if file and file not in self._sources):
            self._sources.add(file)
            with suppress(BadFile):
                digest = hashlib.sha256(read_bytes(file, limits.SCENARIO_BYTES)).hexdigest()[:16]
                stored["sources"][relative_path(file, self._settings.root)] = digest
        return {name: value for name, value in stored.items() if value}

    def _store_video(self, video: Video) -> Record:
        try:
            return {"clips": [save_clip(self.folder, clip) for clip in video.clips], "why_none": video.why_none}
        except BadFile as error:
            self._warn(str(error))
            return {"why_none": "It could not be saved."}

    def _store_glance(self, event: StepFinished) -> Record:
        """Save a small picture of the step, and return its record. It uses a screenshot that the step already took."""
        screens, result = event.screens, event.result
        seen = next((one for one in (screens.before, screens.after) if one and one.pixels), None)
        if not (seen and (masked := screens.mask(seen)).pixels):
            return {}
        name = save_glance(self.folder, masked.pixels)
        self._shown[name] = all_text(masked)
        marks = {"box": result.box, "point": result.point if result.acted else None} if seen is screens.before else {}
        return {"glance": {"screen": name, "size": masked.size, **marks}}

    def _store_views(self, event: StepFinished) -> Record:
        views = step_views(event, self._settings.privacy)
        saved = {name: save_screen(self.folder, view.screen) for name, view in views.items()}
        self._shown |= {saved[name]: all_text(view.screen) for name, view in views.items()}
        return {
            "views": {name: {**vars(view), "screen": saved[name]} for name, view in views.items()},
            "changes": {
                name: changed_lines(views[first].screen, views[second].screen)
                for name, (first, second) in _COMPARED.items()
                if first in views and second in views
            },
        }


def restate(file: Path, result: ScenarioResult, video: Record | None) -> None:
    """Give a saved try this verdict. Its paths are relative already."""
    record = {"event": "finished", **to_record(replace(result, steps=()), Path())}
    _append(file, record | ({"video": video} if video else {}))


def _variables_in_target(event: StepFinished) -> Record:
    """The variables whose values are in the step's targets, without secrets, for `replay inspect --step`."""
    screens = event.screens
    shown = screens.scrub(" ".join(map(show, screens.step.targets.values())))
    used = {
        name: value
        for name, value in screens.variables.items()
        if value in shown and not screens.secrets.is_secret(value)
    }
    return {"variables": used} if used else {}


def _append(path: Path, record: Record) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            whole = file.tell()
            try:
                file.write(json.dumps(record).encode() + b"\n")
                file.flush()
            except OSError:
                file.truncate(whole)
                raise
    except OSError as error:
        raise BadFile(f"cannot be written: {error.strerror}", Place(path)) from None

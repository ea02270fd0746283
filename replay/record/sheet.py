"""The files of a recording. After every change they are a valid scenario with all of its snapshots."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from replay.base.errors import BadFile
from replay.scenario import edit
from replay.scenario.load import load_scenario
from replay.scenario.model import Scenario
from replay.scenario.settings import Settings
from replay.scenario.steps import Step
from replay.scenario.store import SnapshotStore
from replay.scenario.write import save_scenario


class Sheet:
    def __init__(self, settings: Settings, path: Path) -> None:
        self.path = path
        self.store = SnapshotStore.of(settings, path)
        self.scenario = load_scenario(path)

    @classmethod
    def create(cls, settings: Settings, path: Path, app: str | None, first: Step) -> "Sheet":
        save_scenario(Scenario(path=path, name=path.stem, app=app, steps=(first,)))
        sheet = cls(settings, path)
        sheet.tidy()
        return sheet

    def splice(self, index: int, removed: int, added: Sequence[Step]) -> None:
        """Replace some steps with others, in one write. What a person wrote in the rest of the file stays."""
        try:
            with edit.editing(self.path) as draft:
                if len(draft.scenario.steps) != len(self.scenario.steps):
                    raise BadFile(f"steps were added to {self.path} or taken from it during the recording")
                if added:
                    draft.insert_steps(index + removed, added)
                for _ in range(removed):
                    place = draft.scenario.steps[index].place
                    assert place is not None
                    draft.delete_step(place)
            self.scenario = draft.scenario
        except BadFile:
            with suppress(BadFile):
                self.tidy()
            raise
        if removed:
            self.tidy()

    def tidy(self) -> None:
        """Delete the snapshots that the file does not name anywhere, even in a comment."""
        try:
            text = self.path.read_text(encoding="utf-8")
        except (OSError, UnicodeError):
            return
        self.store.prune([reference for reference in self.store.references() if reference in text])

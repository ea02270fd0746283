"""A proposed repair to one step, and its file in a saved run. It holds all that a review on another machine needs."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from replay.base.errors import BadFile
from replay.base.files import write_whole
from replay.base.serialise import read_document
from replay.base.yaml_text import inline
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.record.outcomes.edits import Edit
from replay.scenario.language.nodes import compose
from replay.scenario.language.records import codec_for
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, Step

AnyStep = TypeVar("AnyStep", bound=Step)

FORMAT = 2
FOLDER = "proposals"
_KIND = "android-replay proposal"

Fields = Mapping[str, str]
"""The fields of a step that a repair may change, each as one line of YAML. What is typed is never among them."""

STAYED = "the app stayed on its page"
"""The doubt about a step that used to lead to another page."""


@dataclass(frozen=True)
class NewSteps:
    """Steps that go in beside the proposal's step, which stays as it is."""

    steps: tuple[str, ...]
    """Each as YAML."""
    behind: bool
    turn: int
    """Which of the file's steps with that snapshot is meant, from 0."""
    texts: tuple[str, ...]
    """The names of their controls, which other steps' outcomes have met as new texts."""
    order: int = 1
    """Its place among the offers of its run, from 1."""


@dataclass(frozen=True, kw_only=True)
class Proposal:
    path: str
    """The file that holds the step, relative to the project."""
    line: int
    key: str
    """The step's kind."""
    old: Fields
    new: Fields
    drift: tuple[str, ...] = ()
    """What drifted. Nothing did where an update run attaches a snapshot."""
    why: str = ""
    held: bool = False
    """The run stopped before it acted, so nothing shows yet that the new target has the old effect."""
    candidate: str = ""
    """The step's selector fitted several controls, and this proposal picks the one described here."""
    edits: tuple[Edit, ...] = ()
    """What makes the step's outcome fit this run. Its fields are then as they were."""
    varies: tuple[Edit, ...] = ()
    """The edits in the place of `edits`, if the lines may vary."""
    loose: Fields = field(default_factory=dict)
    """In the place of `new`, if the target's label may vary."""
    added: NewSteps | None = None
    screens: str = ""
    """A proposed snapshot whose screens and outcome take the place of the recorded ones."""
    wording: tuple[str, str] | None = None
    """The recorded label and its successor. Accepted everywhere, they join the project's wordings."""
    doubt: str = ""
    """Why it is accepted only by its number."""
    obstacle: str = ""
    """Why the drift cannot be repaired from this run."""
    take: str = ""
    """Tells apart the screens on which an update run saw one step, since its outcome must fit them all."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """The variables of that take which an outcome may name. No secret is among them."""
    needs_snapshot: bool = False
    """It is worth attaching even with no outcome."""
    scenario: str = ""
    number: str = ""
    device: str = ""
    model: str = ""
    locale: str = ""
    version: str = ""
    """Of the app."""
    revision: str = ""
    """The revision of the file as the run read it."""

    @property
    def name(self) -> str:
        """An id that is the same for every try and data row that finds one change on one device."""
        identity = [self.path, self.line, self.old, without_snapshot(self.new), self.device, self.locale, self.held]
        identity += [astuple(edit) for edit in self.edits] + [self.added and self.added.steps] * bool(self.added)
        return hashlib.sha256(
            json.dumps(identity + [self.take] * bool(self.take), sort_keys=True).encode()
        ).hexdigest()[:16]

    @property
    def is_of_python(self) -> bool:
        """Whether the step is in Python. Its fields are then only its target, unless it is an update run's."""
        return self.path.endswith(".py")

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


def fields_of(step: Step) -> dict[str, str]:
    found = {name: _line(target) for name, target in step.targets.items()}
    if isinstance(step, ActionStep) and step.expect is not None:
        found["expect"] = _line(step.expect)
    if isinstance(step, ActionStep) and step.snapshot:
        found["snapshot"] = step.snapshot
    return found


def with_fields(step: AnyStep, given: Fields) -> AnyStep:
    """The step with these fields. Raises BadFile for a field that it lacks, or a value of the wrong kind."""
    changes: dict[str, Any] = {}
    present = fields_of(step)
    for name, text in given.items():
        if name == "snapshot" and isinstance(step, ActionStep):
            changes[name] = text
        elif name == "expect" and name not in present and isinstance(step, ActionStep):
            changes[name] = effect_from(text)
        elif name not in present:
            raise BadFile(f"the proposal changes `{name}`, which this step does not have", step.place)
        elif text != present[name]:
            changes[name] = codec_for(Effect if name == "expect" else Target).decode(compose(text, Path()), name)
    return replace(step, **changes)


def effect_from(text: str) -> Effect:
    return cast(Effect, codec_for(Effect).decode(compose(text, Path()), "expect"))


def without_snapshot(given: Fields) -> dict[str, str]:
    return {name: text for name, text in given.items() if name != "snapshot"}


def proposed_snapshots(run: Path) -> Path:
    return run / FOLDER / "snapshots"


def snapshots_of(run: Path) -> SnapshotStore:
    return SnapshotStore(proposed_snapshots(run))


def is_saved(run: Path, proposal: Proposal) -> bool:
    return _file(run, proposal).exists()


def save_proposal(run: Path, proposal: Proposal) -> None:
    document = {"kind": _KIND, "format": FORMAT, **asdict(proposal)}
    write_whole(_file(run, proposal), json.dumps(document, indent=2).encode())


def withdraw(run: Path, proposal: Proposal) -> None:
    _file(run, proposal).unlink(missing_ok=True)


def load_proposals(run: Path) -> list[Proposal]:
    """The run's proposals, in the order of their files and lines."""
    proposals = (read_document(path, Proposal, "proposal", FORMAT) for path in (run / FOLDER).glob("*.json"))
    return sorted(proposals, key=lambda proposal: (proposal.path, proposal.line, proposal.device, proposal.name))


def reject(run: Path, name: str) -> None:
    """Mark a change, or one of its proposals, as rejected."""
    write_whole(run / FOLDER / f"{name}.rejected", b"")


def rejected_in(runs: Iterable[Path]) -> set[str]:
    return {path.stem for run in runs for path in (run / FOLDER).glob("*.rejected")}


def _file(run: Path, proposal: Proposal) -> Path:
    return run / FOLDER / f"{proposal.name}.json"


def _line(value: Target | Effect) -> str:
    return inline(codec_for(type(value)).encode(value))

"""Which steps of a saved run led to each change that it proposes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from replay.base.errors import Place
from replay.playback.events import StepResult
from replay.repairs.changes import ProposedChange
from replay.repairs.proposal import Proposal, without_snapshot
from replay.results.reader import SavedRun, SavedTry
from replay.results.records import Record
from replay.results.selectors import in_python


@dataclass(frozen=True)
class Sighting:
    saved: SavedTry
    step: StepResult
    stored: Record
    proposal: Proposal


def sightings(run: SavedRun, changes: Sequence[ProposedChange]) -> dict[int, list[Sighting]]:
    """The steps that led to each change, by the change's number.

    One line of a file may have another change in each language and data row.
    """
    numbers = {id(one): change.number for change in changes for one in change.proposals}
    by_device: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in (one for change in changes for one in change.proposals if not one.added):
        by_device[proposal.device].append(proposal)
    found: dict[int, list[Sighting]] = {change.number: [] for change in changes}
    for saved in run.tries:
        for step, stored in zip(saved.result.steps, saved.evidence, strict=True):
            if step.drift or step.failure:
                for proposal in _made_by(saved, step, stored, by_device[saved.result.device]):
                    found[numbers[id(proposal)]].append(Sighting(saved, step, stored, proposal))
    return found


def is_language_specific(run: SavedRun, seen: Sequence[Sighting]) -> bool:
    """Whether its steps also ran in a language in which they did not lead to this change."""
    places = {_name_of(one.step.place) for one in seen}
    return not {_language(one.stored) for one in seen}.issuperset(_languages_at(places, run))


def lines_of(change: ProposedChange) -> list[tuple[str, str]]:
    """The change's lines before and after, as YAML or as Python, like the file that holds the step."""
    first = change.proposals[0]
    if first.edits or not first.is_of_python:
        return change.lines
    old, new = without_snapshot(first.old), first.new
    return [(in_python(text), in_python(new[name])) for name, text in old.items() if new.get(name, text) != text]


def _made_by(saved: SavedTry, step: StepResult, stored: Record, proposals: Sequence[Proposal]) -> list[Proposal]:
    def is_at_the_step(proposal: Proposal) -> bool:
        if proposal.place == _name_of(step.place):
            return bool(step.failure or not proposal.edits)
        # An outcome that does not last fails the step after its own.
        is_late = bool(proposal.edits) and (proposal.scenario, proposal.number) == (saved.result.name, step.number)
        return is_late and any(_name_of(one.place) == proposal.place for one in saved.result.steps)

    found = [one for one in proposals if stored.get("locale", one.locale) == one.locale and is_at_the_step(one)]
    said = [step.explanation, step.effect, step.failure.reason if step.failure else ""]
    return [one for one in found if any(text and text in one.why for text in said)] or found


def _languages_at(places: set[str], run: SavedRun) -> Iterator[str]:
    for saved in run.tries:
        for step, stored in zip(saved.result.steps, saved.evidence, strict=True):
            if _name_of(step.place) in places:
                yield _language(stored)


def _language(stored: Record) -> str:
    return str(stored.get("locale", "")).replace("_", "-").partition("-")[0]


def _name_of(place: Place | None) -> str:
    return f"{place.path.as_posix()}:{place.line}" if place else ""

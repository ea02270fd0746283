"""The terminal's review as data for a page. The terminal's code decides what may be accepted, and what that does."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from replay.base.errors import ReplayError, UsageError
from replay.evidence.masks import ANY
from replay.evidence.selectors.select import find_all
from replay.repairs.applier import Scope
from replay.repairs.changes import ProposedChange
from replay.repairs.proposal import STAYED, Proposal
from replay.repairs.review import ADVICE, Review, traits
from replay.results import summary
from replay.results.folders import saved_runs
from replay.results.page import screens_data, write_report
from replay.results.proposed import Sighting, is_language_specific, lines_of, sightings
from replay.results.reader import SavedRun
from replay.results.records import Record
from replay.results.screens import SCREENS, load_screen
from replay.scenario.load import parse_target
from replay.scenario.settings import Settings
from replay.scenario.snapshots.outcome_file import parse_line
from replay.scenario.variables import fill, names_in
from replay.screen import Rect, Screen

_SCOPES: dict[str, Scope] = {"right": "everywhere", "device": "device", "language": "language", "version": "version"}


class PageReview(Review):
    """The review for one request. Each gets a new one, so that it sees the project's files as they are now."""

    def __init__(self, run: SavedRun, settings: Settings) -> None:
        results, earlier = [saved.result for saved in run.tries], saved_runs(settings.results)
        super().__init__(run.folder, settings, results, lambda: write_report(run.folder), earlier=earlier)
        self._saved = run
        self._seen = sightings(run, self._changes)
        self._said: list[str] = []

    def entries(self) -> list[Record]:
        return [self._entry(change) for change in self._changes]

    def choose(self, number: str, choice: str, spared: Collection[str] = ()) -> Record:
        """Apply a decision. Returns whether all of it was done, and what the terminal would have said."""
        if choice not in (*_SCOPES, "varies", "bug"):
            raise UsageError("the review has no such choice")
        named = [str(self._only(number).number)]
        accepted, rejected, varying = (
            named * (choice in _SCOPES),
            named * (choice == "bug"),
            named * (choice == "varies"),
        )
        status = self.decide(accepted, rejected, _SCOPES.get(choice, "everywhere"), varying, spared)
        return {"done": status == 0, "said": self._said}

    def screens(self, number: str, position: int) -> Record:
        """The old and the new screen of one place where a change was seen, with its lines marked."""
        seen = self._seen[self._only(number).number]
        if not 0 <= position < len(seen):
            return {"views": {}, "screens": {}}
        views, proposal = seen[position].stored.get("views", {}), seen[position].proposal
        moment = " after" * ("target" not in proposal.drift and "actual after" in views)
        pair = {side: views.get(name + moment) for side, name in (("old", "recorded"), ("new", "actual"))}
        screens = screens_data(self._run, [view["screen"] for view in pair.values() if view], room=None)
        return {
            "views": {
                side: {
                    "screen": view["screen"],
                    "marks": self._marks(view, proposal, side) if view["screen"] in screens else [],
                }
                for side, view in pair.items()
                if view
            },
            "screens": screens,
        }

    def _only(self, number: str) -> ProposedChange:
        if not number.isdecimal():
            raise UsageError("name one change by its number")
        return self._numbered([number])[0]

    def _entry(self, change: ProposedChange) -> Record:
        first, seen = change.proposals[0], self._seen[change.number]
        remarks = [remark for proposals in change.steps for remark in self._remarks(proposals)]
        if is_language_specific(self._saved, seen):
            remarks.insert(0, "It was not seen in every language that the step ran in.")
        remarks += [ADVICE] * (first.doubt == STAYED)
        return {
            "number": change.number,
            "title": _title(change),
            "is_named": bool(first.wording or first.added or first.doubt == STAYED),
            "state": self._state(change),
            "lines": lines_of(change),
            "why": first.why,
            "doubt": "" if first.added or change.candidate else change.doubt,
            "obstacle": change.obstacle,
            "varies": "\n".join(change.varied),
            "only": {scope: traits(change, scope) for scope in _SCOPES.values()},
            "remarks": list(dict.fromkeys(remarks)),
            "places": change.places,
            "files": list(dict.fromkeys(one.path for one in change.proposals)),
            "seen": list(map(_where, seen)),
        }

    def _marks(self, view: Record, proposal: Proposal, side: str) -> list[Rect]:
        if view.get("box") and not (proposal.edits or proposal.candidate):
            return [Rect(*view["box"])]
        boxes: list[Rect] = []
        with suppress(ReplayError):  # The screen is still worth seeing with no mark.
            screen = load_screen(self._run / SCREENS / f"{view['screen']}.xml")
            boxes += _boxes_of(proposal, side, screen)
        return list(dict.fromkeys(boxes))

    def _say(self, line: str, style: str = "") -> None:
        self._said.append(line)


def _boxes_of(proposal: Proposal, side: str, screen: Screen) -> Iterator[Rect]:
    """The boxes of a proposal's lines on one screen. A line that only comes or only goes is looked for on both."""
    if proposal.edits:
        targets = [parse_line(getattr(edit, side) or edit.old or edit.new).as_target() for edit in proposal.edits]
    else:
        fields = proposal.old if side == "old" else proposal.new
        targets = [parse_target(text) for name, text in fields.items() if name not in ("expect", "snapshot")]
    for target in targets:
        target = fill(target, dict.fromkeys(names_in(target), ANY))
        in_any_state = replace(target, checked=None, selected=None, enabled=None, focused=None)
        yield from (node.bounds for node in find_all(in_any_state, screen) if not node.bounds.empty)


def _title(change: ProposedChange) -> str:
    first = change.proposals[0]
    if first.added:
        return "A new step"
    if first.wording:
        return "“{}” is now “{}”".format(*first.wording)
    if first.doubt == STAYED:
        return "The app stayed on its page"
    if change.candidate:
        return f"Several controls fit; this picks {change.candidate}"
    if len(first.edits) > 1:
        return "The page has changed"
    if first.edits:
        return "The outcome has changed"
    return "The control has changed" if "target" in first.drift else "The outcome has drifted"


def _where(seen: Sighting) -> Record:
    result = seen.saved.result
    return {"test": summary.label(result), "device": result.device, "number": seen.step.number, "step": seen.step.title}

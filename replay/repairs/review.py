"""A review in the terminal: each change with its before and after, and what a person decides about it."""

import re
import webbrowser
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from replay.base.errors import BadFile, UsageError
from replay.base.files import shown_path
from replay.base.text import counted, one_line, printable, quoted
from replay.playback.events import ScenarioResult
from replay.repairs.applier import RepairApplier, Scope, trait_of
from replay.repairs.changes import ProposedChange, changes_in, written_key
from replay.repairs.proposal import STAYED, Proposal, reject, rejected_in, without_snapshot
from replay.scenario.settings import Settings

_ANSWERS: dict[str, Scope] = {"a": "everywhere", "d": "device", "l": "language", "n": "version"}
_ONLY = {"d": "only on", "l": "only in", "n": "only on version"}
ADVICE = "If it now needs one more step, record that in one scenario and offer it: `replay review --offer NAME:STEP`."
_DIFF_STYLES = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}


class Review:
    """Each public method is a whole review, and returns the exit status."""

    def __init__(
        self,
        run: Path,
        settings: Settings,
        results: Sequence[ScenarioResult],
        page: Callable[[], Path],
        *,
        dry_run: bool = False,
        earlier: Sequence[Path] = (),
    ) -> None:
        """`results` are those of every try in the run, and `page` writes its report.

        A change that was rejected in one of the `earlier` runs is not asked about again.
        """
        self._rejected = rejected_in([run, *earlier])
        self._run = run
        self._dry_run = dry_run
        self._applier = RepairApplier(run, settings)
        self._changes = changes_in(self._applier.proposals)
        self._results = results
        self._page = page
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._complete = True

    def show(self) -> int:
        for change in self._changes:
            self._describe(change)
        if open_changes := self._open():
            self._say(f"{len(open_changes)} to decide. Pass --accept or --reject with `all`, or numbers such as 1,3.")
            self._say("`replay review --browser` shows the screens side by side.")
        else:
            self._say(self._nothing_open())
        return 0

    def decide(
        self,
        accepted: Sequence[str],
        rejected: Sequence[str],
        scope: Scope,
        varying: Sequence[str] = (),
        spared: Collection[str] = (),
    ) -> int:
        """`all` stands for the open changes that are not named otherwise. The `spared` files stay as they are."""
        yes, no = self._numbered(accepted), self._numbered(rejected)
        if "all" in varying:
            raise UsageError("name each change that may vary by its number")
        vary = self._numbered(varying)
        if both := [change.number for change in vary if change in yes]:
            raise UsageError(f"change {both[0]} cannot be both accepted and marked as varying")
        if both := [change.number for change in yes + vary if change in no]:
            raise UsageError(f"change {both[0]} cannot be both accepted and rejected")
        if "all" in accepted and "all" in rejected:
            raise UsageError("`all` cannot be both accepted and rejected")
        rest = [change for change in self._open() if change not in yes + no + vary]
        no += rest if "all" in rejected else []
        if "all" in accepted:
            yes += [change for change in rest if not change.doubt]
            for change in (change for change in rest if change.doubt and not change.candidate):
                self._refuse(f"change {change.number}", f"{change.doubt}, so accept it by its number if that is right")
            if choices := ", ".join(str(change.number) for change in rest if change.candidate):
                self._refuse(f"change {choices}", "these are candidates; accept one for each step by its number")
        if not (yes or no or vary or rest):
            self._say(self._nothing_open())
        for change in yes:
            self._accept(change, scope, spared=spared)
        for change in vary:
            self._accept(change, scope, varies=True, spared=spared)
        for change in no:
            self._reject(change)
        return self._finish()

    def ask(self) -> int:
        changes = self._open()
        if not changes:
            self._say(self._nothing_open())
        try:
            for change in (change for change in changes if not self._state(change)):
                self._describe(change)
                if not self._ask_about(change):
                    break
                self._say("")
        except (EOFError, KeyboardInterrupt) as ending:
            self._say("")
            if isinstance(ending, KeyboardInterrupt):
                self._finish()
                raise
        return self._finish()

    def _ask_about(self, change: ProposedChange) -> bool:
        """Ask what to do with the change, and do it. Returns False if the person ends the review."""
        choices = ["a accept", *["m may vary"] * bool(change.varied)]
        choices += [
            f"{key} {words} {found}" for key, words in _ONLY.items() if (found := traits(change, _ANSWERS[key]))
        ]
        self._say(f"  {one_line(' · '.join(choices))} · r reject · s skip · v view screens · q quit", "dim")
        while True:
            answer = input("  > ").strip().lower()[:1]
            if answer in _ANSWERS:
                self._accept(change, _ANSWERS[answer])
            elif answer == "m" and change.varied:
                self._accept(change, "everywhere", varies=True)
                return True
            elif answer == "r":
                self._reject(change)
            elif answer == "v":
                self._view(change)
            if answer in (*_ANSWERS, "r", "s", "q"):
                return answer != "q"

    def _accept(
        self, change: ProposedChange, scope: Scope, *, varies: bool = False, spared: Collection[str] = ()
    ) -> None:
        if change.obstacle or (varies and not change.varied):
            self._refuse(f"change {change.number}", change.obstacle or "it has no text that could be marked as varying")
            return
        taken = set()
        for proposals in reversed(change.steps):
            alike: dict[str, list[Proposal]] = {}
            for proposal in proposals:
                if proposal.path in spared:
                    self._set_aside(proposal.name)
                else:
                    alike.setdefault(trait_of(proposal, scope), []).append(proposal)
            for group in alike.values():
                if not any(map(self._applier.is_applied, group)):
                    try:
                        self._applier.apply(group[0], scope, varies=varies)
                        taken.add(group[0].place)
                    except BadFile as error:
                        self._refuse(f"change {change.number} at {group[0].place}", error.problem)
        how = " as varying" * varies + ("" if scope == "everywhere" else f" as an override by {scope}")
        if taken:
            self._say(f"Accepted change {change.number}{how}, in {counted(len(taken), 'place')}.", "green")
        elif self._state(change) == "accepted":
            self._say(f"Change {change.number} was accepted before.")

    def _reject(self, change: ProposedChange) -> None:
        self._set_aside(change.name)
        first = change.proposals[0]
        again = "" if first.added else f", and will {'fail' if first.edits or first.held else 'drift'} again"
        self._say(f"Rejected change {change.number}. Its steps stay as they are{again}.")

    def _set_aside(self, name: str) -> None:
        self._rejected.add(name)
        if not self._dry_run:
            reject(self._run, name)

    def _refuse(self, what: str, why: str) -> None:
        self._complete = False
        self._say(f"Not applied: {what}: {why}.", "yellow")

    def _finish(self) -> int:
        diff = self._applier.diff()
        saved = [] if self._dry_run else self._applier.save()
        for line in diff:
            self._say(line, next((style for mark, style in _DIFF_STYLES.items() if line.startswith(mark)), ""))
        if saved:
            self._say(f"Updated {', '.join(map(shown_path, saved))}. Run again to confirm.")
        elif diff:
            self._say("Nothing was written (--dry-run).")
        return 0 if self._complete else 1

    def _describe(self, change: ProposedChange) -> None:
        first, state = change.proposals[0], self._state(change)
        steps = counted(len(change.places), "step")
        heading = f"The {' and '.join(first.drift)} drifted in {steps}"
        if first.added:
            heading = f"A new step, for {counted(sum(bool(one.added) for one in change.proposals), 'place')}"
        elif first.edits:
            heading = f"The outcome changed in {steps}"
        elif first.wording:
            heading = f"{' is now '.join(map(quoted, first.wording))}, in {steps}"
        elif change.candidate:
            heading = f"Several controls fit one step; this picks {one_line(change.candidate)}"
        heading = f"{change.number}. {heading}" + f": {change.doubt}" * bool(
            change.doubt and not (first.added or change.candidate)
        )
        self._say(heading + (f" ({state})" if state else ""), "bold")
        for before, after in change.lines:
            for mark, line, style in (("-", before, "red"), ("+", after, "green")):
                if line:
                    self._say(f"  {mark} {line}", style)
        for line in change.varied:
            self._say(f"  If it may vary (--vary {change.number}): {line}")
        if first.added and change.obstacle:
            self._say(f"  {change.obstacle}.", "yellow")
        if not change.lines:
            for name, text in without_snapshot(first.old).items():
                self._say(f"    {written_key(first, name)}: {text}")
            self._say(f"  {change.obstacle or 'Only the snapshot changes'}.", "yellow" if change.obstacle else "")
        self._say(f"  {one_line(first.why)}", "dim")
        for proposals in change.steps:
            devices = ", ".join(dict.fromkeys(proposal.device for proposal in proposals))
            added = proposals[0].added
            where = f"{'after' if added.behind else 'before'} this `{proposals[0].key}`" if added else f"on {devices}"
            self._say(f"  {one_line(proposals[0].place)}, {one_line(where)}")
            for remark in self._remarks(proposals):
                self._say(f"    {remark}", "yellow")
        if first.doubt == STAYED and not state:
            self._say(f"  {ADVICE}", "yellow")
        self._say("")

    def _remarks(self, proposals: list[Proposal]) -> list[str]:
        first, remarks = proposals[0], []
        if first.held and not first.candidate:
            remarks.append("The run stopped here without acting. Check that this is the same control.")
        unchanged = dict.fromkeys(
            result.device
            for result in self._results
            for step in result.steps
            if step.status == "passed" and step.place and step.place.path == Path(first.path)
            if step.place.line == first.line
        )
        if unchanged and not first.added:
            remarks.append(f"It passed as it is on {one_line(', '.join(unchanged))}, so an override may fit better.")
        if not (first.obstacle or any(map(self._applier.is_applied, proposals))):
            remarks += [f"Now {why}." for why in filter(None, [self._applier.obstacle_to(first, "everywhere")])]
        return remarks

    def _state(self, change: ProposedChange) -> str:
        if change.obstacle:
            return "needs an edit by hand"
        wanted = [proposals for proposals in change.steps if proposals[0].name not in self._rejected]
        if wanted and all(any(map(self._applier.is_applied, proposals)) for proposals in wanted):
            return "accepted"
        if change.doubt == STAYED and all(map(self._applier.follows_new_step, change.proposals)):
            return "a new step has been added before it"
        place = change.proposals[0].place
        rivals = (other for other in self._applier.proposals if other.candidate and other.place == place)
        if change.candidate and any(map(self._applier.is_applied, rivals)):
            return "another candidate was chosen"
        return "rejected" if change.name in self._rejected or not wanted else ""

    def _open(self) -> list[ProposedChange]:
        return [change for change in self._changes if not self._state(change)]

    def _nothing_open(self) -> str:
        by_hand = [str(change.number) for change in self._changes if change.obstacle]
        if by_hand:
            return f"Nothing is left to decide, but change {', '.join(by_hand)} needs an edit by hand."
        return f"Nothing {'is left to decide' if self._changes else 'drifted'} in {shown_path(self._run)}."

    def _numbered(self, lists: Sequence[str]) -> list[ProposedChange]:
        known = {str(change.number): change for change in self._changes}
        words = dict.fromkeys(word for text in lists if text != "all" for word in re.split(r"[,\s]+", text.strip()))
        if unknown := [word for word in words if word not in known]:
            raise UsageError(f"there is no change {quoted(unknown[0])}; this run has {counted(len(known), 'change')}")
        return [known[word] for word in words]

    def _view(self, change: ProposedChange) -> None:
        address = f"{self._page().resolve().as_uri()}#change-{change.number}"
        self._say(f"  {address}")
        webbrowser.open(address)

    def _say(self, line: str, style: str = "") -> None:
        self._console.print(Text(printable(line), style))


def traits(change: ProposedChange, scope: Scope) -> str:
    """The models, languages or versions on which it was found. Empty if it cannot be kept to them."""
    found = dict.fromkeys(trait_of(proposal, scope) for proposal in change.proposals)
    return ", ".join(found) * all(found)

"""Proposals as a person reviews them: one change, however many scenarios and devices met it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from replay.evidence.text import fold
from replay.record.outcomes.edits import Edit
from replay.repairs.proposal import STAYED, Proposal, without_snapshot
from replay.scenario.snapshots.outcome_file import parse_line


@dataclass(frozen=True)
class ProposedChange:
    number: int
    """From 1. It depends only on the run, so it is the same in every review of it."""
    proposals: tuple[Proposal, ...]
    """The first tells best what the change is."""

    @property
    def name(self) -> str:
        """An id that is the same in each run that meets this change."""
        return hashlib.sha256(ascii(_identity(self.proposals[0])).encode()).hexdigest()[:16]

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Before and after, for each field that changes. None does where only the snapshot is new."""
        told: dict[object, Proposal] = {}
        for one in self.proposals:
            is_of_words = len(one.edits) == 1 and one.doubt != STAYED
            told.setdefault(_texts(one.edits[0]) if is_of_words else (one.wording,), one)
        return [line for one in told.values() for line in edited_lines(one)]

    @property
    def varied(self) -> list[str]:
        """What is written if it may vary. Empty if it cannot."""
        first = self.proposals[0]
        if not all(one.varies or one.loose for one in self.proposals):
            return []
        if first.loose:
            return [new for _, new in edited_lines(replace(first, new=first.loose))]
        return [f"{edit.into or edit.section}: {edit.new}" for edit in first.varies if edit.new]

    @property
    def obstacle(self) -> str:
        return self.proposals[0].obstacle

    @property
    def candidate(self) -> str:
        return self.proposals[0].candidate

    @property
    def doubt(self) -> str:
        """Why `--accept all` leaves it."""
        if self.proposals[0].added:
            return "it adds a step"
        return (
            "several controls fit" if self.candidate else next((one.doubt for one in self.proposals if one.doubt), "")
        )

    @property
    def places(self) -> list[str]:
        return list(dict.fromkeys(proposal.place for proposal in self.proposals))

    @property
    def steps(self) -> list[list[Proposal]]:
        """For each edit of a step, what each device proposed. One that acted comes first, as it has seen the effect."""
        by_step: dict[object, list[Proposal]] = {}
        for proposal in sorted(self.proposals, key=lambda one: (one.path, one.line)):
            by_step.setdefault((proposal.place, proposal.edits, proposal.added), []).append(proposal)
        return [sorted(proposals, key=lambda proposal: proposal.held) for proposals in by_step.values()]


def changes_in(proposals: Iterable[Proposal]) -> list[ProposedChange]:
    """The proposals grouped into numbered changes.

    New steps come last, so that offering one changes no number. A new text that is the name of a new step's control
    joins that step's change.
    """
    groups: dict[object, list[Proposal]] = {}
    for proposal in sorted(proposals, key=lambda one: one.added.order if one.added else 0):
        if proposal.drift:
            groups.setdefault(_identity(proposal), []).append(proposal)
    numbered = dict(enumerate(groups.values(), 1))
    for number, group in list(numbered.items()):
        if step := next((other for other in groups.values() if _is_text_of(group[0], other[0])), None):
            step += numbered.pop(number)
    return [
        ProposedChange(number, tuple(sorted(group, key=lambda one: bool(one.edits))))
        for number, group in numbered.items()
    ]


def edited_lines(proposal: Proposal) -> list[tuple[str, str]]:
    def line(name: str, text: str) -> str:
        return f"{written_key(proposal, name)}: {text}"

    if proposal.added:
        lines = (text for step in proposal.added.steps for text in step.splitlines())
        return [("", text) for text in lines if not text.lstrip().startswith("snapshot:")]
    if proposal.edits:
        return [
            (edit.old and f"{edit.section}: {edit.old}", edit.new and f"{edit.section}: {edit.new}")
            for edit in proposal.edits
        ]
    old, new = without_snapshot(proposal.old), without_snapshot(proposal.new)
    return [(line(name, text), line(name, new[name])) for name, text in old.items() if new.get(name, text) != text]


def written_key(proposal: Proposal, name: str) -> str:
    """The field's key in YAML, where most steps give their target as the value of their kind."""
    return proposal.key if name == "target" and proposal.key != "swipe" else name


def _identity(proposal: Proposal) -> object:
    """What the proposals of one change share. A label that is renamed on a target and in outcomes is one change."""
    same: object
    if proposal.added:
        same = proposal.why, proposal.added.order
    elif proposal.doubt == STAYED:
        same = STAYED, tuple(sorted(_texts(edit)[1] for edit in proposal.edits if edit.new))
    else:
        same = (
            (proposal.wording and (_core(*proposal.wording),))
            or tuple(_texts(edit) if proposal.doubt else _core(*_texts(edit)) for edit in proposal.edits)
            or tuple(edited_lines(proposal))
            or tuple(without_snapshot(proposal.old).items())
        )
    # Which control is meant is a question of its own for each step.
    return same, proposal.obstacle, proposal.candidate and proposal.place


def _texts(edit: Edit) -> tuple[str, str]:
    """Its old and its new words, in whichever row they stand; or its lines, where only a state differs."""
    old, new = (line and parse_line(line).text for line in (edit.old, edit.new))
    if edit.section == "gone":
        return f"gone: {old}", new
    return (old, new) if old != new else (edit.old, edit.new)


def _core(old: str, new: str) -> tuple[str, str]:
    """The phrase that was reworded, since one message may name something else in each scenario."""
    was, now = old.split(), new.split()
    for end in (0, -1):
        while was and now and was[end] == now[end]:
            del was[end], now[end]
    return (" ".join(was), " ".join(now)) if len(was) > 1 and now else (old, new)


def _is_text_of(proposal: Proposal, step: Proposal) -> bool:
    if not step.added or step.obstacle or len(proposal.edits) != 1:
        return False
    old, new = _texts(proposal.edits[0])
    return not old and fold(new) in map(fold, step.added.texts)

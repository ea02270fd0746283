"""How an outcome would have to be edited for another run of its step to pass."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from replay.evidence.effects.claims import as_written
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import FAULTS, Finding, Kind
from replay.evidence.effects.outcome import SECTIONS, Line, Outcome, Section
from replay.evidence.effects.propose import History, Proposal
from replay.evidence.masks import ANY, common_mask, unmasked_part
from replay.evidence.page import STATES, page_of
from replay.evidence.text import fold, numbers
from replay.scenario.snapshots.outcome_file import dump_line, parse_line
from replay.scenario.snapshots.outcomes import templated
from replay.scenario.variables import escape, fill, names_in
from replay.translations.cldr import money_spans


@dataclass(frozen=True)
class Edit:
    """One line gives way to another. Each is YAML, or empty."""

    section: Section
    old: str = ""
    new: str = ""
    into: Section | None = None
    """Where the new line goes, if not in the old one's place."""
    copies: int = 1
    """How often the section is to have a line that is added. A page may show one text twice."""


@dataclass(frozen=True)
class LineDifference:
    now: Edit
    """The edit to make if this run is right, and the recording is out of date."""
    varies: Edit | None = None
    """The edit to make if both are right, since the text varies."""
    doubt: str = ""
    """Why a person must look at this very one."""
    has_money: bool = False
    is_count: bool = False
    """Only a number or a code with digits differs, which is no sum and not in the row that the step touched."""


def differences(
    findings: Iterable[Finding],
    taken: Outcome,
    written: Outcome,
    live: Transition,
    *,
    scrub: Callable[[str], str] = str,
    variables: Mapping[str, str] | None = None,
) -> list[LineDifference]:
    """One for each fault that an edit of a line can mend. `taken` is `written` with its variables filled in."""
    own = {id(line): pair for (_, line), pair in zip(taken.lines(*SECTIONS), written.lines(*SECTIONS), strict=True)}
    proposal = Proposal(live, "tap", History(typed=list(live.typed.values())))

    def as_line(text: str) -> str:
        return templated(Outcome(key=(Line(text=text),)), variables or {}).key[0].text

    def line_for(finding: Finding, like: Line | None = None) -> Line:
        assert finding.seen
        text = proposal.masked(as_written(replace(finding.seen, text=scrub(finding.seen.text))))
        return replace(like or Line(text=""), text=as_line(text))

    faults, found = [one for one in findings if one.kind in FAULTS], list[LineDifference | None]()
    for missing, new in _in_other_rows(faults):
        if new.seen and id(missing.line) in own and (row := proposal.row_name(new.seen, page_of(live.after))):
            section, old = own[id(missing.line)]
            moved = Edit(section, dump_line(old), dump_line(replace(old, row=as_line(scrub(row)))))
            found.append(LineDifference(moved, None, "a text is in another row", bool(money_spans(new.seen.text))))
            faults = [one for one in faults if one is not missing and one is not new]
    for finding in faults:
        if finding.line and id(finding.line) in own:
            section, old = own[id(finding.line)]
            found.append(_of_line(finding, section, old, line_for(finding, old) if finding.seen else None))
        elif finding.seen and finding.kind in (Kind.NEW, Kind.LEFT):
            found.append(_of_other_text(finding, line_for(finding)))
    counts = Counter(one for one in found if one and one.now.old != one.now.new)
    return [one if one.now.old else replace(one, now=_added(one.now, count, written)) for one, count in counts.items()]


def _in_other_rows(faults: list[Finding]) -> Iterator[tuple[Finding, Finding]]:
    """Each line that is missing from its row, with the same text where that is new."""
    new = [one for one in faults if one.kind is Kind.NEW]
    for missing in faults:
        text = missing.line.text if missing.kind is Kind.MISSING and missing.line and missing.line.row else None
        if twin := next((one for one in new if text and one.seen and one.seen.key == fold(text)), None):
            new.remove(twin)
            yield missing, twin


def _added(edit: Edit, count: int, outcome: Outcome) -> Edit:
    return replace(edit, copies=getattr(outcome, edit.section).count(parse_line(edit.new)) + count)


def edited(outcome: Outcome, edits: Sequence[Edit]) -> Outcome:
    """The outcome with the edits made. An edit whose old line is not there is left out."""
    lines: dict[str, Any] = {section: list(getattr(outcome, section)) for section in SECTIONS}
    for edit in edits:
        own, new = lines[edit.section], [parse_line(edit.new)] if edit.new else []
        if not edit.old:
            own += new * (edit.copies - own.count(new[0]))
        elif (old := parse_line(edit.old)) in own:
            at = own.index(old)
            own[at : at + 1] = [] if edit.into else new
            if edit.into:
                lines[edit.into] += [line for line in new if line not in lines[edit.into]]
    lines = {section: tuple(found) for section, found in lines.items()}
    return replace(outcome, **lines)


def is_made(edit: Edit, outcome: Outcome) -> bool:
    has_new = not edit.new or getattr(outcome, edit.into or edit.section).count(parse_line(edit.new)) >= edit.copies
    return has_new and not (edit.old and parse_line(edit.old) in getattr(outcome, edit.section))


def _of_line(finding: Finding, section: Section, old: Line, new: Line | None) -> LineDifference | None:
    line, seen, written = finding.line, finding.seen, dump_line(old)
    assert line
    has_money = any(money_spans(one.text) for one in (line, seen) if one)
    money = "a sum of money has changed" * has_money
    optional = Edit(section, written, dump_line(Line(text=old.text)), "may")
    if finding.kind is Kind.STAYS:
        return LineDifference(Edit(section, written), optional, "a text that used to go has stayed", has_money)
    if new is None or seen is None:
        return LineDifference(Edit(section, written), optional, money or "a text is missing", has_money)
    if section == "order":
        return None
    if finding.state:
        states: dict[str, Any] = {name: getattr(seen, name) for name in STATES if getattr(old, name) is not None}
        plain = Edit(section, written, dump_line(Line(text=old.text, row=old.row)))
        return LineDifference(Edit(section, written, dump_line(replace(old, **states))), plain, "a state has changed")
    mask = common_mask(fill(old.text, {}), fill(new.text, {})) if not names_in((old, new)) else ANY
    is_count = ANY not in mask and not (has_money or old.row)
    counts = "a number has changed" * (numbers(unmasked_part(old.text)) != numbers(unmasked_part(new.text)))
    doubt = money or counts or "a variable no longer shows" * (not set(names_in(old)) <= set(names_in(new)))
    varies = Edit(section, written, dump_line(replace(old, text=escape(mask))))
    return LineDifference(Edit(section, written, dump_line(new)), varies, doubt, has_money, is_count)


def _of_other_text(finding: Finding, line: Line) -> LineDifference:
    assert finding.seen
    has_money, optional = bool(money_spans(line.text)), Edit("may", new=dump_line(line))
    if finding.kind is Kind.LEFT:
        return LineDifference(Edit("gone", new=dump_line(line)), optional, "a text has gone", has_money)
    if finding.state:
        turned = replace(line, checked=finding.seen.checked)
        return LineDifference(Edit("key", new=dump_line(turned)), None, "another switch was turned")
    section = "briefly" if finding.lasting else finding.section or "shows"
    return LineDifference(Edit(section, new=dump_line(line)), optional, "this text is new", has_money)

"""What the findings of a step say, in a tester's words."""

from collections.abc import Sequence

from replay.base.errors import Candidate, Place, Unverified
from replay.base.files import from_here
from replay.base.text import counted, quoted
from replay.evidence.controls import controls
from replay.evidence.effects.change import TextChanges, change_between
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.findings import FAULTS, Finding, Kind
from replay.evidence.effects.outcome import Line
from replay.evidence.effects.readings import changed
from replay.evidence.matching.captions import caption_of
from replay.evidence.page import Item, Page
from replay.evidence.selectors.target import show
from replay.evidence.text import words

_TOLD = 3
_LONGEST = 200


class OutcomeDiffers(Unverified):
    """The step's outcome did not show. A repair is made from its findings."""

    findings: Sequence[Finding] = ()
    is_elsewhere = False
    """Another page has opened than in the recording."""

    @property
    def is_final(self) -> bool:
        """Whether the step has failed whatever a later reading shows, as after an error in a toast."""
        return any(finding.lasting for finding in self.findings)


def refusal_for(findings: Sequence[Finding], live: Transition, *, action: str = "step") -> OutcomeDiffers:
    """The error for a failed step: some findings are faults, or none shows that the step did anything."""
    faults = sorted((one for one in findings if one.kind in FAULTS), key=_rank)
    change = change_between(live.before, live.after)
    lines = [one for one in findings if one.line and one.section in ("key", "shows")]
    lost = [one for one in lines if one.kind in FAULTS]
    wanted = [one for one in (*lost, *faults, *findings) if one.line or one.reason]
    expected = "; ".join(dict.fromkeys(map(claim_of, wanted[:1])))
    if changed_nothing(live) and not any(one.section == "drawn" and one.seen for one in faults):
        refusal = OutcomeDiffers(f"the {action} changed nothing", expected=expected)
    elif not faults:
        refusal = OutcomeDiffers(
            "the effect held before the step, so it proves nothing", expected=expected, seen=told(change)
        )
    elif (
        not change.same_page
        and 2 * len(lost) > len(lines) > 1
        and (title := _title(change))
        and not _is_expected(title, findings)
    ):
        refusal = OutcomeDiffers(f"another page opened: {title.text[:_LONGEST]}", expected=expected, seen=told(change))
        refusal.is_elsewhere = True
    else:
        refusal = _for_faults(faults, change)
    refusal.findings = findings
    return refusal


def changed_nothing(live: Transition) -> bool:
    return not (changed(live.before, live.after, live.point) or change_between(live.before, live.after).news)


def explanation_of(findings: Sequence[Finding]) -> str:
    """What was checked on a step that passed, and what was not."""

    def of(kind: Kind) -> list[Finding]:
        return [one for one in findings if one.kind is kind]

    came = list(dict.fromkeys(claim_of(one, place=False) for one in of(Kind.CAME)))
    said = came[:_TOLD] + [f"{counted(len(came) - _TOLD, 'more line')} as recorded"] * (len(came) > _TOLD)
    said += [_drift(one) for one in of(Kind.DRIFT)[:_TOLD]]
    if unseen := [one for one in of(Kind.UNSEEN) if one.section != "key"]:
        said.append(f"not seen: {counted(len(unseen), 'line')} beyond the screen's edge")
    unchecked = [f"{_name(one)}, since {one.reason}" for one in of(Kind.UNKNOWN)]
    unchecked += [f"{_name(one)}, which is beyond the screen's edge" for one in of(Kind.UNSEEN) if one.section == "key"]
    more = [f"{len(unchecked) - _TOLD} more"] * (len(unchecked) > _TOLD)
    return "; ".join(said + ["not checked: " + "; ".join(unchecked[:_TOLD] + more)] * bool(unchecked))


def claim_of(finding: Finding, *, place: bool = True) -> str:
    """What the finding's line expects, in words. With `place`, also the file and line where that is written."""
    line = finding.line
    if line is None:
        return finding.reason
    verb = {"gone": "goes", "order": "comes in its order", "drawn": "is drawn"}.get(finding.section or "", "shows")
    return f"{_line(line)} {verb}" + (_where(line) if place else "")


def told(change: TextChanges) -> str:
    """The first few texts that the step brought, changed or took, in words."""
    said = [
        f"{quoted(old.text, 40)} now says {quoted(new.text, 40)}" for new, old in change.altered.items() if not new.icon
    ]
    said += [f"{quoted(one.text, 40)} appeared" for one in change.news if not (one.icon or one in change.altered)]
    said += [f"{quoted(one.text, 40)} went" for one in change.gone if change.same_page and not one.icon]
    more = [f"{len(said) - _TOLD} more changes"] * (len(said) > _TOLD)
    return "; ".join(said[:_TOLD] + more) or "no text changed"


def _for_faults(faults: Sequence[Finding], change: TextChanges) -> OutcomeDiffers:
    """The error that names the most telling fault, and lists a few of the others."""
    field = next(
        (one for one in faults if one.kind is Kind.NEW and one.seen and _names_field(one.seen, change.after)), None
    )
    first = field or faults[0]
    line, seen = first.line, quoted(first.seen.text, _LONGEST) if first.seen else ""
    expected = _line(line) + _where(line) if line else "no such text"
    if first.echoed:
        expected = f"{quoted(first.echoed, _LONGEST)}, which is {expected} with what this run gave for its `inputs`"
    if field and field.seen:
        reason = f"the form has a new field: {field.seen.text[:_LONGEST]}"
    elif first.kind is Kind.NEW:
        reason = "a switch was turned that the outcome does not name" if first.state else "a new text shows"
        seen += f" ({first.reason})" * bool(first.reason)
    elif first.kind is Kind.CHANGED:
        reasons = {"order": "the rows are in another order", "drawn": "the drawn text is not as recorded"}
        reason = reasons.get(
            first.section or "", "a state is not as recorded" if first.reason else "a text is not as recorded"
        )
        seen += f", {first.reason}" * bool(first.reason)
    elif first.kind is Kind.STAYS:
        reason, expected = "a text that should have gone is still there", claim_of(first)
    elif first.kind is Kind.LEFT:
        reason, expected, seen = "a text has gone that stayed in the recording", seen, told(change)
    elif line:
        reason, seen = "a text is missing", told(change)
    else:
        reason, expected, seen = "the step did not have its effect", first.reason, told(change)
        if first.recorded:
            reason, expected = first.reason, f"rows such as {quoted(first.recorded.text, 40)}"
    others = [_brief(one) for one in faults if one is not first]
    seen += "".join(f"; {text}" for text in others[:_TOLD]) + f"; {len(others) - _TOLD} more" * (len(others) > _TOLD)
    marked = [Candidate("what differs", first.seen.box)] if first.seen and not first.seen.box.empty else []
    return OutcomeDiffers(reason, expected=expected, seen=seen, candidates=marked * (first.kind is not Kind.LEFT))


def _rank(finding: Finding) -> tuple[bool, bool, int, bool]:
    is_icon = bool(finding.seen and finding.seen.icon)
    return not finding.lasting, is_icon, FAULTS.index(finding.kind), finding.section != "key"


def _brief(fault: Finding) -> str:
    seen = quoted(fault.seen.text, 40) if fault.seen else ""
    if fault.kind is Kind.CHANGED:
        return f"{seen} for {_name(fault)}"
    words = {Kind.NEW: f"{seen} is new", Kind.STAYS: f"{seen} is still there", Kind.LEFT: f"{seen} has gone"}
    return words.get(fault.kind) or (f"{_name(fault)} is missing" if fault.line else f"not so: {fault.reason}")


def _drift(finding: Finding) -> str:
    seen = quoted(finding.seen.text, 60) if finding.seen else ""
    said = f"{_name(finding)} reads {seen}" if finding.line else f"{seen} shows" * bool(seen)
    return ", ".join(filter(None, (said, finding.reason)))


def _name(finding: Finding) -> str:
    return quoted(finding.line.text, 60) if finding.line else "the outcome"


def _line(line: Line) -> str:
    return quoted(line.text, _LONGEST) if line == Line(text=line.text) else show(line.as_target())


def _where(line: Line) -> str:
    return f" ({Place(from_here(line.place.path), line.place.line)})" if line.place else ""


def _title(change: TextChanges) -> Item | None:
    """The text that most likely names the page: the first that is no control, if that is in its upper half."""
    texts = [one for one in change.news if words(one.text) and not one.icon]
    top = [one for one in texts if not (one.control or one.feed) and 2 * one.box.top < change.after.screen.size[1]]
    return min(top or texts, key=lambda one: (one.box.top, one.box.left), default=None)


def _is_expected(item: Item, findings: Sequence[Finding]) -> bool:
    return any(one.seen is item and one.kind in (Kind.CAME, Kind.HELD) for one in findings)


def _names_field(item: Item, page: Page) -> bool:
    """Whether the text is a field's hint, or the caption above an empty field."""
    shown = controls(page.screen)
    after = next((one for one in shown if one.node.order > item.node.order and (one.interactive or one.labels)), None)
    own = next((one for one in shown if item.node in one.parts), None)
    is_caption = (
        after is not None and after.role == "field" and not after.node.text and bool(caption_of(after.box, own))
    )
    return (item.node.role == "field" and not item.is_value) or (is_caption)

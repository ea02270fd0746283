"""The assertion that is meant by a selector and a kind. It must hold now, or it would fail every replay."""

from dataclasses import replace
from typing import Literal, get_args

from replay.base.errors import UsageError
from replay.base.text import normalise
from replay.evidence.controls import control_of
from replay.evidence.search.locate import find_all, locate, selector_for
from replay.evidence.selectors.select import find_choices
from replay.evidence.selectors.target import Target
from replay.record.fields import content
from replay.scenario import steps
from replay.scenario.privacy.secrets import MASK
from replay.screen import Node, Screen

AssertionKind = Literal["visible", "not_visible", "text", "state", "count"]
KINDS: tuple[AssertionKind, ...] = get_args(AssertionKind)


def assertion_for(kind: AssertionKind, target: Target, screen: Screen) -> steps.Assertion:
    if kind == "not_visible":
        return steps.AssertNotVisible(target=target)
    if kind == "count":
        return steps.AssertCount(target=target, equals=len(find_choices(target, screen)))
    if kind == "visible":
        return steps.AssertVisible(target=target)
    node = locate(target, screen).node
    if kind == "state":
        if not (node and (state := state_to_assert(node, screen))):
            raise UsageError("that control has no state to assert")
        return steps.AssertState(target=target, **state)  # type: ignore[arg-type]
    part = labelled_part(node, screen) if node else None
    if part is None:
        raise UsageError("that control has no text")
    named = target if part is node else selector_for(part, screen)
    return steps.AssertText(target=_not_by_text(named, part, screen), equals=normalise(text_of(part, screen)))


def target_to_read(target: Target, screen: Screen) -> Target:
    """The target for a `read` step. It cannot name the text, which may be another in each run."""
    step = assertion_for("text", target, screen)
    assert isinstance(step, steps.AssertText)
    if MASK in str(step.equals):
        raise UsageError("that text is masked, so it cannot be read")
    if step.target.text == step.equals:
        raise UsageError("that selector holds the text that is to be read; pick the control by its id or its place")
    return step.target


def labelled_part(node: Node, screen: Screen) -> Node | None:
    """The node itself if it has text, or else the first part of its control that has."""
    control = control_of(node, screen)
    return next((part for part in (node, *(control.parts if control else ())) if part.text), None)


def text_of(node: Node, screen: Screen) -> str:
    part = labelled_part(node, screen)
    return "" if part is None else content(part) if part.role == "field" else part.text


def state_to_assert(node: Node, screen: Screen) -> dict[str, bool]:
    """The one state that says most about this control."""
    control = control_of(node, screen)
    switches = [part for part in (control.parts if control else [node]) if part.checkable]
    if switches:
        return {"checked": switches[0].checked}
    if node.selected:
        return {"selected": True}
    return {"enabled": control.node.enabled} if control and control.interactive else {}


def _not_by_text(target: Target, node: Node, screen: Screen) -> Target:
    """The target, by id in place of its text if that is unique.

    Otherwise a wrong text would fail as a missing control, which says less.
    """
    by_id = replace(target, text=None, id=node.id)
    return by_id if target.text and node.id and find_all(by_id, screen) == [node] else target

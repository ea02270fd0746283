"""Steps that only look: assertions on the tree, waits, conditions and reading text. None of them drifts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from replay.base.errors import Candidate, Conflict, NotFound, Unverified
from replay.base.text import normalise, quoted
from replay.evidence.controls import shown_boxes
from replay.evidence.locate import find_all, show
from replay.evidence.match import Match
from replay.evidence.reconcile.check import reconcile
from replay.evidence.select import STATES, state_of, text_fits
from replay.evidence.target import Target
from replay.evidence.written import written_matches
from replay.run.again import LookAgain
from replay.run.aiming import Sight, Sighting
from replay.run.attempt import Attempt
from replay.run.settling import settled
from replay.run.stage import Stage
from replay.run.switches import switch_of
from replay.run.titles import show_text
from replay.scenario import steps
from replay.scenario.prepare import device_matches
from replay.scenario.privacy.fields import is_secret_field
from replay.screen import Node, Screen


def look_at(
    stage: Stage,
    attempt: Attempt,
    target: Target,
    check: Callable[[Sighting], None] = lambda _: None,
    *,
    scroll: bool = True,
) -> Sighting:
    """The target, once it is visible and passes the check."""
    sight = Sight(stage, attempt, target, scroll=scroll)

    def holds(screen: Screen) -> Sighting:
        sighting = sight.seen(screen)
        attempt.match = sighting.match
        check(sighting)
        return sighting

    sighting = stage.poller.until(attempt, holds)
    attempt.found(sighting.match)
    return sighting


def assert_visible(stage: Stage, attempt: Attempt, step: steps.AssertVisible) -> None:
    look_at(stage, attempt, _literal(step.target))
    attempt.effect = "it is visible"


def assert_not_visible(stage: Stage, attempt: Attempt, step: steps.AssertNotVisible | steps.WaitFor) -> None:
    def absent(screen: Screen) -> None:
        if shown := _visible(_literal(step.target), screen):
            candidates = [Candidate("still visible", match.box) for match in shown]
            raise Unverified(f"{show(step.target)} is visible", candidates=candidates, pixels_may_help=True)

    _hold_twice(stage, attempt, absent)
    attempt.effect = "it is not visible"


def wait_for(stage: Stage, attempt: Attempt, step: steps.WaitFor) -> None:
    if step.gone:
        assert_not_visible(stage, attempt, step)
        return
    look_at(stage, attempt, step.target, scroll=False)
    attempt.effect = "it is visible"


def assert_text(stage: Stage, attempt: Attempt, step: steps.AssertText) -> None:
    def says(sighting: Sighting) -> None:
        text = _text_of(stage, sighting, step.target)
        if not text_fits(step.equals, text):
            node = sighting.match.node
            secret = node is not None and is_secret_field(node, sighting.screen, stage.settings.privacy)
            seen = "another secret text" if secret else quoted(text, 200)
            raise Unverified("the text differs", expected=show_text(step.equals), seen=seen)

    look_at(stage, attempt, step.target, says)
    attempt.effect = "the text matches"


def assert_state(stage: Stage, attempt: Attempt, step: steps.AssertState) -> None:
    wanted = {state: getattr(step, state) for state in STATES if getattr(step, state) is not None}

    def has_state(sighting: Sighting) -> None:
        node = _node_of(sighting, step.target)
        seen = {state: _state_of(node, state, sighting.screen) for state in wanted}
        if seen != wanted:
            raise Unverified("the state differs", expected=_show_states(wanted), seen=_show_states(seen))

    look_at(stage, attempt, step.target, has_state)
    attempt.effect = _show_states(wanted)


def assert_count(stage: Stage, attempt: Attempt, step: steps.AssertCount) -> None:
    def counts(screen: Screen) -> None:
        shown = _visible(_literal(step.target), screen)
        if len(shown) != step.equals:
            candidates = [Candidate("a match", match.box) for match in shown[:10]]
            raise Unverified(
                "the count differs", expected=str(step.equals), seen=str(len(shown)), candidates=candidates
            )

    _hold_twice(stage, attempt, counts)
    attempt.effect = f"{step.equals} are visible"


def assert_toast(stage: Stage, attempt: Attempt, step: steps.AssertToast) -> None:
    def toasted(screen: Screen) -> None:
        if not (screen.toast and text_fits(step.text, screen.toast)):
            seen = quoted(screen.toast) if screen.toast else "no toast since the last action"
            raise Unverified("the toast did not show", expected=show_text(step.text), seen=seen)

    stage.poller.until(attempt, toasted)
    attempt.effect = "the toast showed"


def assert_app(stage: Stage, attempt: Attempt, step: steps.AssertApp) -> None:
    def in_front(screen: Screen) -> None:
        if screen.package != step.package:
            raise Unverified("another app is in the foreground", expected=step.package, seen=screen.package or "none")

    stage.poller.until(attempt, in_front)
    attempt.effect = "it is in the foreground"


def read(stage: Stage, attempt: Attempt, step: steps.Read) -> None:
    sighting = look_at(stage, attempt, step.target)
    text, node = _text_of(stage, sighting, step.target), sighting.match.node
    if node and is_secret_field(node, sighting.screen, stage.settings.privacy):
        stage.secrets.add(text)
    stage.variables[step.into] = text
    attempt.effect = f"{step.into} is {quoted(stage.scrub(text))}"


def condition_holds(stage: Stage, attempt: Attempt, condition: steps.Condition) -> bool:
    """Judged on the screen once it has come to rest; a condition does not wait for its subject."""
    if condition.device and not device_matches(condition.device, stage.remote.device.traits):
        return False
    if not all(text_fits(text, stage.variables.get(name, "")) for name, text in condition.variables.items()):
        return False
    looks = [(target, shown) for target, shown in ((condition.visible, True), (condition.not_visible, False)) if target]
    if not looks:
        return True
    drawn = any(target.image or target.ocr for target, _ in looks)
    screen = settled(stage, attempt, pixels=drawn or stage.remote.policy == "check")
    return all(bool(_visible(target, screen)) == shown for target, shown in looks)


def _hold_twice(stage: Stage, attempt: Attempt, check: Callable[[Screen], None]) -> None:
    """In mid-transition anything can be missing, so one reading does not prove an absence or a count."""
    held = False

    def twice(screen: Screen) -> None:
        nonlocal held
        held_before, held = held, False
        check(screen)
        held = True
        if not held_before:
            pixels = stage.remote.policy == "check" or screen.pixels is not None
            raise LookAgain("it holds", Unverified("it did not hold for two readings in a row"), pixels=pixels)

    stage.poller.until(attempt, twice)
    attempt.used("tree", *(["pixels"] if attempt.before and attempt.before.pixels else []))


def _visible(target: Target, screen: Screen) -> list[Match]:
    """Every match that the user can see."""
    if target.image or target.ocr:
        matches = _drawn(target, screen)
    else:
        boxes = shown_boxes(screen)
        matches = [Match(point=boxes[node].centre, box=boxes[node], node=node) for node in find_all(target, screen)]
    shown = []
    for match in matches:
        with suppress(Conflict):
            shown.append(reconcile(target, match, screen))
    return shown


def _drawn(target: Target, screen: Screen) -> list[Match]:
    if screen.pixels is None:
        raise Unverified(f"{show(target)} needs a screenshot, and there is none", pixels_may_help=True)
    try:
        return written_matches(target, screen, every=True)
    except NotFound:
        return []


def _literal(target: Target) -> Target:
    """Being there is all that is asserted, so a recording must not stand in for the fields."""
    return target if target.drawn else replace(target, recording=None)


def _node_of(sighting: Sighting, target: Target) -> Node:
    if sighting.match.node is None:
        raise Unverified(f"{show(target)} is only drawn, so it has no state to read")
    return sighting.match.node


def _text_of(stage: Stage, sighting: Sighting, target: Target) -> str:
    """A node's own text; a container's texts, joined by spaces; or what is drawn, for a spot with no node."""
    node, pixels = sighting.match.node, sighting.screen.pixels
    if node is None and pixels:
        from replay.evidence.vision.ocr import read_line

        return read_line(pixels, sighting.match.box).text
    node = _node_of(sighting, target)
    if node.role == "field":
        return "" if node.text == node.hint else normalise(node.text)
    return normalise(node.text or " ".join(part.text for part in node.walk()) or "") or normalise(node.desc)


def _state_of(node: Node, state: str, screen: Screen) -> bool:
    if state == "checked":
        return switch_of(node, screen).checked
    return bool(state_of(node, state, screen))


def _show_states(states: dict[str, bool]) -> str:
    return ", ".join(state if value else f"not {state}" for state, value in states.items())

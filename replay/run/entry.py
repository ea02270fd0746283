"""Steps that put text into a field, and read it back."""

from replay.base.errors import Candidate, NotFound, Unverified
from replay.base.text import quoted
from replay.device import actions
from replay.evidence.effects.typed import reads_back
from replay.evidence.locate import show
from replay.evidence.target import Target
from replay.run.aiming import Sighting, aim_approved
from replay.run.attempt import Attempt
from replay.run.fields import same_field
from replay.run.keyboard import await_keyboard
from replay.run.stage import Stage
from replay.run.verifying import await_effect, await_stated_effect
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.screen import Node, Screen

_FOCUSED_FIELD = Target(role="field", focused=True)


def type_text(stage: Stage, attempt: Attempt, step: steps.Type) -> None:
    before = _fill(stage, attempt, step, step.into or _FOCUSED_FIELD, step.text)
    if not step.enter:
        await_stated_effect(stage, attempt, step, before)
        await_keyboard(stage, attempt)
        return
    if attempt.doubt:
        raise attempt.doubt
    # Closing the keyboard may be all that the key does, and that shows only if it had come up.
    await_keyboard(stage, attempt)
    typed = stage.remote.current()
    stage.remote.send(attempt, actions.PressKey("enter"))
    if step.expect is not None:
        await_effect(stage, attempt, step, typed)
        return

    def moved_on(screen: Screen) -> None:
        # Closing the keyboard or passing focus on is all that many action keys do.
        if screen.fingerprint == typed.fingerprint and screen.keyboard == typed.keyboard:
            raise Unverified("the action key changed nothing", expected="some change, or `expect: nothing`")

    stage.poller.until(attempt, moved_on, interruptible=False)
    attempt.doubt = None


def clear_field(stage: Stage, attempt: Attempt, step: steps.Clear) -> None:
    await_stated_effect(stage, attempt, step, _fill(stage, attempt, step, step.target, ""))
    await_keyboard(stage, attempt)


def _fill(stage: Stage, attempt: Attempt, step: steps.ActionStep, target: Target, text: str) -> Screen:
    """Returns the screen from before the text went in."""
    if is_card_number(text):
        stage.secrets.add(text)
    sighting = aim_approved(stage, attempt, target)
    field = _field_of(sighting, target)
    if is_secret_field(field, sighting.screen, stage.settings.privacy):
        stage.secrets.add(text)
    secret = stage.secrets.found_in(text)
    point = sighting.match.point if field.bounds.holds(sighting.match.point) else None
    stage.remote.act(attempt, actions.SetText(field, text, point))

    def holds_text(screen: Screen) -> None:
        now = same_field(field, screen)
        if now is None and step.expect:
            return  # A code field may submit itself once it is full; the stated effect is then the evidence.
        if now is None:
            raise Unverified("the field is gone, so its text cannot be read back; say what follows with `expect`")
        if not reads_back(text, now):
            raise Unverified(
                "the field does not hold what was typed",
                expected="the secret" if secret else quoted(text),
                seen="something else" if secret else quoted(now.text),
                candidates=[Candidate("the field", now.bounds)],
            )
        attempt.effect = "the text reads back" if text else "the field is empty"
        attempt.doubt = None

    try:
        stage.poller.until(attempt, holds_text)
    finally:
        # A secret that arrived garbled is still most of a secret.
        if secret and attempt.after and (now := same_field(field, attempt.after)) and not now.password:
            stage.secrets.add(now.text if now.text != now.hint else "")
    return sighting.screen


def _field_of(sighting: Sighting, target: Target) -> Node:
    """The node itself, the field that it labels from inside, or the one field in it."""
    node = sighting.match.node
    if node:
        around = [part for part in (node, *node.ancestors()) if part.role == "field"]
        inside = [part for part in node.walk() if part.role == "field"]
        if around or len(inside) == 1:
            return (around or inside)[0]
    candidates = [Candidate(node.role if node else "a drawn spot", sighting.match.box)]
    raise NotFound(f"{show(target)} is not a text field", candidates=candidates)

"""A page that one run has as nodes, and the other only as pixels."""

from dataclasses import replace
from functools import partial

import pytest

import replay
from replay.base.errors import Unverified
from replay.evidence.effects.effect import Act, Transition
from replay.evidence.effects.findings import Kind
from replay.evidence.effects.outcome import Outcome
from replay.evidence.effects.verify import findings_of
from replay.evidence.reconcile.switches import drawn_state
from replay.screen.node import WebFacts
from tests.evidence.drawing import node, repainted, screen, text

VIEW = (0, 160, 720, 1280)
TAP = Act("tap", (360, 300))
describe_effect, verify = partial(replay.describe_effect, step=TAP), partial(replay.verify, point=TAP.point)


def page(*lines):
    texts = (text(line, (40, 200 + 80 * at, 680, 260 + 80 * at)) for at, line in enumerate(lines))
    return screen(node("WebView", VIEW, *texts, web=WebFacts(page="A")), drawn=True)


def opaque(*lines):
    return screen(node("WebView", VIEW)).with_pixels(page(*lines).pixels)


@pytest.mark.parametrize(("recorded", "live"), [(page, opaque), (opaque, page)])
def test_its_words_are_read_from_the_pixels(recorded, live):
    effect = describe_effect(recorded("Your trip"), recorded("Your trip", "The seat is booked"))
    verdict = verify(effect, live("Your trip"), live("Your trip", "The seat is booked"))
    assert '"The seat is booked" is drawn' in verdict.explanation
    with pytest.raises(Unverified, match="No seats are left"):
        verify(effect, live("Your trip"), live("Your trip", "No seats are left"))


def test_a_page_that_had_nodes_before_the_step_is_loading_and_not_opaque():
    effect = describe_effect(page("Your trip"), page("The seat is booked"))
    with pytest.raises(Unverified, match="missing"):
        verify(effect, page("Your trip"), opaque("The seat is booked"))


def test_a_text_that_should_go_is_looked_for_and_pixels_are_asked_for():
    before = "Your trip", "Cancel the seat", "Window side"
    effect = describe_effect(page(*before), page("Your trip", "", "Window side"))
    verify(effect, opaque(*before), opaque("Your trip", "", "Window side"))
    with pytest.raises(Unverified):
        verify(effect, opaque(*before), opaque(*before))
    with pytest.raises(Unverified) as refusal:
        verify(effect, opaque(*before), opaque().with_pixels(None))
    assert refusal.value.pixels_may_help


def test_a_switch_with_no_node_is_told_by_its_recorded_looks():
    def switch(fill, top=200):
        box = node("CheckBox", (40, top, 680, top + 60), checkable=True, checked=fill == "blue")
        shown = screen(node("WebView", VIEW, box), drawn=True)
        return repainted(shown, lambda pen: pen.rectangle((50, top + 10, 90, top + 50), fill, "gray", 3))

    looks = Transition(switch("white"), switch("blue"), (300, 230))
    states = [drawn_state(switch(fill, 500), (305, 534), looks) for fill in ("white", "blue", "red")]
    assert states == [False, True, None]
    assert drawn_state(switch("white"), (305, 900), looks) is None


def test_a_drawn_field_may_show_what_was_typed_and_nothing_else_beside_it():
    def form(value, beside="", view=True):
        field = node("EditText", (40, 270, 340, 330), text=value, clickable=True, focused=bool(value))
        parts = text("Your name", (40, 200, 680, 260)), field, text(beside, (400, 270, 700, 330))
        shown = screen(node("WebView", VIEW, *parts, web=WebFacts(page="A")), drawn=True)
        return shown if view else screen(node("WebView", VIEW)).with_pixels(shown.pixels)

    effect = replay.describe_effect(form(""), form("Ada Byron"), step=Act("type", (200, 300)))
    effect = replace(effect, recording=replace(effect.recording, outcome=Outcome()))

    def new_texts(after):
        found = findings_of(effect, Transition(form("", view=False), after, (200, 300)))
        return [one.seen.text for one in found if one.kind is Kind.NEW]

    assert new_texts(form("Ada Byron|", view=False)) == []
    assert new_texts(form("Ada Byron", "Name is taken", view=False)) == ["Name is taken"]

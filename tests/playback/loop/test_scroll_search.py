"""The search for a target by scrolling."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from replay import Target, Unverified, describe, describe_effect
from replay.device.actions import Swipe, Tap
from replay.evidence.effects.effect import Act, Effect
from replay.evidence.touch import node_at
from replay.playback.player import Player
from replay.scenario import steps
from tests.evidence.drawing import button, node, screen, text
from tests.playback.scripted import ScriptedDevice


class Springy(ScriptedDevice):
    """A list at both of its ends, which gives way a little to each swipe."""

    def read(self, *, pixels):
        top = 200 + 10 * (len(self.performed) % 2)
        rows = (button(name, (0, top + 300 * at, 720, top + 300 * (at + 1))) for at, name in enumerate("ABC"))
        return screen(node("ListView", (0, 200, 720, 1280), *rows, scrollable=True))


@pytest.mark.parametrize("device", [Springy()])
def test_a_bounce_is_the_end_of_a_list(device, play):
    assert play("- tap: Z", using={"timeout": 0.3}).failure.kind == "NotFound"
    assert 1 <= len(device.performed) <= 4


class Shelves(ScriptedDevice):
    """A page of strips that scroll sideways. It shows one strip at a time, and one film of each."""

    FILMS = (("Alien", "Brazil"), ("Casablanca", "Dune"), ("Elf", "Fargo"))

    def __init__(self, shelf=0, film=0):
        super().__init__()
        self.shelf, self.film = shelf, film

    def read(self, *, pixels):
        film = button("Playing" if self.tapped else self.FILMS[self.shelf][self.film], (100, 300, 600, 500))
        strip = node("HorizontalScrollView", (0, 280, 720, 520), film, scrollable=True)
        return screen(node("ScrollView", (0, 200, 720, 1280), strip, scrollable=True))

    def perform(self, action):
        if isinstance(action, Tap):
            self.tapped.append(node_at(self.read(pixels=False), action.point).text)
        elif isinstance(action, Swipe) and action.start[1] == action.end[1]:
            self.film = int(action.end[0] < action.start[0])
        elif isinstance(action, Swipe):
            self.shelf, self.film = min(max(self.shelf + (1 if action.end[1] < action.start[1] else -1), 0), 2), 0


def test_each_strip_is_searched_as_the_page_brings_it_in(settings):
    device, target = Shelves(), describe(Shelves(1, 1).read(pixels=False), 300, 400)
    with Player(device, replace(settings, timeout=5), clock=device.clock).session("films") as session:
        session.execute(steps.Tap(target=target))
    assert device.tapped == ["Dune"]


class Inbox(ScriptedDevice):
    """A list with a floating button over the end of its last row."""

    def __init__(self):
        super().__init__()
        self.top = 0

    def read(self, *, pixels):
        tops = {f"Mail {letter}": self.top + 160 * at for at, letter in enumerate("ABCDEFGH")}
        rows = (button(name, (0, top, 720, top + 160)) for name, top in tops.items() if top >= 0)
        return screen(
            node("ListView", (0, 0, 720, 1280), *rows, scrollable=True), button("New", (580, 1140, 700, 1260))
        )

    def perform(self, action):
        self.performed.append(action)
        self.top += action.end[1] - action.start[1]


@pytest.mark.parametrize(("row", "strokes"), [("Mail H", 2), ("Mail G", 1)])
def test_a_row_is_scrolled_clear_of_a_floating_button_before_it_is_swiped_open(settings, row, strokes):
    device = Inbox()
    with Player(device, replace(settings, timeout=5), clock=device.clock).session("mail") as session:
        session.execute(steps.Swipe(direction="left", target=Target(text=row), expect=Effect()))
    assert len(device.performed) == strokes
    assert node_at(device.read(pixels=False), device.performed[-1].start).text == row


class Chores(ScriptedDevice):
    """A button above a list, to whose end it adds a row."""

    def __init__(self, height, adds="Weed"):
        super().__init__()
        self.names, self.top, self.height, self.adds = ["Sweep", "Dust", "Mop", "Iron"], 200, height, adds

    def read(self, *, pixels):
        tops = {name: self.top + 200 * at for at, name in enumerate(self.names)}
        rows = (text(name, (0, top, 720, top + 200)) for name, top in tops.items() if 200 <= top <= self.height - 200)
        chores = node("ScrollView", (0, 200, 720, self.height), *rows, scrollable=True)
        return screen(button("Add", (0, 0, 720, 200)), chores, size=(720, self.height))

    def perform(self, action):
        if isinstance(action, Tap):
            self.names += filter(None, [self.adds])
        else:
            self.top = 0 if action.end[1] < action.start[1] else 200


@pytest.mark.parametrize(("adds", "status"), [("Weed", "unchecked"), ("Cook", "failed"), (None, "failed")])
def test_what_a_step_adds_below_the_fold_is_scrolled_to(settings, adds, status):
    tall = Chores(1280)
    before = tall.read(pixels=False)
    tall.perform(Tap((360, 100)))
    effect = describe_effect(before, tall.read(pixels=False), step=Act("tap", (360, 100)))
    outcome = nullcontext() if status == "unchecked" else pytest.raises(Unverified)
    with (
        Player(device := Chores(1000, adds), replace(settings, timeout=0.5), clock=device.clock).session(
            "chores"
        ) as session,
        outcome,
    ):
        assert session.execute(steps.Tap(target=Target(text="Add"), expect=effect)).status == status

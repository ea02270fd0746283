"""An outcome must be seen whole, and must still hold before the next touch and at the end."""

from dataclasses import replace

import pytest

from replay.device import actions
from replay.playback.player import Player
from replay.results.summary import tally
from replay.scenario.load import load_scenario
from tests.evidence.drawing import node, screen, text
from tests.playback.scripted import APP, Control, ScriptedDevice, label
from tests.record.notes import start


class Club(ScriptedDevice):
    """It shows "Joined" at once. `answer` is what the server has made of that by a later reading."""

    def __init__(self, answer=lambda club: club.page("Joined")):
        super().__init__()
        self._answer = answer
        self.page("Join")

    def page(self, standing, *more):
        join = Control(standing, "join", on_tap=self._join)
        self.show(label("Trail runners", "title"), join, self.leads_to("Done", label("Clubs", "title")), *more)

    def _join(self):
        self.page("Joined")
        self.controls[-1].enabled = False
        verified = self.readings + 1
        self.on_read = lambda: self.readings == verified + 1 and self._answer(self)


ANSWERS = {
    "took the change back": lambda club: club.page("Join"),
    "a new text shows": lambda club: club.page("Joined", label("Не удалось вступить")),
}


@pytest.mark.parametrize("reason", ANSWERS)
@pytest.mark.parametrize("taps", [("Join",), ("Join", "Done")], ids=["at the end", "before the next touch"])
def test_a_late_refusal_fails_in_any_language(settings, taps, reason):
    scenario = load_scenario(start(settings, *taps, device=Club()).recorder.path)
    sound = Club()
    assert Player(sound, settings, clock=sound.clock).play(scenario).status == "passed"
    result = Player(club := Club(ANSWERS[reason]), settings, clock=club.clock).play(scenario)
    assert "did not last" in result.failure.reason and reason in result.failure.reason
    assert club.tapped == ["Join"]


@pytest.mark.parametrize("comes_back", [True, False])
@pytest.mark.parametrize("taps", [("Join",), ("Join", "Done")], ids=["at the end", "before the next touch"])
def test_a_text_that_is_missing_while_the_page_is_redrawn_gets_time_to_come_back(settings, taps, comes_back):
    def redraw(club):
        club.page("Joined")
        club.controls[1].text, later = "", club.readings + 3
        club.on_read = lambda: comes_back and club.readings == later and club.page("Joined")

    scenario = load_scenario(start(settings, *taps, device=Club()).recorder.path)
    result = Player(club := Club(redraw), replace(settings, timeout=5), clock=club.clock).play(scenario)
    assert (result.status, club.tapped) == (("passed", list(taps)) if comes_back else ("failed", ["Join"]))


def test_a_written_wait_may_need_the_app_to_go_on(settings):
    path = start(settings, "Join", device=Club()).recorder.path
    path.write_text(path.read_text() + "  - wait_for: Welcome aboard\n")
    club = Club(lambda club: club.page("Member", label("Welcome aboard")))
    assert Player(club, settings, clock=club.clock).play(load_scenario(path)).status == "passed"


def test_a_step_with_no_outcome_or_marked_for_review_is_not_called_verified(settings, device, play):
    device.show(device.leads_to("Next", device.leads_to("Last", label("The end"))))
    result = play("- tap: Next\n- {tap: Last, expect: {appears: The end}, review: it was too quick}")
    assert [(step.status, step.unchecked) for step in result.steps] == [("unchecked", True)] * 2


def test_a_step_that_looks_for_nothing_is_not_called_verified(device, play):
    device.show(label("Trail runners"))
    result = play("- assert_visible: Trail runners\n- {generate: email, into: mail}")
    assert tally(result) == "1 verified, 1 with nothing to check"


@pytest.mark.parametrize(("total", "status"), [("$107.00", "passed"), ("$1,070.00", "failed")])
def test_a_key_line_below_the_edge_is_scrolled_to(settings, total, status):
    scenario = load_scenario(start(settings, "Pay", device=Receipt("$107.00", rows=9)).recorder.path)
    result = Player(small := Receipt(total, rows=5), replace(settings, timeout=2), clock=small.clock).play(scenario)
    assert result.status == status and result.steps[-1].status == status
    assert small.first == 0 if status == "passed" else total in result.failure.seen


@pytest.mark.parametrize(("total", "status"), [("$107.00", "passed"), ("$1070.00", "failed")])
def test_a_key_line_that_comes_into_view_by_itself_just_before_the_swipe_is_judged(settings, total, status):
    class Shrinking(Receipt):
        receipts = 0

        def read(self, *, pixels):
            self.receipts += self.is_paid
            self.rows = 5 if self.receipts < 3 else 9
            return super().read(pixels=pixels)

    scenario = load_scenario(start(settings, "Pay", device=Receipt("$107.00", rows=9)).recorder.path)
    result = Player(small := Shrinking(total, rows=5), replace(settings, timeout=2), clock=small.clock).play(scenario)
    assert result.steps[-1].status == status


def test_a_key_line_below_the_edge_and_beside_it_is_unchecked(settings):
    scenario = load_scenario(start(settings, "Pay", device=Receipt("Total", rows=9, beside="$107.00")).recorder.path)
    result = Player(Receipt("Total", rows=5, width=600), replace(settings, timeout=2)).play(scenario)
    assert result.steps[-1].status == "unchecked" and "$107.00" in result.steps[-1].effect


class Receipt(ScriptedDevice):
    """A page that scrolls, on a screen with room for so many rows."""

    def __init__(self, total, rows, beside="", width=1000):
        self.beside, self.width = beside, width
        lines = ["Thank you", "Recipient", "Corner Bakery", "Account", "Savings", "Method", "Instant", total]
        self.lines, self.rows, self.first, self.is_paid = lines, rows, 0, False
        super().__init__(Control("Pay", on_tap=lambda: setattr(self, "is_paid", True)))

    def read(self, *, pixels):
        if not self.is_paid:
            return super().read(pixels=pixels)
        shown = enumerate(self.lines[self.first : self.first + self.rows])
        labels = [text(line, (40, 200 * at + 20, 580, 200 * at + 180)) for at, line in shown]
        labels += [text(self.beside, labels[-1].bounds._replace(left=700, right=960))] * bool(self.beside)
        size = (self.width, 200 * self.rows)
        made = screen(node("ScrollView", (0, 0, *size), *labels, scrollable=self.rows < len(self.lines)), size=size)
        for one in made.nodes:
            one.package = APP
        return replace(made, package=APP, density=400)

    def _carry_out(self, action):
        if isinstance(action, actions.Swipe):
            step = 2 if action.end[1] < action.start[1] else -2
            self.first = max(0, min(self.first + step, len(self.lines) - self.rows))
        super()._carry_out(action)

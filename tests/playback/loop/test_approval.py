"""Approval and takeover."""

from dataclasses import dataclass, field

from tests.playback.scripted import Control, label

RISKY = "- {tap: Pay, risky: true}"


@dataclass
class Person:
    confirms: bool = False
    takes_over: bool = False
    answer: object = None
    asked: list = field(default_factory=list)

    def approve(self, request):
        self.asked.append(request)
        return self.answer(request)

    def take_over(self, device, message, refusal, *, acted):
        self.asked.append(refusal)
        return self.answer(refusal)


def test_confirm_shows_the_content_and_asks_only_before_risky_steps(device, play):
    device.show(device.leads_to("Review", label("Total $12"), device.leads_to("Pay", label("Paid"))))
    person = Person(confirms=True, answer=lambda _: True)
    result = play(f"- tap: Review\n{RISKY}", approver=person)
    assert [request.content for request in person.asked] == [("Total $12", "Pay")]
    assert (result.status, result.steps[1].notes) == ("passed", ("approved by a person",))


def test_a_no_touches_nothing(device, play):
    device.show(Control("Pay"))
    assert play(RISKY, approver=Person(confirms=True, answer=lambda _: False)).failure.kind == "NotApproved"
    assert device.performed == []


def test_a_yes_does_not_hold_for_a_control_that_has_changed_since(device, play):
    device.show(Control("Pay", "pay_small"))
    person = Person(confirms=True, answer=lambda _: device.show(Control("Pay", "pay_large")) or True)
    assert "changed while" in play(RISKY, approver=person).failure.reason
    assert device.performed == []


def test_a_yes_does_not_hold_for_content_that_has_changed_since(device, play):
    device.show(total := label("Total $12"), Control("Pay"))
    person = Person(confirms=True, answer=lambda _: setattr(total, "text", "Total $1200") or True)
    assert "changed while" in play(RISKY, approver=person).failure.reason
    assert device.performed == []


def test_a_person_can_pick_a_candidate(device, play):
    device.show(Control("Pay", "now"), device.leads_to("Pay", label("Paid"), id="later"))
    result = play("- tap: Pay", approver=Person(takes_over=True, answer=lambda refusal: refusal.candidates[1]))
    assert (result.status, result.steps[0].status, len(device.performed)) == ("passed", "manual", 1)


def test_a_person_can_do_the_step(device, play):
    person = Person(takes_over=True, answer=lambda _: device.show(label("Paid")) or "done")
    result = play("- tap: Pay\n- assert_visible: Paid", approver=person)
    assert ([step.status for step in result.steps], device.performed) == (["manual", "passed"], [])


def test_not_even_a_person_has_an_action_sent_twice(device, play):
    device.show(Control("Pay"))
    assert play("- tap: Pay", approver=Person(takes_over=True, answer=lambda _: "again")).status == "failed"
    assert device.tapped == ["Pay"]

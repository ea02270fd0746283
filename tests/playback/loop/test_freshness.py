"""When one reading is enough to touch on, and when it is not."""

import threading

import pytest
from PIL import Image, ImageDraw

from replay.base.deadline import Deadline
from replay.device import actions
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.outcome import Line, Outcome
from replay.evidence.search.match import Match
from replay.evidence.selectors.target import Recording, Target
from replay.playback.loop.freshness import changed_boxes, is_redrawn_at, shows_the_recording, text_to_await
from replay.playback.loop.screen_cache import ScreenCache
from replay.playback.state import StepState
from replay.scenario import steps
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels
from tests.playback.scripted import Control, ScriptedDevice, label

BUTTON, STATUS = Rect(0, 0, 100, 40), Rect(0, 50, 100, 90)


class Camera(ScriptedDevice):
    def __init__(self, screen):
        super().__init__()
        self.screen, self.spare = screen, None
        self.around_action = lambda *_: None

    def read(self, *, pixels):
        return self.screen

    def read_with_spare(self):
        return self.screen.with_pixels(None), lambda: self.spare

    def screenshot(self, screen):
        return self.screen.pixels


def page(*texts):
    """The texts of the button and of the status line, in the tree and in the pixels."""
    image = Image.new("RGB", (100, 100), "white")
    nodes = [Node(box, text=text) for box, text in zip((BUTTON, STATUS), texts, strict=True)]
    for node in nodes:
        ImageDraw.Draw(image).text(node.bounds[:2], node.text, "black")
    return Screen(nodes, image.size, pixels=Pixels.of(image))


@pytest.mark.parametrize("status", ["1 in cart", ""], ids=["new", "gone"])
def test_a_screenshot_is_current_only_if_it_has_what_changed_in_the_tree(status):
    before, after = page("Add", "Empty"), page("Add", status)
    assert changed_boxes(after, before, BUTTON) == [STATUS]
    assert is_redrawn_at(after.pixels, before.pixels, [STATUS])
    assert not is_redrawn_at(before.pixels, before.pixels, [STATUS])


def test_the_touched_control_and_a_clock_prove_nothing():
    before = page("Add", "10:01")
    for after in (page("Added", "10:01"), page("Add", "10:02"), before):
        assert not changed_boxes(after, before, BUTTON)


def test_a_spare_screenshot_serves_after_typing_unless_it_lacks_the_apps_answer():
    def is_used(action, tree, spare):
        camera = Camera(page("", "Empty"))
        screens = ScreenCache(camera, "check", threading.Event())
        screens.read(pixels=True)
        state = StepState(steps.Type(text="Ada"), "", Deadline(1))
        state.match = Match(point=BUTTON.centre, box=BUTTON)
        screens.act(state, action)
        camera.screen, camera.spare = tree, spare.pixels
        return screens.pictured(screens.read(pixels=False), lambda: False).pixels is not None

    typing, typed, answered = actions.SetText(Node(BUTTON), "Ada"), page("Ada", "Empty"), page("Ada", "Taken")
    assert is_used(typing, typed, typed) and is_used(typing, answered, answered)
    assert not is_used(typing, answered, typed)
    assert not is_used(actions.Tap(BUTTON.centre), typed, typed)


def test_a_switch_proves_a_screenshot_current_only_by_turning_into_its_recorded_look():
    off, lit, on = (page(look, "") for look in ("[      ]", "[ .... ]", "[MMMM]"))

    def is_proved(now, earlier):
        return shows_the_recording(now.pixels, now, Recording(on, STATUS.centre), BUTTON, earlier.pixels)

    assert [is_proved(*pair) for pair in ((on, off), (off, off), (lit, off), (on, on))] == [True, False, False, False]


def test_the_sign_of_a_step_is_a_literal_line_that_the_live_screen_lacks():
    outcome = Outcome(key=(Line(text="Order {number}"),), shows=(Line(text="Thank you"),))
    recording = Transition(page("Pay", ""), page("Order 17", "Thank you"), outcome=outcome)
    step = steps.Tap(target=Target(text="Pay"), recording=recording)
    assert [text_to_await(step, page("Pay", status)) for status in ("", "Thank you")] == ["Thank you", None]
    assert text_to_await(step, page("Bayar", "")) is None


def readings_for(device, play, first_step, *, shift=0):
    send = Control("Send", on_tap=lambda: device.controls.append(label("Sent")))

    def saved():
        device.controls.append(label("Saved"))
        send.shift = shift

    device.show(Control("Save", on_tap=saved), send)
    device.readings = 0
    assert play(f"- {first_step}\n- tap: Send", using={"timeout": 30}).status == "passed"
    return device.readings


def test_a_second_reading_is_spared_only_for_an_unmoved_target_after_a_stated_effect(device, play):
    stated = "{tap: Save, expect: {appears: Saved}}"
    spared = readings_for(device, play, stated)
    assert readings_for(device, play, stated, shift=30) == spared + 1
    assert readings_for(device, play, "tap: Save") == spared + 1


def test_a_reading_that_verified_a_step_is_not_acted_on_once_it_is_old(device):
    device.show(Control("Sync", kind="Switch", checked=False))
    screens = ScreenCache(device, "never", threading.Event(), device.clock)
    state = StepState(steps.SetSwitch(target=Target(text="Sync"), to=True), "", Deadline(1, device.clock))
    screens.act(state, actions.Tap((500, 210)))
    screen, state.effect = screens.current(), "it is on"
    assert screens.shows_outcome(screen)
    device.clock.sleep(5)
    assert not screens.shows_outcome(screen)

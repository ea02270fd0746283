"""When one reading is enough to touch on, and when it is not."""

from PIL import Image, ImageDraw

from replay.run.witnesses import shows_the_news
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels
from tests.run.scripted import Control, label

BUTTON, STATUS = Rect(0, 0, 100, 40), Rect(0, 50, 100, 90)


def page(*texts):
    """The texts of the button and of the status line, in the tree and in the pixels."""
    image = Image.new("RGB", (100, 100), "white")
    nodes = [Node(box, text=text) for box, text in zip((BUTTON, STATUS), texts, strict=True)]
    for node in nodes:
        ImageDraw.Draw(image).text(node.bounds[:2], node.text, "black")
    return Screen(nodes, image.size, pixels=Pixels.of(image))


def test_a_screenshot_is_current_only_if_it_has_what_is_new_in_the_tree():
    before, after = page("Add", "Empty"), page("Add", "1 in cart")
    assert shows_the_news(after.pixels, after, before, BUTTON)
    assert not shows_the_news(before.pixels, after, before, BUTTON)


def test_the_touched_control_and_a_clock_prove_nothing():
    before = page("Add", "10:01")
    for after in (page("Added", "10:01"), page("Add", "10:02"), before):
        assert not shows_the_news(after.pixels, after, before, BUTTON)


def test_a_typed_text_is_in_any_later_screenshot_but_the_apps_answer_to_it_may_not_be():
    before, typed, answered = page("", "Empty"), page("Ada", "Empty"), page("Ada", "Taken")
    assert shows_the_news(typed.pixels, typed, before, BUTTON, typed=True)
    assert not shows_the_news(typed.pixels, answered, before, BUTTON, typed=True)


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

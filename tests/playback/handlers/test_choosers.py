"""Sliders and wheels are brought to a value, which is read back."""

import pytest

from replay.device import actions
from replay.record.intents import intent_of
from tests.evidence.drawing import button, node, screen
from tests.playback.scripted import ScriptedDevice


class Slider(ScriptedDevice):
    """`scale` gives the value at a share of the track."""

    def __init__(self, scale, kind="SeekBar"):
        super().__init__()
        self.scale, self.kind, self.value = scale, kind, scale(0)

    def read(self, *, pixels):
        return screen(node(self.kind, (40, 300, 680, 400), id="it", text=f"{self.value:.4f}"))

    def _carry_out(self, action):
        x = (action.point if isinstance(action, actions.Tap) else action.end)[0]
        self.value = self.scale(min(1, max(0, (x - 72) / 576)))


class Wheel(ScriptedDevice):
    def __init__(self, rows, value):
        super().__init__()
        self.rows, self.value = rows.split(), value

    def read(self, *, pixels):
        at = self.rows.index(self.value)
        above = [button(self.rows[at - 1], (40, 300, 300, 400))] if at else []
        below = [button(row, (40, 500, 300, 600)) for row in self.rows[at + 1 : at + 2]]
        middle = node("EditText", (40, 400, 300, 500), text=self.value, id="numberpicker_input", clickable=True)
        return screen(node("NumberPicker", (40, 300, 300, 600), *above, middle, *below, id="it", scrollable=True))

    def _carry_out(self, action):
        self.value = self.rows[self.rows.index(self.value) + (1 if action.point[1] > 450 else -1)]


def steps_of(count):
    return lambda share: round(share * count)


@pytest.mark.parametrize(
    ("device", "to", "value"),
    [
        (Slider(steps_of(10)), "7", 7),
        (Slider(steps_of(100)), "100", 100),
        (Slider(steps_of(100)), "1", 1),
        (Slider(steps_of(2)), "2", 2),
        (Slider(lambda share: round((1 - share) * 50)), "12", 12),
        (Slider(lambda share: round(20 * share**2)), "3", 3),
        (Slider(lambda share: share), "0.37", pytest.approx(0.37, abs=0.002)),
        (Wheel("03 04 05 06 07 08", "07"), "4", "04"),
        (Wheel("Jan Feb Mar Apr May", "Apr"), "jan", "Jan"),
    ],
)
def test_the_value_is_reached_on_any_scale(device, play, to, value):
    assert play(f"- set_value: {{id: it}}\n  to: {to}").failure is None
    assert device.value == value


@pytest.mark.parametrize(
    ("device", "to"),
    [
        (Slider(steps_of(10)), "11"),
        (Slider(steps_of(10)), "6.5"),
        (Slider(steps_of(0)), "1"),
        (Wheel("a b c", "b"), "z"),
    ],
)
def test_a_value_that_cannot_be_set_fails(device, play, to):
    assert f"did not reach {to}" in play(f"- set_value: {{id: it}}\n  to: {to}").failure.message


@pytest.mark.parametrize("device", [Slider(steps_of(10))])
def test_a_risky_slider_is_touched_only_once(device, play):
    assert play("- set_value: {id: it}\n  to: 9\n  risky: true").failure
    assert len(device.performed) == 1


def test_a_fling_on_a_wheel_is_recorded_as_its_value():
    before, after = (Wheel("1 2 3 4 5 6", value).read(pixels=False) for value in "25")
    step = intent_of(actions.Swipe((100, 550), (100, 320)), before, after).step
    assert (step.key, step.to) == ("set_value", "5")

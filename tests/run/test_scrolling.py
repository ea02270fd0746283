"""The search for a target by scrolling."""

import pytest

from tests.evidence.drawing import button, node, screen
from tests.run.scripted import ScriptedDevice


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

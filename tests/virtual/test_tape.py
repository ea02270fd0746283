import json

import pytest

from replay import virtual
from replay.device.actions import Launch, Tap


def tape_of(shared, run):
    captures = shared / "screens" / "captures"
    files = [(captures / f"{name}.xml", captures / f"{name}.png") for name in run["live"]]
    return virtual.start_tape(files, run["boxes"], run["live_app"])


@pytest.mark.parametrize("number", range(10))
def test_a_tape_of_real_captures_moves_on_only_for_a_touch_in_the_box(shared, connect, number):
    run = json.loads((shared / "screens" / "runs.json").read_text())[number]
    device, phone = connect(tape_of(shared, run))
    device.perform(Launch(run["live_app"], clear=True))
    for position, (left, top, right, bottom) in enumerate(run["boxes"]):
        screen = device.read(pixels=position == 0)
        assert (phone.position, screen.package) == (position, run["live_app"])
        assert position or screen.pixels.size == screen.size
        device.perform(Tap(((left + right) // 2, (top + bottom) // 2)))
        phone.wait_idle()
    assert (phone.position, phone.strays, phone.refused) == (len(run["boxes"]), [], [])

    device.perform(Tap((5, 300)))
    assert len(phone.strays) == 1


def test_a_tape_needs_a_box_between_each_two_captures(tmp_path):
    with pytest.raises(ValueError, match="one box between each two captures"):
        virtual.start_tape([(tmp_path / "a.xml", tmp_path / "a.png")], [(0, 0, 1, 1)], "com.example.app")

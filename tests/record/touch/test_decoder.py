import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replay.cli.main import main
from replay.record.touch import codes
from replay.record.touch.display import Display, add_dumpsys_input, parse_density
from replay.record.touch.events import parse_event
from replay.record.touch.listing import parse_listing
from replay.record.touch.log import GestureLog

LISTING = """add device 1: /dev/input/event2
  name:     "panel"
  events:
    ABS (0003): 002f  : value 0, min 0, max 9, fuzz 0, flat 0, resolution 0
                0035  : value 0, min 0, max 999, fuzz 0, flat 0, resolution 0
                0036  : value 0, min 0, max 1999, fuzz 0, flat 0, resolution 0
                0039  : value 0, min 0, max 65535, fuzz 0, flat 0, resolution 0
"""
NAMES = {"slot": "ABS_MT_SLOT", "id": "ABS_MT_TRACKING_ID", "x": "ABS_MT_POSITION_X", "y": "ABS_MT_POSITION_Y"}
NAMES |= {"tool": "ABS_MT_TOOL_TYPE", "pressure": "ABS_MT_PRESSURE"}
SCREEN = Display((1000, 2000))


def line(time, kind, code, value):
    return f"[{time:15.6f}] /dev/input/event2: {kind} {code} {value & 0xFFFFFFFF:08x}\n"


def frame(time, *contacts, **axes):
    events = [("EV_ABS", NAMES[name], value) for group in (*contacts, axes) for name, value in group.items()]
    return "".join(line(time, *event) for event in (*events, ("EV_SYN", "SYN_REPORT", 0)))


def press(time, x, y, seconds=0.05):
    return frame(time, id=1, x=x, y=y) + frame(time + seconds, id=-1)


def stroke(wait, seconds, rest):
    moves = "".join(frame(1 + wait + seconds * step / 20, y=1500 - 40 * step) for step in range(1, 21))
    return frame(1, id=1, x=500, y=1500) + moves + frame(1 + wait + seconds + rest, id=-1)


def decode(text, display=SCREEN, listing=LISTING, **options):
    log = GestureLog(text, parse_listing(listing), display, 320, **options)
    return [log.describe(gesture) for gesture in log.gestures()]


def kinds(text, **options):
    return [gesture["kind"] for gesture in decode(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (press(1, 5, 5, 0.39), ["tap"]),
        (press(1, 5, 5, 0.41), ["long_press"]),
        (frame(1, id=1, x=5, y=5) + frame(1.1, x=21) + frame(1.2, id=-1), ["tap"]),
        (frame(1, id=1, x=5, y=5) + frame(1.1, x=22) + frame(1.2, id=-1), ["swipe"]),
        (frame(1, id=1, x=5, y=5) + frame(1.1, x=300) + frame(1.15, x=5) + frame(1.16, id=-1), ["swipe"]),
        (press(1, 5, 5) + press(1.2, 9, 9), ["double_tap"]),
        (press(1, 5, 5) + press(1.36, 5, 5), ["tap", "tap"]),
        (press(1, 5, 5) + press(1.08, 5, 5), ["tap", "tap"]),
        (press(1, 5, 5) + press(1.2, 210, 5), ["tap", "tap"]),
        (press(1, 5, 5) + press(1.2, 5, 5) + press(1.4, 5, 5), ["double_tap", "tap"]),
        (stroke(0, 0.2, 0), ["swipe"]),
        (stroke(0, 0.8, 0), ["swipe"]),
        (stroke(0, 0.8, 0.2), ["drag"]),
        (stroke(0.5, 0.2, 0), ["drag"]),
        (frame(1, id=1, x=5, y=5) + frame(1.1, tool=codes.TOOL_PALM) + frame(1.2, id=-1), ["cancelled"]),
        (frame(1, id=1, x=5, y=5) + frame(1.05, id=2, x=600) + frame(1.1, id=-1), ["tap", "tap"]),
    ],
)
def test_thresholds(text, expected):
    assert kinds(text) == expected


def test_the_devices_own_long_press_timeout_counts():
    assert kinds(press(1, 5, 5, 0.9), long_press=1.0) == ["tap"]


def test_only_a_finger_that_waited_picks_things_up():
    assert [decode(text)[0].get("held") for text in (stroke(0.5, 0.3, 0.1), stroke(0, 0.8, 0.2))] == [True, None]


def test_a_pinch_has_its_scale():
    text = frame(1, {"slot": 0, "id": 1, "x": 400, "y": 900}, {"slot": 1, "id": 2, "x": 600, "y": 900})
    text += frame(1.2, {"slot": 0, "x": 200}, {"slot": 1, "x": 800}) + frame(1.3, {"id": -1}, {"slot": 0, "id": -1})
    assert [(found["kind"], found["scale"]) for found in decode(text)] == [("pinch", 3)]


def test_a_slot_keeps_its_position_after_release():
    again = frame(5, id=2) + frame(5.1, id=-1)
    assert [(tap["x"], tap["y"]) for tap in decode(press(1, 70, 80) + again)] == [(70, 80), (70, 80)]


def test_an_axis_that_was_never_sent_is_owned_up_to():
    assert decode(frame(1, id=1, y=80) + frame(1.1, id=-1))[0]["placed"] is False


def test_lost_events_cancel_the_gesture_and_spare_the_next():
    lost = line(1.1, "EV_SYN", "SYN_DROPPED", 0) + frame(1.1, x=900) + frame(1.2, x=30, y=30) + frame(1.3, id=-1)
    assert kinds(frame(1, id=1, x=5, y=5) + lost + press(3, 7, 7)) == ["cancelled", "cancelled", "tap"]


@pytest.mark.parametrize(("rotation", "point"), [(0, (100, 300)), (1, (300, 900)), (2, (900, 1700)), (3, (1700, 100))])
def test_rotations(rotation, point):
    [tap] = decode(press(1, 100, 300), SCREEN.turned(rotation))
    assert (tap["x"], tap["y"]) == point


def test_wm_size_and_a_rotated_viewport_agree_on_a_letterbox():
    by_size = Display.from_wm_size("Physical size: 1000x2000\nOverride size: 500x500").turned(1)
    by_viewport = Display.from_dumpsys_input(
        "Viewport INTERNAL: displayId=0, uniqueId=local:0, port=0, orientation=1, logicalFrame=[0, 0, 500, 500], "
        "physicalFrame=[500, 0, 1500, 1000], deviceSize=[2000, 1000], isActive=[1]"
    )
    assert by_size == by_viewport
    [tap] = decode(press(1, 200, 600), by_viewport)
    assert (tap["x"], tap["y"]) == (50, 400)


def test_a_panel_that_is_mounted_sideways_and_calibrated():
    [panel] = parse_listing(LISTING)
    dump = "Device 3: panel\nTouch Input Mapper (mode - DIRECT):\nOrientation: Rotation90\nX offset: 100.000\n"
    add_dumpsys_input([panel], dump)
    assert Display((2000, 1000)).point(panel, (0, 300)) == (300, 900)


def test_shift_and_caps_lock():
    keys = [("LEFTSHIFT", 1), ("A", 1), ("1", 1), ("LEFTSHIFT", 0), ("B", 1), ("B", 0), ("CAPSLOCK", 1), ("C", 1)]
    text = "".join(line(1, "EV_KEY", f"KEY_{key}", value) for key, value in [*keys, ("2", 1)])
    assert "".join(found["text"] for found in decode(text)) == "A!bC2"


def test_key_codes_are_the_kernels():
    header = Path("/usr/include/linux/input-event-codes.h")
    if not header.exists():
        pytest.skip("the kernel's headers are not installed")
    defined = {name: int(value, 0) for name, value in re.findall(r"#define (\w+)\s+(0x\w+|\d+)", header.read_text())}
    assert {name: defined.get(name) for name in codes.CODES if name != "KEY_RECENT"}.items() <= codes.CODES.items()


@pytest.mark.parametrize(
    "text",
    ["0003 0035 000000ff\r", "12-5: /dev/input/event0: 0003 0035 000000ff", "EV_ABS  ABS_MT_POSITION_X 000000ff "],
)
def test_line_forms(text):
    assert parse_event(text)[2:5] == (codes.EV_ABS, codes.MT_X, 255)


def test_the_command_reads_utf16_and_refuses_other_text(tmp_path, capsys):
    log = tmp_path / "log.txt"
    log.write_text(press(1, 5, 6), encoding="utf-16")
    assert main(["gestures", str(log)]) == 0
    assert json.loads(capsys.readouterr().out)["y"] == 6
    log.write_text("not a log")
    assert main(["gestures", str(log)]) == 2
    assert "holds no getevent lines" in capsys.readouterr().err


def read_with_every_parser(text):
    devices = parse_listing(text)
    add_dumpsys_input(devices, text)
    parse_density(text)
    log = GestureLog(text, devices, Display.from_dumpsys_input(text) or Display.from_wm_size(text))
    return [json.dumps(log.describe(gesture), allow_nan=False) for gesture in log.gestures()]


@given(st.binary(max_size=2000))
def test_arbitrary_bytes_hold_no_gesture(content):
    assert read_with_every_parser(content.decode(errors="replace")) == []


VALID = (LISTING + "Physical size: 100x200\n" + stroke(0, 0.2, 0) + press(3, 5, 5)).encode()


@given(st.lists(st.tuples(st.integers(0, len(VALID)), st.integers(0, 40), st.binary(max_size=6)), max_size=8))
def test_a_damaged_log_is_still_read(edits):
    content = VALID
    for start, length, insert in edits:
        content = content[:start] + insert + content[start + length :]
    assert len(read_with_every_parser(content.decode(errors="replace"))) <= 2 + len(edits)


EVENTS = st.tuples(
    st.floats(0, 9),
    st.sampled_from(["0000 0000"] * 3 + ["0000 0002", "0000 0003", "0001 014a", "0001 001e", "0003 0000", "0003 0001"])
    | st.sampled_from([f"0003 {code:04x}" for code in (0x2F, 0x30, 0x35, 0x36, 0x37, 0x39, 0x3A)]),
    st.integers(-1, 2) | st.integers(-(2**31), 2**31 - 1),
)


@given(st.lists(EVENTS, min_size=30, max_size=120), st.sampled_from(["", LISTING]))
def test_events_in_any_order_give_well_formed_gestures(events, listing):
    text = listing + "".join(line(time, *pair.split(), value) for time, pair, value in events)
    assert all(json.loads(found).get("seconds", 0) >= 0 for found in read_with_every_parser(text))

"""Real getevent, wm and dumpsys output. What each log holds is stated by its source, in the samples' index."""

import json

import pytest

from replay.cli.main import main
from replay.record.touch import codes
from replay.record.touch.display import Display, add_dumpsys_input, parse_density
from replay.record.touch.listing import Axis, panels, parse_listing

STREAM_COMMANDS = ("getevent", "getevent -l", "getevent -t", "getevent -lt")
KINDS = {
    "getevent-lt_old-emulator_single-touch.txt": ["tap"],
    "getevent-lt_old-emulator_drag.txt": ["drag"],
    "getevent-lt_galaxy-s_single-touch.txt": ["tap"],
    "getevent-lt_galaxy-s_three-touches.txt": ["tap", "tap", "tap"],
    "getevent-lt_galaxy-s_two-finger-drag.txt": ["drag x2"],
    "getevent-lt_tf201_single-touch.txt": ["tap"],
    "getevent-lt_tf201_single-drag.txt": ["drag"],
    "getevent-lt_tf201_two-finger-drag.txt": ["drag x2"],
    "getevent-t_unknown_protocol-a.txt": ["tap"],
    "getevent_unknown_two-fingers.txt": ["pinch x2"],
    "getevent_oneplus3t_cut-off.txt": ["swipe"],
    "getevent_3m-usb-panel_three-fingers.txt": ["multi_finger_tap x3"],
    "getevent-l_chiron_tap.txt": ["tap"],
    "getevent-lt_emulator_taps-hover-swipe.txt": ["tap", "tap", "swipe", "tap", "tap"],
    "getevent-lt_emulator_two-fingers.txt": ["multi_finger_tap x2"],
    "getevent-lt_emulator_keyboard.txt": ["key", "key"],
    # The move is under 7 of the panel's pixels, well within the slop.
    "getevent-lt_mtk-tpd_contact.txt": ["long_press"],
    "getevent-l_unknown_tap-no-btn-touch.txt": ["tap"],
    "getevent-lt_cherry-gem_first-lines.txt": ["unfinished"],
}


@pytest.fixture
def samples(shared):
    return shared / "android" / "samples"


@pytest.fixture
def gestures(samples, capsys):
    def run(name, *options):
        assert main(["gestures", str(samples / name), *map(str, options)]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize("name", KINDS)
def test_each_log_holds_its_stated_gestures(gestures, name):
    found = [line["kind"] + (f" x{line['fingers']}" if line.get("fingers", 1) > 1 else "") for line in gestures(name)]
    assert found == KINDS[name]


def test_every_stream_decodes_with_every_listing(samples, gestures):
    entries = json.loads((samples / "index.json").read_text())
    streams = [entry["file"] for entry in entries if entry["command"].split(" DEVICE")[0] in STREAM_COMMANDS]
    assert set(KINDS) < set(streams)
    for name in streams:
        alone = gestures(name)
        assert alone, name
        for listing in ("getevent-lp_chiron.txt", "getevent-lp_melfas.txt"):
            if len(alone) < 10:
                assert gestures(name, "--listing", samples / listing), (name, listing)


def test_a_long_session_has_one_gesture_for_each_release(samples, gestures):
    name = "getevent-t_emulator-like_session.txt"
    touches = [line for line in gestures(name) if line["kind"] != "key"]
    assert len(touches) == (samples / name).read_text().count("0003 0039 ffffffff")


def test_emulator_positions_are_the_stated_pixels(gestures):
    lines = gestures("getevent-lt_emulator_taps-hover-swipe.txt", "--size", "1080x2400")
    stated = [(540, 640), (540, 1071), (540, 2250), (540, 300), (540, 300)]
    assert [(line["x"], line["y"]) for line in lines] == [pytest.approx(point, abs=1) for point in stated]
    assert (lines[2]["to_x"], lines[2]["to_y"]) == pytest.approx((540, 800), abs=1)
    [both] = gestures("getevent-lt_emulator_two-fingers.txt", "--size", "1080x2400")
    assert both["points"] == [pytest.approx([400, 1200], abs=1), pytest.approx([700, 1200], abs=1)]


def test_a_listing_gives_the_same_tap(samples, gestures):
    [tap] = gestures(
        "getevent-l_chiron_tap.txt", "--listing", samples / "getevent-lp_chiron.txt", "--size", "1080x2160"
    )
    assert (tap["kind"], tap["x"], tap["y"]) == ("tap", 55, 141)
    [tap] = gestures("getevent-l_unknown_tap-no-btn-touch.txt")
    assert (tap["x"], tap["y"]) == (186, 1802)


def test_the_host_keyboard_spells_its_word(gestures):
    assert "".join(line["text"] for line in gestures("getevent-lt_emulator_keyboard.txt")) == "hi"


@pytest.mark.parametrize(
    ("name", "order", "ranges"),
    [
        ("getevent-lp_vivo-2064x3096.txt", ["vivo_ts", "vivo_ts_fp", "vivo_ts_pen"], (20639, 30959)),
        ("getevent-lp_chiron.txt", ["synaptics_dsx"], (1079, 2159)),
        ("getevent-lp_melfas.txt", ["Melfas MMSxxx Touchscreen"], (720, 1280)),
        ("getevent-lp_moto-g3_decoy.txt", ["input_mt_wrapper"], (1080, 1920)),
        ("getevent-li_vivo_direct-decoy.txt", ["synaptics_tcm_touch"], (1619, 3599)),
    ],
)
def test_listings(samples, name, order, ranges):
    found = panels(parse_listing((samples / name).read_text()))
    assert [panel.name for panel in found] == order
    assert found[0].ranges == (Axis(0, ranges[0]), Axis(0, ranges[1]))


def test_dumpsys_input_adds_the_last_position(samples):
    devices = parse_listing((samples / "getevent-lp_vivo-2064x3096.txt").read_text())
    dump = (samples / "dumpsys-input_vivo-2064x3096.txt").read_text()
    add_dumpsys_input(devices, dump)
    panel = panels(devices)[0]
    assert [panel.values[code] for code in (codes.MT_SLOT, codes.MT_X, codes.MT_Y)] == [1, 4419, 3370]
    assert Display.from_dumpsys_input(dump).point(panel, (4419, 3370)) == (441, 337)


def test_displays(samples):
    assert Display.from_dumpsys_input((samples / "dumpsys-input_vivo-720x1612.txt").read_text()) == Display((720, 1612))
    assert Display.from_wm_size((samples / "wm-size_plain.txt").read_text()) == Display((1080, 1920))
    overridden = Display.from_wm_size((samples / "wm-size_override.txt").read_text())
    assert overridden.size == (480, 1024)
    assert overridden.picture == pytest.approx((90 / 1080, 0, 990 / 1080, 1))
    assert parse_density((samples / "wm-density_override.txt").read_text()) == 160

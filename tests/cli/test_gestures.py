import json

import pytest

from replay.cli.main import main

TAP = """\
[ 10.000000] /dev/input/event1: EV_ABS ABS_MT_TRACKING_ID 00000001
[ 10.000000] /dev/input/event1: EV_ABS ABS_MT_POSITION_X 00000064
[ 10.000000] /dev/input/event1: EV_ABS ABS_MT_POSITION_Y 000000c8
[ 10.000000] /dev/input/event1: EV_SYN SYN_REPORT 00000000
[ 10.300000] /dev/input/event1: EV_ABS ABS_MT_TRACKING_ID ffffffff
[ 10.300000] /dev/input/event1: EV_SYN SYN_REPORT 00000000
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").write_text(TAP)
    return str(tmp_path / "log")


def test_the_size_gives_pixels_and_the_timeout_decides_a_long_press(log, capsys):
    assert main(["gestures", log, "--size", "720X1280", "--long-press", "250"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert (line["kind"], line["x"], line["y"], line["units"]) == ("long_press", 100, 200, "px")


@pytest.mark.parametrize(("flag", "value", "advice"), [("--size", "0x5", "1080x2400"), ("--density", "1.5", "whole")])
def test_a_bad_number_is_named(log, capsys, flag, value, advice):
    with pytest.raises(SystemExit, match="2"):
        main(["gestures", log, flag, value])
    assert advice in capsys.readouterr().err

import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from replay.reporters.terminal import Progress, print_summary
from replay.results.summary import failure_text, summary_lines, tally, verdict
from tests.results.events import conflict, play


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def result(settings):
    return partial(play, lambda event: None, settings)


def test_one_device_gets_a_plain_line_for_every_step(settings):
    stream = io.StringIO()
    with Progress(["phone"], stream=stream) as progress:
        play(progress, settings, "passed", "drift")
    assert stream.getvalue().splitlines() == [
        "checkout on phone",
        "  ok          1  tap Pay  0.5s",
        "  drift       2  tap Pay  0.5s",
        "                 same place",
        "DRIFT  checkout on phone  1.5s",
        "1 verified, 1 drifted",
        "",
    ]


def test_several_devices_at_once_get_whole_lines(settings):
    stream, devices = io.StringIO(), ["a", "b", "c"]
    with Progress(devices, stream=stream) as progress, ThreadPoolExecutor() as pool:
        list(pool.map(lambda device: play(progress, settings, "passed", device=device), devices))
    assert sorted(stream.getvalue().splitlines()) == [f"PASSED  checkout on {device}  1.5s" for device in devices]


def test_app_text_is_neither_markup_nor_an_escape_code(settings, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    stream = Terminal()
    with Progress(["phone"], stream=stream) as progress:
        outcome = play(progress, settings, "drift", "failed", text="[red]:smile:[/oops]\x1b]0;title\x07")
        with progress.paused():
            stream.write("Approve? ")
    print_summary([outcome], stream=stream)
    shown = stream.getvalue()
    assert "[red]:smile:[/oops]\\x1b]0;title\\x07" in shown
    assert "\x1b]" not in shown and "\x07" not in shown
    assert "\x1b[1;31mFAILED conflict, step 2" in shown


def test_the_failure_text(result):
    assert failure_text(result("passed", "failed", device="Pixel 8")).splitlines() == [
        "step 2: Pay is covered",
        "  while waiting:",
        "    0.00 s  Pay",
        "    0.20 s  covered (× 4)",
        "  run it again: replay run scenarios/checkout.yaml --device 'Pixel 8'",
    ]


def test_the_closing_table_and_its_lists(result):
    results = [
        result("drift", "unchecked"),
        result("drift", "failed", device="tablet"),
        result("failed", name="検索", superseded=True),
        result("manual", name="検索", earlier_failures=(conflict(),)),
    ]
    assert summary_lines(results) == [
        "Scenario  phone       tablet",
        "checkout  drift 1.5s  FAILED conflict, step 2",
        "検索      flaky 1.5s  -",
        "",
        "Drift (found by other evidence than what was recorded; see `replay review`)",
        "  scenarios/checkout.yaml:3 tap Pay: same place  (phone, tablet)",
        "",
        "Unchecked (done, but nothing shows that the outcome was right)",
        "  scenarios/checkout.yaml:4 tap Pay  (phone)",
        "",
        "Manual (done by a person)",
        "  scenarios/検索.yaml:3 tap Pay  (phone)",
        "",
        "Flaky (passed after failing)",
        "  検索 on phone: first Pay is covered",
        "",
        "Steps: 2 drifted, 1 unchecked, 1 done by a person, 1 failed",
        "1 failed, 2 passed (1 flaky, 1 with drift, 1 with unchecked steps)",
    ]


def test_a_second_run_on_one_device_does_not_hide_the_first(result):
    assert summary_lines([result("failed"), result("passed")])[1:3] == [
        "checkout  FAILED conflict, step 1",
        "checkout  passed 1.5s",
    ]


def test_device_trouble_is_not_called_a_failure(result):
    assert verdict(result(status="device trouble")) == "device trouble"
    assert summary_lines([])[-1] == "No scenario ran"


def test_a_step_that_drifted_unchecked_is_listed_and_the_remark_follows_the_passes(result):
    both = {"status": "drift", "drift": ("target",), "unchecked": True}
    lines = summary_lines([result("passed", both), result(name="later", status="skipped")])
    assert "  scenarios/checkout.yaml:4 tap Pay  (phone)" in lines
    assert lines[-2:] == [
        "Steps: 1 verified, 1 unchecked",
        "1 passed (1 with drift, 1 with unchecked steps), 1 skipped",
    ]


def test_a_step_whose_outcome_did_not_last_is_not_counted_as_verified(result):
    assert tally(result("passed", "passed", {"number": "2", "status": "failed", "failure": conflict()})) == (
        "1 verified, 1 failed"
    )

"""Which tests a run takes, how often, and how long it waits for what is known to fail."""

import json
from pathlib import Path

import pytest

from replay.cli.main import main
from replay.playback import known_failures
from tests.playback.scripted import label
from tests.results.test_merge import suite  # noqa: F401

CUT = "its whole timeout was not waited out"


@pytest.fixture
def replay(suite):  # noqa: F811
    """Three scenarios, of which the second fails. Returns the exit status and the results."""

    def replay(*options):
        Path("out.json").write_text('{"results": []}')
        status = main(["run", "--reporter", "json=out.json", *options])
        return status, json.loads(Path("out.json").read_text())["results"]

    replay.phone = suite(3)
    Path("scenarios/1.yaml").write_text("steps: [assert_visible: Milk]")
    return replay


def told(outcome, *keys):
    return outcome[0], [" ".join(result[key] for key in keys) for result in outcome[1]]


def test_fail_fast_reports_what_it_did_not_start(replay):
    assert told(replay("--fail-fast"), "status") == (1, ["passed", "failed", "not run"])


def test_last_failed_remembers_past_other_runs_until_the_test_passes(replay, capsys):
    assert replay("--last-failed") == (2, []) and "no saved run" in capsys.readouterr().err
    replay("--repeat", "2")
    replay("scenarios/0.yaml")
    assert replay("--last-failed", "--shard", "1/2") == (2, [])
    assert told(replay("--last-failed"), "name") == (1, ["1"])
    replay.phone.show(label("Milk"))
    assert told(replay("--last-failed"), "name") == (0, ["1"])
    assert replay("--last-failed") == (0, []) and "nothing to run" in capsys.readouterr().err


def test_each_repeat_has_a_verdict_and_the_history_calls_the_step_flaky(replay, capsys):
    pages = iter(["Milk", "Tea", "Milk"])
    replay.phone.configure = lambda *_: replay.phone.show(label(next(pages)))
    outcome = replay("scenarios/1.yaml", "--repeat", "3")
    assert told(outcome, "variant", "status") == (1, ["repeat 1 passed", "repeat 2 failed", "repeat 3 passed"])
    main(["report", "--history"])
    assert "failed 1 of 3  scenarios/1.yaml" in capsys.readouterr().out


def test_a_sub_flow_that_keeps_failing_is_not_waited_for_unless_its_screen_differs(replay, monkeypatch):
    monkeypatch.setattr(known_failures, "_SHORT_SECONDS", 0)
    Path("scenarios/flows").mkdir()
    Path("scenarios/flows/in.yaml").write_text('steps: [{assert_visible: Milk, timeout: "${wait}"}]')
    rows = [{"wait": seconds} for seconds in (0.01, 0.01, 0.01, 60, 60, 0.01)]
    Path("scenarios/1.yaml").write_text(f"data: {rows}\nsteps: [run: flows/in.yaml]")
    phone, pages = replay.phone, iter([*["Down since 10:01", "Down since 10:02"] * 2, "Loading", "Down since 10:03"])
    phone.configure = lambda *_: (phone.show(label(next(pages))), setattr(phone, "readings", 0))
    phone.on_read = lambda: phone.readings > 6 and phone.controls[0].text == "Loading" and phone.show(label("Milk"))
    _, results = replay("scenarios/1.yaml")
    assert [result["status"] for result in results] == ["failed"] * 4 + ["passed", "failed"]
    assert [CUT in str(result["steps"][0]["notes"]) for result in results] == [False] * 3 + [True, False, False]

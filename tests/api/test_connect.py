"""`replay.connect` outside pytest's fixtures, on virtual phones through adb."""

import pytest

import replay
from replay.base.errors import UsageError
from replay.results.folders import saved_runs
from replay.results.reader import read_run
from replay.runner import current_test


def test_two_phones_side_by_side_are_put_back_and_their_steps_saved(tmp_path, monkeypatch, plug_in):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(current_test, "running_test", None)  # Or the steps would join this test run.
    phone = plug_in()
    before = phone.settings
    with pytest.raises(replay.NotFound) as failure, replay.connect(phone.address, app="com.example.shop") as one:
        with replay.connect("virtual:phone+redesign", app="com.example.shop") as two:
            one.launch("clear")
            two.launch("clear")
            one.tap("Continue as guest", expect={"appears": replay.Target(id="search")})
            two.assert_visible(replay.Target(hint="Password"))
            assert (one.traits.app_version, two.traits.app_version) == ("1.0", "2.0")
        with pytest.raises(UsageError, match="connected already"), replay.connect(phone.address):
            pass
        one.wait_for("Missing", timeout=0.1)
    assert (phone.settings, phone.server_running) == (before, False)
    runs = saved_runs(tmp_path / "replay-results")
    assert [result.status for run in runs for result in read_run(run).results] == ["failed", "passed"]
    assert str(runs[0]) in failure.value.__notes__[-1] and (runs[0] / "report.html").exists()

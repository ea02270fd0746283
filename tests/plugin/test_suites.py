"""What a team does with Python tests over the years, in pytest runs on scripted phones."""

import json

import pytest

from replay.cli.main import main
from tests.playback.scripted import Control
from tests.runner.builds import Phone

HEAD = """
import pytest
import replay
from replay import Target

pytestmark = pytest.mark.replay_app("com.example.notes")
"""


@pytest.fixture
def phones(monkeypatch):
    """By name, each phone that was opened."""
    opened = {}

    def open_phone(name):
        phone = opened.setdefault(name, Phone())
        phone.name, phone.closed = name, False
        phone.on_read = lambda: pytest.fail(f"{name} is not leased") if phone.closed else None
        return phone

    monkeypatch.setattr("replay.device.pool.back_end_for", lambda name: open_phone)
    return opened


@pytest.fixture
def run(pytester, phones):
    """pytest's outcome, with our own results as `.ours`."""
    pytester.makepyprojecttoml('[tool.android-replay]\npixels = "never"\ntimeout = 0.05\n')
    pytester.mkdir("scenarios")

    def run(body, *options, devices="a"):
        pytester.makepyfile(test_it=HEAD + body)
        named = [f"--replay-device={name}" for name in devices]
        result = pytester.runpytest_inprocess(*named, "--replay-reporter=json=ours.json", *options)
        saved = pytester.path / "ours.json"
        result.ours = json.loads(saved.read_text())["results"] if saved.exists() else []
        return result

    return run


def verdicts(result):
    return {one["name"].partition("::")[2] or one["name"]: one["verdict"] for one in result.ours}


def test_a_typed_page_object_leaves_the_fixture_in_place(pytester):
    pytester.makeconftest("from replay import Android\nimport replay.api.android")
    assert "android -- " in pytester.runpytest_subprocess("--fixtures").stdout.str()


def test_a_marked_or_chosen_build_holds_in_a_played_flow(run, pytester, phones):
    (pytester.path / "_login.yaml").write_text("app: com.example.notes\nsteps: [launch]")
    body = """
@pytest.mark.replay_app("com.example.notes.staging")
def test_one(android):
    android.play("_login.yaml")
"""
    run(body).assert_outcomes(passed=1)
    run(body, "--replay-app=com.example.notes.beta").assert_outcomes(passed=1)
    assert phones["a"].launched == ["com.example.notes.staging", "com.example.notes.beta"]


def test_our_summary_agrees_with_pytests(run, pytester):
    files = {
        "skipped": "skip: no search today\nsteps: [tap: Missing]",
        "known": "xfail: bug 12\nsteps: [tap: Missing]",
        "tablet": "when: {device: {form: tablet}}\nsteps: [tap: Missing]",
        "tagged": "tags: [parametrize, skipif, usefixtures]\nsteps: [assert_visible: Welcome]",
    }
    for name, text in files.items():
        (pytester.path / "scenarios" / f"{name}.yaml").write_text(text)
    body = """
@pytest.mark.xfail(reason="bug 13")
def test_marked(android):
    android.tap("Missing")

@pytest.mark.xfail(raises=KeyError)
def test_other_error(android):
    android.tap("Missing")

@pytest.mark.xfail(strict=True)
def test_mended(android):
    android.launch()

@pytest.mark.skip(reason="later")
def test_skipped(android):
    pass

def test_gives_up(android):
    android.launch()
    pytest.skip("no stock")

def test_no_step(android):
    assert False

tries = []

@pytest.mark.flaky(reruns=1)
def test_flaky(android):
    tries.append(1)
    android.assert_visible("Welcome" if tries[1:] else "Missing")
"""
    result = run(body, "-rsx")
    result.assert_outcomes(passed=2, failed=3, skipped=4, xfailed=2)
    result.stdout.fnmatch_lines_random(["SKIPPED*no search today", "XFAIL*known*bug 12"])
    assert len(result.ours) == 11
    assert verdicts(result) == {
        **dict.fromkeys(["skipped", "tablet", "test_skipped", "test_gives_up"], "skipped"),
        **dict.fromkeys(["known", "test_marked"], "xfailed"),
        **dict.fromkeys(["test_other_error", "test_mended", "test_no_step"], "failed"),
        "tagged": "passed",
        "test_flaky": "flaky",
    }
    assert main(["report", "--no-open", "--reporter", "json=saved.json"]) == 0
    assert len(json.loads((pytester.path / "saved.json").read_text())["results"]) == 11


SIGNED_IN = """
@pytest.fixture(scope="{scope}")
def notes(android_{scope}):
    android_{scope}.launch("clear")
    android_{scope}.tap("Open notes")
    yield android_{scope}
    android_{scope}.tap("Delete all")

def test_first(notes, android):
    android.tap("Add milk")

def test_second(notes):
    notes.assert_visible("Remember milk")
"""


@pytest.mark.parametrize("scope", ["module", "session"])
def test_a_wider_fixture_logs_in_once_on_each_device(run, phones, scope):
    run(SIGNED_IN.format(scope=scope), devices="ab").assert_outcomes(passed=4)
    assert [phone.tapped for phone in phones.values()] == [["Open notes", "Add milk", "Delete all"]] * 2


def test_tests_that_share_a_login_stay_on_its_device_when_tests_are_split(run, phones):
    run(SIGNED_IN.format(scope="module"), "--replay-split", devices="ab").assert_outcomes(passed=2)
    assert list(phones) == ["a"]


def test_a_shared_launch_is_no_ground_for_a_rerun(run, phones):
    body = SIGNED_IN.format(scope="module").replace("def test_second", '    android.tap("Missing")\n\ndef test_second')
    run(body, "--replay-reruns=2").assert_outcomes(passed=1, failed=1)
    assert phones["a"].tapped.count("Add milk") == 1


def test_asking_for_android_in_a_wider_scope_names_the_fix(run):
    result = run(SIGNED_IN.format(scope="module").replace("android_module", "android"))
    result.stdout.fnmatch_lines(["*ask for `android_module`*"])


def test_a_second_phone_is_part_of_the_tests_run(run, phones):
    body = """
def test_chat(android):
    android.launch()
    with replay.connect("b") as other:
        other.launch()
        other.tap("Open notes")
        android.assert_visible("Welcome")

def test_only_connects():
    with replay.connect("a", app="com.example.notes") as phone:
        phone.tap("Missing")

def test_same_phone(android):
    with replay.connect("a"):
        pass
"""
    result = run(body, "--alluredir=out")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(["*a is this test's own device*"])
    chat = {one["device"]: len(one["steps"]) for one in result.ours if "chat" in one["name"]}
    assert chat == {"a": 2, "b": 2} and phones["b"].closed


def test_shards_of_pytest_hold_each_test_once(run, pytester):
    body = """
@pytest.mark.parametrize("number", range(4))
def test_device(android, number):
    if number == 3:
        pytest.skip("no stock")

@pytest.mark.parametrize("number", range(3))
def test_plain(number):
    pass
"""
    results = [run(body, f"--replay-shard={number}/9") for number in range(1, 10)]
    assert {result.ret for result in results} == {0}
    assert sum(result.parseoutcomes().get("passed", 0) for result in results) == 6
    assert main(["report", "--merge", "replay-results", "--no-open", "--reporter", "json=all.json"]) == 0
    assert len(json.loads((pytester.path / "all.json").read_text())["results"]) == 4


def test_fail_fast_last_failed_and_repeat_and_the_last_line_tells_of_unchecked_steps(run, pytester):
    body = """
def test_a(android):
    android.press("volume_up", expect="nothing")

def test_b(android):
    assert not open("broken").read()

def test_c(android):
    pass

def test_without_a_device():
    pass
"""
    (pytester.path / "broken").write_text("yes")
    result = run(body, "--replay-fail-fast")
    assert [one["status"] for one in result.ours] == ["passed", "failed", "not run"]
    result.stdout.fnmatch_lines(["*1 failed, 1 passed, 1 with unchecked steps in *"])
    (pytester.path / "broken").write_text("")
    result = run(body, "--replay-last-failed", "--replay-repeat=2")
    assert [(one["name"], one["variant"]) for one in result.ours] == [
        ("test_it.py::test_b", f"repeat {number}") for number in (1, 2)
    ]
    result = run(body, "--replay-last-failed")
    assert result.ret == 0 and "nothing to run" in result.stdout.str()


def test_a_failure_in_python_names_its_callers_offers_python_and_is_not_an_expected_one(run, monkeypatch):
    monkeypatch.setattr(Phone, "_first_page", lambda self: self.show(Control("Pay", "card"), Control("Pay", "cash")))
    body = """
def pay(android):
    android.tap("Pay")

@pytest.fixture
def paid(android):
    with pytest.raises(replay.NotFound):
        android.tap("Missing")
    pay(android)

@pytest.fixture
def account(android):
    raise RuntimeError("no account")

def test_a(paid): pass

def test_b(account): pass
"""
    result = run(body)
    tie, broken = (one["failure"] for one in result.ours)
    assert all(one["selector"].startswith("Target(") for one in tie["candidates"]) and tie["candidates"]
    assert "called from test_it.py:14, in paid" in tie["message"] and "test_it.py:18, in account" in broken["message"]
    result.stdout.fnmatch_lines(['*select it with Target(*"card"*', "*test_a*FAILED ambiguous, step 2*"])


def test_the_history_knows_a_python_assert_but_no_expected_failure_and_no_mended_typo(run, pytester, capsys):
    body = """
def test_a(android, turns=iter([True, False])):
    with pytest.raises(replay.NotFound):
        android.tap("Missing")
    android.assert_visible("Welcome")
    assert next(turns)
"""
    run(body.replace("Welcome", "Welcom"))
    run(body, "--replay-repeat=2")
    capsys.readouterr()
    main(["report", "--history"])
    (flaky,) = capsys.readouterr().out.partition("\n\n")[0].splitlines()[1:]
    assert flaky.startswith("  failed 1 of 3") and flaky.endswith("assert next(turns)")

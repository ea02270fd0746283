import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml

from replay import virtual
from replay.cli.diagnosis.android import result_of
from replay.cli.diagnosis.conformance import Conformance
from replay.cli.main import main
from tests.device.playback import play, read_bundle

REPOSITORY = Path(__file__).parents[3]
WORKFLOW = REPOSITORY / ".github" / "workflows" / "emulators.yml"
FROM_HARDWARE = sorted((REPOSITORY / "tests" / "device" / "bundles").glob("*.zip"))


def workflow_commands():
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["emulator"]["steps"]
    (script,) = (step["with"]["script"] for step in steps if "script" in step.get("with", {}))
    return [shlex.split(line)[1:] for line in script.splitlines()]


@pytest.fixture(scope="module")
def bundle(adb_server, tmp_path_factory):
    """Made by the workflow's own commands, which must pass and leave the phone as it was."""
    folder = tmp_path_factory.mktemp("workflow")
    shutil.copytree(REPOSITORY / ".github", folder / ".github")
    with virtual.start("samsung") as phone, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        before = phone.settings
        doctor, run = ([*words, "--device", phone.address] for words in workflow_commands())
        try:
            assert main(doctor) == 0
            assert (phone.settings, phone.page, phone.strays, phone.refused) == (before, "launcher", [], [])
            assert main(run) == 0
        finally:
            adb_server.server.disconnect(phone.address)
    return folder / "conformance.zip"


def test_a_bundle_plays_back_to_what_was_found_on_the_phone(bundle):
    moments, found = read_bundle(bundle)
    played = play(moments)
    assert len(played) == 19
    assert played.items() <= found.items()
    assert set(found.values()) == {"ok"}


def test_a_bundle_holds_no_text_of_the_screen_and_nothing_that_names_the_phone(bundle):
    with zipfile.ZipFile(bundle) as archive:
        everything = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "homepage_title" in everything
    assert not re.search("Battery|Search settings|ro.serialno", everything)
    (android_id,) = (answer for request, answer in read_bundle(bundle)[0][0].items() if "android_id" in request)
    assert set(android_id["text"].strip()) == {"x"}


@pytest.mark.parametrize(
    ("request_", "said", "instead", "check"),
    [
        ("echo", r"\$d", "", "shell"),
        ("am get-current-user", r"\d+", "Unknown command", "user"),
        ("pgrep", r"\d+", "", "server process"),
        ("cat /proc/net", ":2330", ":2331", "server address"),
        ("executeShellCommand", '"stderr": ""', '"stderr": "Exception occurred"', "pause on phone"),
        ("dumpsys window policy", "KeyguardServiceDelegate", "Keyguard", "lock screen"),
        ("logcat", r"\d+\.\d+", "12-31 23:59:59", "log times"),
        ("pm clear", "^", "SecurityException: android.permission.CLEAR_APP_USER_DATA", "app rights"),
        ("dumpsys window", "mFocusedApp", "mTopApp", "launch"),
        ("wm density", r"\d+", "160", "display"),
        ("dumpsys window", r"fl=\w+", "flags=0", "window flags"),
        ("dumpsys window displays$", r"cur=\d+", "cur=1", "glance"),
        ("dumpsys input", r"(?s)length=.*ms", "<empty>", "input history"),
        ("settings get system font_scale", r"1\.15", "1.0", "font scale"),
        ("dumpWindowHierarchy", r'focused=\\"true', r'focused=\\"false', "tap and keyboard"),
        ("dumpWindowHierarchy", "日本", "..", "text"),
    ],
)
def test_another_answer_fails_the_assumption_that_rests_on_it(bundle, request_, said, instead, check):
    moments, _ = read_bundle(bundle)
    for answer in (answer for moment in moments for asked, answer in moment.items() if re.search(request_, asked)):
        answer["text"] = re.sub(said, instead, answer["text"])
    assert play(moments)[check] == "failed"


def test_a_forbidden_grant_is_seen_on_android_15(connect):
    device, _ = connect("compose+no-grants")
    assert "GRANT_RUNTIME_PERMISSIONS" in result_of("", Conformance(device, None)._rights).detail


def test_a_pause_that_is_too_long_for_a_double_tap_is_seen(connect, monkeypatch):
    device, _ = connect()
    monkeypatch.setattr("replay.cli.diagnosis.conformance.pause", lambda _: ("executeShellCommand", "sleep 0.6", 2000))
    assert result_of("", Conformance(device, None)._pause).status == "warning"


@pytest.mark.skipif(not FROM_HARDWARE, reason="tests/device/bundles has no bundle from hardware yet")
def test_no_assumption_fails_on_a_bundle_from_hardware():
    for path in FROM_HARDWARE:
        assert "failed" not in play(read_bundle(path)[0]).values(), path.name

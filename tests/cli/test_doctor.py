import json
import zipfile

import pytest

from replay.cli.main import main


def test_a_sound_device_passes_is_left_as_it_was_and_its_bundle_holds_no_text(plug_in, tmp_path, capsys):
    phone, bundle = plug_in(), tmp_path / "bundle.zip"
    before = phone.settings
    assert main(["doctor", "--device", phone.address, "--bundle", str(bundle), "--json"]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert {finding["status"] for finding in findings} == {"ok"}
    assert {"tree", "screenshot", "injection"} <= {one["check"] for one in findings if one["milliseconds"] is not None}
    assert (phone.settings, phone.server_running, phone.page, phone.strays) == (before, False, "launcher", [])
    with zipfile.ZipFile(bundle) as archive:
        assert "homepage_title" in archive.read("tree.xml").decode()
        assert not any(b"Battery" in archive.read(name) for name in archive.namelist())
    assert main(["doctor", "--device", phone.address, "--bundle", str(bundle)]) == 2


@pytest.mark.parametrize(
    ("fault", "check", "fix"),
    [
        ("no-injection", "injection", "USB debugging (Security settings)"),
        ("rival-server", "connection", "Stop Appium"),
        ("open-server", "connection", "allow_open_server"),
        ("pin-lock", "connection", "Unlock it by hand"),
        ("unauthorized", "connection", "Allow USB debugging"),
    ],
)
def test_each_failure_names_its_fix(capsys, fault, check, fix):
    assert main(["doctor", "--device", f"virtual:phone+{fault}", "--json"]) == 3
    (failed,) = (one for one in json.loads(capsys.readouterr().out)["findings"] if one["status"] == "failed")
    assert failed["check"] == check
    assert fix in failed["detail"] + failed["fix"]


def findings(capsys, *options):
    main(["doctor", "--json", *options])
    return {one["check"]: one for one in json.loads(capsys.readouterr().out)["findings"] if one["status"] != "ok"}


def test_a_dialog_from_boot_is_closed_and_one_that_stays_is_named(capsys, plug_in, monkeypatch):
    assert findings(capsys, "--device", "virtual:phone+boot-anr") == {}
    phone = plug_in()
    monkeypatch.setattr("replay.device.android.dialogs.CLOSING_SECONDS", 0.2)
    monkeypatch.setattr(phone.shop.system.prompts, "close", lambda _: None)
    phone.shop.system.prompts.not_responding("com.android.systemui", "System UI")
    found = findings(capsys, "--device", phone.address)
    assert list(found) == ["foreground app"] and "systemui is not responding" in found["foreground app"]["detail"]


def test_a_xiaomi_that_forbids_installs_is_told_its_switch(capsys):
    assert "Install via USB" in findings(capsys, "--device", "virtual:xiaomi+no-usb-install")["install"]["fix"]


def test_the_table_puts_the_fix_under_the_failure(capsys):
    assert main(["doctor", "--device", "virtual:phone+pin-lock"]) == 3
    failure, fix, _, summary = capsys.readouterr().out.splitlines()
    assert failure.split()[:2] == ["failed", "connection"]
    assert fix.strip().startswith("Fix: Unlock it by hand")
    assert summary == "Checks that failed: 1."

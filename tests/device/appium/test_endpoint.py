"""Names, settings and credentials. Nothing here connects to anything."""

from pathlib import Path

import pytest

from replay.base.errors import UsageError
from replay.device.appium.endpoint import endpoint_of, names_for
from replay.device.specs import refuse_credentials
from replay.scenario.settings import load_settings

KEY = "k3y-0f-the-cl0ud"


def endpoint(name):
    return endpoint_of(name, load_settings(Path()).appium)


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("appium://localhost", "http://localhost:4723"),
        ("APPIUM://Lab.example:4444/wd/hub/", "http://lab.example:4444/wd/hub"),
        ("appium+https://hub.example/wd/hub#one", "https://hub.example/wd/hub"),
        ("appium+https://[::1]:8443", "https://[::1]:8443"),
    ],
)
def test_addresses(lab, name, url):
    assert endpoint(name).url == url


@pytest.mark.parametrize("name", ["appium://", "appium://host:0", "appium://host:99999", "appium://a b", "appium://h#"])
def test_a_bad_name_is_refused(lab, name):
    with pytest.raises(UsageError, match="does not name an Appium server"):
        endpoint(name)


@pytest.mark.parametrize("scheme", ["appium+https://", "https://", "adb://", ""])
@pytest.mark.parametrize("key", [KEY, f"a#{KEY}", f"a/{KEY}"])
def test_credentials_in_a_name_are_refused_and_not_repeated(scheme, key):
    with pytest.raises(UsageError, match="REPLAY_APPIUM_KEY") as refusal:
        refuse_credentials(f"{scheme}user:{key}@hub.example/wd/hub")
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("name", ["adb://lab:5037/????????", "ssh://tester@lab", "appium://h/${env:TOKEN}/wd/hub"])
def test_other_names_are_not_taken_for_credentials(name):
    assert refuse_credentials(name) is None


def test_capabilities_keep_their_types_and_a_phone_adds_to_them(lab, monkeypatch):
    monkeypatch.setenv("BUILD", f"bs://{KEY}")
    lab.configure("""
        capabilities = {app = "${env:BUILD}", newCommandTimeout = 300, "bstack:options" = {video = false, os = "13"}}
        phones.pixel = {"appium:newCommandTimeout" = 5, "bstack:options" = {deviceName = "Pixel", tags = [1.5]}}
        phones.other = {}
    """)
    found = endpoint("appium+https://hub.example#pixel")
    assert found.capabilities == {
        "platformName": "Android",
        "appium:automationName": "UiAutomator2",
        "appium:autoLaunch": False,
        "appium:noReset": False,
        "appium:app": f"bs://{KEY}",
        "appium:newCommandTimeout": 5,
        "bstack:options": {"video": False, "os": "13", "deviceName": "Pixel", "tags": [1.5]},
    }
    assert found.cloud.domain == "browserstack.com" and KEY not in repr(found) + found.secrets.scrub(f"bs://{KEY}")
    assert names_for("appium://h#all", load_settings(Path()).appium) == ["appium://h#pixel", "appium://h#other"]
    with pytest.raises(UsageError, match=r'no Appium phone "pixl".*pixel'):
        endpoint("appium://h#pixl")
    monkeypatch.delenv("BUILD")
    with pytest.raises(UsageError, match="BUILD is not set"):
        endpoint("appium://h#pixel")


def test_with_no_phones_in_the_settings_a_phone_is_a_serial_and_its_app_keeps_its_data(lab):
    capabilities = endpoint("appium://localhost#emulator-5554").capabilities
    assert (capabilities["appium:udid"], capabilities["appium:noReset"]) == ("emulator-5554", True)
    assert endpoint("appium://localhost#a").lease == endpoint("appium://127.0.0.1:4723/#a").lease


def test_credentials_go_only_where_they_belong(lab, monkeypatch):
    monkeypatch.setenv("SAUCE_USERNAME", "user")
    monkeypatch.setenv("SAUCE_ACCESS_KEY", f"{KEY}\n")
    assert endpoint("appium+https://ondemand.eu-central-1.saucelabs.com/wd/hub").credentials == ("user", KEY)
    for name in ("appium://ondemand.saucelabs.com", "appium+https://notsaucelabs.com", "appium://localhost"):
        assert endpoint(name).credentials is None
    monkeypatch.setenv("REPLAY_APPIUM_USER", "lab")
    with pytest.raises(UsageError, match="REPLAY_APPIUM_KEY is not set"):
        endpoint("appium+https://grid.example")
    monkeypatch.setenv("REPLAY_APPIUM_KEY", "other")
    assert endpoint("appium+https://grid.example").credentials == ("lab", "other")
    plain = endpoint("appium://grid.example")
    assert plain.credentials is None and "only over HTTPS" in plain.credentials_advice

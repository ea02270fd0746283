import logging
import string
import traceback

import pytest

from replay import virtual
from replay.base.errors import DeliveryUnknown, Unverified, UsageError
from replay.device.actions import Launch, SetText, Tap

SECRET = "hunter2-Zq"


def fields(device):
    return [node for node in device.read(pixels=False).nodes if node.class_name.endswith("EditText")]


@pytest.mark.parametrize("profile", ["phone", "compose"])
def test_text_replaces_the_content_of_exactly_that_field(shop, profile):
    device, phone = shop(profile)
    for text in ("first", "Zoë 你好 😀 %s $(reboot) '\"\\"):
        device.perform(SetText(fields(device)[1], text))
        phone.wait_idle()
        assert phone.shop.fields == {"password": text}
    device.perform(SetText(fields(device)[0], "a@example.com"))
    assert phone.shop.fields == {"password": text, "login-email": "a@example.com"}
    assert [action.target for action in phone.actions if action.kind == "tap"] == ["password", "login-email"]


def test_keys_type_all_of_ascii_and_refuse_the_rest(shop):
    device, phone = shop()
    device.perform(Tap(phone.where("login-email").centre))
    text = string.ascii_letters + string.digits + string.punctuation + " "
    device.perform(SetText(None, text))
    with pytest.raises(UsageError, match="only ASCII") as refusal:
        device.perform(SetText(None, "naïve"))
    assert phone.shop.fields == {"login-email": text}
    assert "naïve" not in str(refusal.value)


def test_a_field_that_has_left_the_screen_gets_nothing(shop):
    device, phone = shop()
    device.perform(Tap(phone.where("login-email").centre))
    field = fields(device)[0]
    phone.launch("shop://cart")
    with pytest.raises(Unverified, match="left the screen"):
        device.perform(SetText(field, "text"))
    assert phone.shop.fields == {}


def test_a_secret_reaches_no_clipboard_shell_keyboard_or_log(shop, caplog):
    caplog.set_level(logging.DEBUG)
    device, phone = shop()
    field = fields(device)[1]
    phone.calls.clear()
    action = SetText(field, SECRET)
    device.perform(action)
    assert (phone.shop.fields["password"], phone.clipboard) == (SECRET, None)
    assert {call for call in phone.calls if call.startswith("shell:")} == {"shell:dumpsys"}
    device.perform(SetText(None, SECRET))
    log = device.shell(["logcat", "-d"])
    assert SECRET not in log + caplog.text + repr(action)
    assert "Pressing keycodes" not in log
    assert not {"shell:ime", "shell:pm"} & set(phone.calls)


@pytest.mark.parametrize("call", ["action", "shell"])
def test_a_failure_does_not_repeat_the_secret(shop, call):
    device, phone = shop()
    device.perform(Tap(phone.where("password").centre))
    typing = SetText(fields(device)[1], SECRET)
    launching = Launch(virtual.PACKAGE, stop=False, arguments={"token": SECRET})
    phone.wire.arm("unplug-during", call, skip=2 * (call == "shell"), back_after=0)
    with pytest.raises(DeliveryUnknown) as failure:
        device.perform(typing if call == "action" else launching)
    assert SECRET not in "".join(traceback.format_exception(failure.value)) + repr(launching)

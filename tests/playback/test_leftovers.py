"""What the phone's start, or an earlier scenario, has left behind decides no verdict."""

import pytest

from replay.virtual.android.core import SYSTEM_UI

LOCATION = "android.permission.ACCESS_FINE_LOCATION"
SIGN_IN = "- launch: clear\n- assert_visible: Sign in"


def hang(phone, process=SYSTEM_UI):
    with phone.shop.system as system:
        system.prompts.not_responding(process, "It", trap=False)
        system.changed()


def taps(phone):
    return [action.target for action in phone.actions]


def test_a_dialog_from_boot_is_answered_with_wait(on):
    play, phone = on("phone+boot-anr")
    assert (play(SIGN_IN)[0].failure, taps(phone), phone.strays) == (None, ["error-wait"], [])


def test_a_dialog_after_the_first_touch_ends_its_scenario_and_not_the_next(on):
    play, phone = on()
    steps = "- launch: clear\n- tap: Continue as guest\n- hide_keyboard\n- press: back"
    result, _ = play(steps, lambda: taps(phone) == ["guest"] and hang(phone))
    assert (result.status, taps(phone)) == ("device trouble", ["guest"])
    assert (play(SIGN_IN)[0].failure, taps(phone)) == (None, ["guest", "error-wait"])


def test_a_dialog_about_an_app_that_the_scenario_starts_is_never_closed(on):
    play, phone = on()
    result, _ = play(
        "- launch:\n  app: com.android.settings\n- hide_keyboard\n- press: back",
        lambda: hang(phone, "com.android.settings"),
    )
    assert "com.android.settings is not responding" in result.failure.reason and taps(phone) == []


def test_a_dialog_that_stays_is_tapped_once_and_is_device_trouble(on, monkeypatch):
    play, phone = on()
    monkeypatch.setattr("replay.device.android.dialogs.CLOSING_SECONDS", 0.2)
    monkeypatch.setattr(phone.shop.system.prompts, "close", lambda _: None)
    hang(phone)
    assert (play(SIGN_IN)[0].status, taps(phone)) == ("device trouble", ["error-wait"])


def asking(phone):
    """The app asks for the location whenever it has been started."""
    shop = phone.shop
    shop.receive = lambda *_: shop.system.prompts.ask_location(shop, LOCATION)


def test_the_default_answer_does_not_wear_the_permission_prompt_out(on):
    play, phone = on()
    asking(phone)
    for _ in range(2):
        assert play("- launch: restart\n- assert_visible: Sign in")[0].failure is None
    assert taps(phone) == ["permission-deny"] * 2
    result, _ = play("- launch: restart\n- permission: allow", timeout=3)
    assert (result.failure, phone.shop.granted) == (None, {LOCATION})


def test_two_refusals_within_a_scenario_are_final(on):
    play, phone = on()
    asking(phone)
    assert play("- launch: restart\n- assert_visible: Sign in\n" * 3)[0].failure is None
    assert taps(phone) == ["permission-deny"] * 2


@pytest.mark.parametrize(
    ("step", "status"),
    [("allow", "device trouble"), ("deny", "passed"), ("allow\n  about: camera", "passed")],
)
def test_where_android_cannot_be_made_to_ask_again_an_allow_is_not_skipped(on, step, status):
    play, phone = on("dark")
    phone.shop.refusals[LOCATION] = 2
    result, _ = play(f"- launch: restart\n- permission: {step}\n  timeout: 0")
    assert result.status == status
    assert status == "passed" or "`launch: clear`" in result.failure.reason

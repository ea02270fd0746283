import pytest

from replay.playback.loop import interruptions
from replay.translations.catalogue import Catalogue
from tests.playback.scripted import APP, Control, label

CONTROLLER = "com.google.android.permissioncontroller"
BUTTONS = {"allow": "allow_foreground_only", "once": "allow_one_time", "deny": "deny"}


def ask(device, *questions, buttons=BUTTONS):
    """Show permission prompts in turn, with buttons whose words say nothing. Returns the answers as they come."""
    answers, page = [], device.controls

    def next_prompt(answer=None):
        answers.extend([answer] if answer else [])
        if len(answers) == len(questions):
            device.package, device.controls = APP, page
            return
        device.package = CONTROLLER
        choices = [
            Control("…", f"permission_{name}_button", on_tap=lambda answer=answer: next_prompt(answer))
            for answer, name in buttons.items()
        ]
        device.show(label(questions[len(answers)], "permission_message"), *choices)

    next_prompt()
    return answers


@pytest.fixture
def play(play, device):
    device.show(device.leads_to("Start", label("Started")))
    return lambda text, **using: play(text, using={"timeout": 30, **using})


@pytest.mark.parametrize("answer", BUTTONS)
def test_a_prompt_is_answered_by_intent(device, play, answer):
    answers = ask(device, "Zugriff erlauben?")
    assert play(f"- permission: {answer}\n- tap: Start").status == "passed"
    assert answers == [answer]


def test_prompts_may_come_in_another_order(device, play):
    answers = ask(device, "Allow Notes to take pictures and record video?", "Allow Notes to access your location?")
    steps = "- {permission: deny, about: location}\n- {permission: allow, about: camera}\n- tap: Start"
    assert [step.status for step in play(steps).steps] == ["passed", "passed", "unchecked"]
    assert answers == ["allow", "deny"]


def test_once_is_a_plain_yes_where_android_has_no_such_button(device, play):
    answers = ask(device, "Allow?", buttons={"allow": "allow", "deny": "deny"})
    assert play("- permission: once\n- tap: Start").status == "passed"
    assert answers == ["allow"]


def test_the_step_is_skipped_where_android_does_not_ask(play):
    result = play("- {permission: allow, timeout: 0.01}\n- tap: Start")
    assert [step.status for step in result.steps] == ["skipped", "unchecked"]


def test_an_unplanned_prompt_is_denied_and_reported(device, play):
    answers = ask(device, "Allow Notes to send you notifications?")
    result = play("- tap: Start")
    assert (result.status, answers) == ("passed", ["deny"])
    assert "notifications" in result.steps[0].notes[0]


def test_settings_can_make_an_unplanned_prompt_a_failure(device, play):
    ask(device, "Allow?")
    assert play("- tap: Start", permissions="fail", timeout=0.05).failure.kind == "NotApproved"
    assert device.performed == []


def test_an_offer_to_save_a_password_is_declined(device, play):
    page = device.controls
    device.show(
        Control("Save", "android:id/autofill_save_yes"), device.leads_to("No", *page, id="android:id/autofill_save_no")
    )
    assert play("- tap: Start").status == "passed"
    assert device.tapped == ["No", "Start"]


POPUP = "popups: [{when: Rate us, tap: Later, times: 2}]\n"


def test_a_declared_pop_up_is_closed_and_reported(device, play):
    device.show(label("Rate us"), device.leads_to("Later", *device.controls))
    result = play(POPUP + "steps: [tap: Start]")
    assert (result.status, device.tapped) == ("passed", ["Later", "Start"])
    assert "Rate us" in result.steps[0].notes[0]


def test_a_pop_up_that_stays_is_touched_once(device, play):
    device.show(label("Rate us"), Control("Later"))
    assert "still shown" in play(POPUP + "steps: [tap: Start]", timeout=0.05).failure.reason
    assert device.tapped == ["Later"]


def test_a_pop_up_that_keeps_coming_is_closed_only_so_often(device, play):
    popup = label("Rate us"), device.leads_to("Later", label("Loading"))
    device.on_read = lambda: device.readings % 4 == 1 and device.show(*popup)
    assert play(POPUP + "steps: [tap: Start]", timeout=1).status == "failed"
    assert device.tapped in (["Later"], ["Later", "Later"])


def test_a_pop_up_that_the_step_names_is_left_to_it(device, play):
    device.show(label("Rate us"), Control("Later"))
    assert play(POPUP + "steps: [assert_visible: Rate us]").status == "passed"
    assert device.performed == []


@pytest.mark.parametrize(
    ("ids", "answer", "touched"),
    [
        (["permission_allow_foreground_only_button", "permission_allow_onetime_button"], "once", 1),
        (["permission_deny_button_1", "permission_allow_button_1"], "allow", 1),
        (["android:id/button1", "android:id/button2"], "allow", 0),
        (["android:id/button1", "android:id/button2"], "deny", 1),
    ],
)
def test_miuis_prompts_are_answered(device, play, ids, answer, touched):
    page = device.controls
    device.package = "com.lbe.security.miui"
    device.show(label("获取位置信息", "alertTitle"), *(device.leads_to("", *page, id=name) for name in ids))
    assert play(f"- {{permission: {answer}, about: location}}").steps[0].status == "passed"
    assert device.tapped == [ids[touched]]


def test_the_installers_plain_dialog_is_no_permission_prompt(device, play):
    device.package = "com.google.android.packageinstaller"
    device.show(label("Uninstall this app?"), Control("OK", "android:id/button1"))
    assert play("- {permission: allow, timeout: 0.01}").steps[0].status == "skipped"
    assert device.tapped == []


def test_a_prompt_in_any_language_is_known_by_its_packages_strings(device, play, monkeypatch):
    strings = Catalogue()
    asks = {"camera": "Saako <b>%1$s</b> ottaa kuvia?", "location": "Saako <b>%1$s</b> nähdä sijainnin?"}
    strings.add("fi", lambda: {f"string/permgrouprequest_{name}": {"": text} for name, text in asks.items()})
    monkeypatch.setattr(
        interruptions, "installed_strings", lambda _, package: strings if package == CONTROLLER else None
    )
    answers = ask(device, "Saako Notes ottaa kuvia?", "Saako Notes nähdä sijainnin?")
    assert play("- {permission: deny, about: location}\n- {permission: allow, about: camera}").status == "passed"
    assert answers == ["allow", "deny"]

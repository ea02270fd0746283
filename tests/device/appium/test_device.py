"""Steps over Appium, held against the virtual phone's own state."""

from pathlib import Path

import pytest

from replay import virtual
from replay.base.errors import UsageError
from replay.base.traits import Configuration
from replay.device import actions
from replay.device.android.dialogs import error_dialog
from replay.device.appium.device import _language_capabilities
from replay.device.appium.reader import _tag
from replay.device.protocol import ScreenChanged
from replay.playback.handlers.text.action_key import action_key

OLD_DRIVER = ("mobile_listWindows", "mobile_listDisplays")


@pytest.mark.parametrize("lacks", [(), OLD_DRIVER])
def test_a_reading_says_what_one_over_adb_does(lab, connect, lacks):
    lab.serve("android17", lacks=lacks)
    (adb, phone), appium = connect(lab.phone), lab.open()
    phone.launch()
    phone.finger.tap_on(next(name for name in phone.controls() if "email" in name))
    phone.wait_idle()
    theirs, ours = adb.read(pixels=False), appium.read(pixels=False)
    facts = ("size", "rotation", "density", "package", "activity")
    assert [getattr(ours, fact) for fact in facts] == [getattr(theirs, fact) for fact in facts]
    app = [[root.appearance() for root in one.roots if root.package == virtual.PACKAGE] for one in (ours, theirs)]
    assert app[0] == app[1] != []
    assert theirs.keyboard.contains(ours.keyboard) and ours.keyboard.height > 0.8 * theirs.keyboard.height
    assert [window.kind for window in ours.windows] == (
        ["keyboard"] if lacks else [window.kind for window in theirs.windows]
    )
    assert action_key(ours).bounds == action_key(theirs).bounds


def test_each_gesture_arrives_as_what_it_is(lab):
    lab.serve(), lab.open()
    phone, device = lab.phone, lab.device
    phone.launch()
    phone.finger.tap_on("guest")
    phone.wait_idle()
    x, y = phone.where("product:Desk Lamp").centre
    device.perform(actions.Swipe((x, y + 300), (x, y + 100), fling=False))
    assert not phone._system.busy and abs(y - 200 - phone.where("product:Desk Lamp").centre[1]) < 40
    device.perform(actions.DoubleTap((2, 2)))
    device.perform(actions.LongPress(phone.where("open-cart").centre))
    device.perform(actions.Pinch(device.read(pixels=False).bounds, 2))
    assert [action.kind for action in phone.actions if action.injected] == [
        "swipe",
        "tap",
        "tap",
        "long-press",
        "pinch",
    ]


def test_text_arrives_whole_or_is_refused(lab):
    lab.serve("compose"), lab.open()
    result = lab.play("- launch\n- type: 'Zoë \"<&> 日本'\n  into: Email\n- clear: {role: field, focused: true}")
    assert result.status == "passed", result.failure
    assert [one.text for one in lab.phone.actions if one.kind == "text"] == ['Zoë "<&> 日本', ""]
    field = next(node for node in lab.device.read(pixels=False).nodes if node.focused)
    lab.device.perform(actions.SetText(None, "A1"))
    assert "A1" in lab.phone.shop.fields.values()
    with pytest.raises(UsageError, match="it would press Enter"):
        lab.device.perform(actions.SetText(field, "C:\\n"))


def test_an_emoji_reads_as_it_does_over_adb(lab):
    lab.serve(), lab.open()
    lab.device.perform(actions.Launch(virtual.PACKAGE, activity=lab.phone.shop.activity, arguments={"banner": "Hi 😀"}))
    lab.phone.wait_idle()
    assert "Hi 😀" in lab.device.session.call("GET", "/source") and '"Hi .."' in lab.phone.capture()[0]
    assert "Hi .." in [node.text for node in lab.device.read(pixels=False).nodes]


def test_nothing_is_sent_to_a_screen_that_has_changed_since_it_was_read(lab):
    lab.serve(), lab.open()
    lab.phone.launch()
    lab.device.read(pixels=False)
    with lab.phone._system as system:
        system.prompts.not_responding("com.android.systemui", "System UI", trap=True)
        system.changed()
    with pytest.raises(ScreenChanged):
        lab.device.perform(actions.Tap(lab.phone.where("error-wait").centre))
    assert lab.phone.actions == []


def test_a_toast_from_before_an_action_is_not_its_effect(lab, monkeypatch):
    monkeypatch.setattr("tests.device.appium.uiautomator2.TOAST_SECONDS", 1.5)
    lab.serve(), lab.open()
    for _ in range(2):
        with lab.phone._system as system:
            system.prompts.toast("Saved")
        screen = lab.device.read(pixels=False)
        assert screen.toast == "Saved" and "Saved" not in [node.text for node in screen.nodes]
        lab.device.perform(actions.PressKey("volume_up"))
        assert lab.device.read(pixels=False).toast == ""


@pytest.mark.parametrize("lacks", [(), OLD_DRIVER, ("getLog",)])
def test_a_crash_is_known_by_the_log_and_by_its_dialog(lab, lacks):
    lab.serve(lacks=lacks), lab.open()
    lab.phone.launch()
    lab.device.watch(virtual.PACKAGE)
    with lab.phone._system as system:
        system.prompts.crash(lab.phone.shop, "java.lang.IllegalStateException: no cart")
    dialog, trouble = error_dialog(lab.device.read(pixels=False)), lab.device.trouble()
    if "getLog" in lacks:
        assert (str(dialog), trouble) == ("something has crashed", None)
    else:
        assert dialog.is_about(virtual.PACKAGE) and "no cart" in trouble.log
        lab.device.watch("com.android.settings")
        assert not error_dialog(lab.device.read(pixels=False)) and lab.device.trouble() is None


@pytest.mark.parametrize(("profile", "setting", "secure"), [("small", "", 1), ("phone", "", 0), ("phone", "true", 1)])
def test_a_black_screenshot_is_secure_only_if_the_settings_say_so(lab, profile, setting, secure):
    lab.configure(setting and f"secure_screens = {setting}")
    lab.serve(f"{profile}+secure"), lab.open()
    lab.phone.launch()
    assert not lab.device.read(pixels=True).secure
    with lab.phone._system as system:
        lab.phone.shop.go("payment")
        system.changed()
    lab.phone.wait_idle()
    screen = lab.device.read(pixels=True)
    assert screen.secure == lab.device.read(pixels=False).secure == (screen.pixels is None) == secure


def test_a_refusal_on_a_black_screenshot_names_the_setting_that_mends_it(lab):
    lab.serve("phone+secure"), lab.open()
    lab.phone.launch()
    assert "secure_screens" not in str(lab.play("- tap: Absent", timeout=0.2, pixels="check").failure)
    with lab.phone._system:
        lab.phone.shop.go("payment")
    lab.phone.wait_idle()
    failure = lab.play("- tap: Full name", timeout=0.2, pixels="check").failure
    assert "`secure_screens = true` in [tool.android-replay.appium]" in failure.message
    assert not lab.phone.actions
    lab.device.close()
    lab.configure("secure_screens = true"), lab.open()
    assert lab.play("- tap: Full name", pixels="check").status == "passed"


def test_what_steps_change_is_put_back(lab):
    lab.serve("xiaomi")
    phone, photo = lab.phone, Path("scenarios/photo.png")
    phone._system.clipboard = "the owner's"
    before = phone.settings, phone.files, phone.clipboard, {}

    def state():
        return phone.settings, phone.files, phone.clipboard, dict(phone.services.test_providers)

    lab.open(), lab.write("- launch"), photo.write_bytes(b"picture")
    result = lab.play(
        """
        - launch: clear
          permissions: {location: allow}
        - network: off
        - airplane_mode: on
        - dark_mode: on
        - set_location: 52.5, 13.4
        - add_media: photo.png
        - set_clipboard: ours
        - notifications: open
        - notifications: close
        - rotate: landscape
        - assert_not_visible: ours
        """,
        watch=state,
    )
    assert result.status == "passed", result.failure
    settings, files, clipboard, location = lab.seen[-1]
    assert [settings["global"][key] for key in ("wifi_on", "mobile_data", "airplane_mode_on")] == ["0", "0", "1"]
    assert (settings["other"]["night"], clipboard, location, phone.rotation) == (
        "yes",
        "ours",
        {"gps": (52.5, 13.4)},
        1,
    )
    assert files[-1].endswith("/photo.png") and result.steps[5].effect == "the phone has the file"
    lab.device.close()
    assert phone.rotation == 0 and state()[1:] == before[1:]
    assert all(phone.settings[table] == before[0][table] for table in ("global", "other"))


def test_a_launch_hands_its_arguments_over_as_they_are(lab):
    lab.serve(), lab.open()
    text = "two words; echo $(id) 'x'"
    lab.device.perform(actions.Launch(virtual.PACKAGE, activity=lab.phone.shop.activity, arguments={"banner": text}))
    assert lab.phone.shop.banner == text and lab.phone.refused == []
    for step, reason in (
        ("launch:\n  app: com.example.absent", "is not installed"),
        ("launch:\n  activity: Absent\n  arguments: {token: t0ken}", "does not exist"),
        ("open_link: absent://t0ken", "no app opens this link"),
    ):
        failure = lab.play(f"- {step}").failure
        assert failure.kind == "AppError" and reason in failure.reason and "t0ken" not in failure.reason


def test_a_configuration_is_applied_and_put_back(lab):
    server, device = lab.serve(), lab.open()
    configuration = Configuration(language="id", dark=True, rotation=1)
    result = lab.play("- launch\n- assert_not_visible: Continue as guest", configuration=configuration)
    assert result.status == "passed", result.failure
    assert (device.traits.locale, device.traits.dark, lab.phone.rotation) == ("id-ID", True, 1)
    device.close()
    system = lab.phone._system
    assert (system.profile.locale, system.config.night, lab.phone.rotation, server.sessions) == ("en-US", False, 0, {})


@pytest.mark.parametrize(
    ("java", "tag", "capabilities"),
    [("iw_IL", "he-IL", "he IL"), ("zh_TW_#Hant", "zh-Hant-TW", "zh TW Hant"), ("de", "de", "de DE")],
)
def test_languages_as_java_and_appium_write_them(java, tag, capabilities):
    assert _tag(java) == tag and " ".join(_language_capabilities(tag).values()) == capabilities


def test_the_next_run_restores_what_a_killed_one_left_unless_someone_has_changed_it(lab):
    server, killed = lab.serve(), lab.open()
    killed.controls.set_radio("wifi", False)
    killed.controls.set_radio("airplane", True)
    killed.controls.set_dark(True)
    killed.session.ask("setUiMode", mode="night", value="auto")
    server.lose_sessions()
    killed.close()
    assert lab.phone.settings["global"]["airplane_mode_on"] == "1"
    controls = lab.open().controls
    assert (controls.radio_is_on("airplane"), controls.radio_is_on("wifi")) == (False, True)
    assert lab.phone.settings["other"]["night"] == "auto"

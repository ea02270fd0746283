"""The steps that go beyond the screen, through a real adb server and the driver, on virtual phones."""

import zipfile

import pytest

from replay.device.android.system.backup import SettingsBackup
from replay.device.android.system.controls import SystemControls
from replay.device.android.system.settings import DeviceSettings

STORAGE = "/storage/emulated/0"
LOCATION, NOTIFICATIONS = "android.permission.ACCESS_FINE_LOCATION", "android.permission.POST_NOTIFICATIONS"


@pytest.mark.parametrize("profile", ["phone", "small"])
def test_radios_and_dark_mode_are_switched_and_put_back(on, profile):
    play, phone = on(profile)
    before = phone.settings

    def state():
        now = phone.settings
        return "".join(now["global"][key] for key in ("airplane_mode_on", "wifi_on", "mobile_data")), now["other"][
            "night"
        ]

    result, seen = play(
        """
        - network: wifi
        - airplane_mode: on
        - airplane_mode: toggle
        - airplane_mode: on
        - network: off
        - dark_mode: toggle
        - assert_true: {device: {dark: true}}
        - assert_app: not.there
          timeout: 0
        """,
        state,
    )
    assert [radios for radios, _ in seen[:5]] == ["010", "130", "010", "130", "100"] and seen[5][1] == "yes"
    assert result.steps[-1].number == "8" and phone.settings == before


def test_mobile_data_is_switched_and_put_back_on_a_phone_with_two_sim_slots(on):
    play, phone = on("phone+dual-sim")
    result, seen = play("- network: off", lambda: phone.settings["global"]["mobile_data2"])
    assert (result.failure, seen, phone.settings["global"]["mobile_data2"]) == (None, ["0"], "1")


def test_with_no_sim_card_only_mobile_data_alone_is_refused(on):
    play, phone = on("phone+no-sim")
    result, seen = play("- network: off\n- network: on\n- network: data", lambda: phone.settings["global"]["wifi_on"])
    assert (result.steps[-1].number, seen[:2]) == ("3", ["0", "1"]) and "no SIM card" in result.failure.reason


def test_a_switch_that_was_never_confirmed_is_still_put_back(on, monkeypatch):
    play, phone = on()
    phone.services.data_key = "a_makers_own_key"
    monkeypatch.setattr("replay.device.android.system.states._RADIO_SECONDS", 0.2)
    assert "refused to switch data off" in play("- network: wifi")[0].failure.reason
    play.device.shell(["sleep", "0.1"])
    assert phone.settings["global"]["a_makers_own_key"] == "1"


def test_a_phone_on_wifi_is_not_cut_off(on, monkeypatch):
    play, phone = on()
    monkeypatch.setattr("replay.device.android.system.controls._THIS_MACHINE", ())
    assert "connect it by USB" in play("- airplane_mode: on")[0].failure.reason
    assert phone.settings["global"]["airplane_mode_on"] == "0"


def test_the_location_is_mocked_where_android_allows_it(on):
    play, phone = on()
    result, seen = play("- set_location: 52.52, -13.405", lambda: dict(phone.services.test_providers))
    assert result.failure is None and seen == [dict.fromkeys(("gps", "network", "fused"), (52.52, -13.405))]
    assert (phone.services.test_providers, phone.services.mock_location_mode) == ({}, "deny")
    assert "latitude from -90 to 90" in play("- set_location: 91, 0")[0].failure.reason
    assert "needs Android 12" in on("small")[0]("- set_location: 1, 2")[0].failure.reason


@pytest.mark.parametrize("profile", ["phone", "small", "dark"])
def test_media_is_listed_and_taken_away(on, settings, profile):
    play, phone = on(profile)
    for name in ("it's a cat.png", "clip.mp4", "notes.txt"):
        (settings.scenarios / name).write_bytes(b"content")
    result, seen = play("""- add_media: ["it's a cat.png", clip.mp4]""", lambda: sorted(phone.services.media))
    assert result.failure is None
    assert seen == [[f"{STORAGE}/Movies/android-replay/clip.mp4", f"{STORAGE}/Pictures/android-replay/it-s-a-cat.png"]]
    assert phone.services.media == set() and "No such file" in play.device.shell(["ls", seen[0][0]])
    assert "is not a picture" in play("- add_media: notes.txt")[0].failure.reason


def test_media_of_like_names_is_all_added_and_each_file_once(on, settings):
    play, phone = on()
    names = ["a/photo.png", "b/photo.png", "my pic.png", "my-pic.png"]
    for name in names:
        (settings.scenarios / name).parent.mkdir(exist_ok=True)
        (settings.scenarios / name).write_text(name)

    def contents():
        return sorted(play.device.shell(["cat", path]) for path in phone.services.media)

    for _ in range(2):
        result, seen = play(f"- add_media: {names}\n- add_media: a/photo.png", contents)
        assert (result.failure, seen, phone.services.media) == (None, [names, names], set())


def test_media_never_goes_to_the_owner_when_a_guest_is_in_front(on, settings):
    play, phone = on("phone+guest-user")
    (settings.scenarios / "cat.png").write_bytes(b"content")
    result, seen = play("- add_media: cat.png", lambda: set(phone.services.media))
    assert "cannot write /storage/emulated/10/" in result.failure.reason and seen == [set()]


@pytest.mark.parametrize("profile", ["phone", "small"])
def test_a_killed_app_comes_back_where_it_was_in_a_new_process(on, profile):
    play, _ = on(profile)
    steps = "- open_link: shop://product/teapot\n- assert_visible: Teapot\n- kill\n- assert_visible: Teapot\n"
    result, pids = play(steps + "- kill:\n  restore: false", lambda: play.device.shell(["pidof", "com.example.shop"]))
    assert result.failure is None and pids[1] and pids[2] not in ("", pids[1]) and pids[4] == ""
    assert "nothing to kill" in play("- kill")[0].failure.reason


@pytest.mark.parametrize("profile", ["phone", "small"])
def test_a_notification_is_asserted_and_opened(on, profile):
    from replay.virtual.android.services import PostedNotification

    play, phone = on(profile)
    phone.services.posted += [
        PostedNotification("com.example.shop", "Thank you", "Order 7 (of 9)\nis packed", "shop://cart"),
        PostedNotification("com.android.settings", "Battery low", ""),
    ]
    assert "has no such notification" in play("- assert_notification: Battery low", timeout=0)[0].failure.reason
    result, _ = play("""
        - assert_notification: Order 7 (of 9) is packed
        - notifications: open
        - notifications: close
        - notifications: open
        - tap: Thank you
        - assert_visible: Your cart is empty
    """)
    assert result.failure is None
    assert play("- assert_notification: Thank you", timeout=0)[0].status == "failed"


@pytest.mark.parametrize("start", ["launch: clear", "open_link: shop://product/teapot"])
def test_an_app_starts_in_front_of_a_shade_that_was_left_open(on, start):
    play, _ = on()
    play.device.shell(["cmd", "statusbar", "expand-notifications"])
    assert play(f"- {start}\n- assert_visible: {{role: button, index: 0}}", timeout=3)[0].failure is None


def test_splits_install_together_and_an_upgrade_keeps_the_data(on, settings):
    play, phone = on("small")
    for name in ("base", "de", "xxhdpi"):
        with zipfile.ZipFile(settings.scenarios / f"{name}.apk", "w") as apk:
            apk.writestr("AndroidManifest.xml", name)
    (settings.scenarios / "broken.apk").write_text("no archive")
    result, seen = play(
        """
        - uninstall
        - uninstall
        - install: base.apk
        - launch:
          arguments: {guest: "true"}
        - install: base.apk
          splits: [de.apk, xxhdpi.apk]
        - clear_data
        """,
        lambda: (phone.shop.installed, phone.services.installed_splits, phone.shop.user),
    )
    assert result.failure is None
    assert [seen[0], *seen[4:]] == [(False, 0, ""), (True, 2, "guest"), (True, 2, "")]
    assert "NOT_APK" in play("- install: base.apk\n  splits: broken.apk")[0].failure.reason


def test_a_group_of_permissions_means_those_that_the_app_asks_for(on):
    play, phone = on()
    result, seen = play(
        """
        - launch:
          permissions: {location: deny, all: allow, contacts: allow}
        - set_permissions: {location: allow, post_notifications: deny}
        - set_permissions: {all: deny}
        """,
        lambda: set(phone.shop.granted),
    )
    assert result.failure is None and seen == [{NOTIFICATIONS}, {LOCATION}, set()]


def test_typing_at_the_cursor_and_erasing_keep_the_rest(on):
    play, phone = on()
    result, seen = play(
        """
        - launch
        - type: ab
          into: {label: EMAIL}
        - {type: "c d", append: true}
        - {clear: {role: field, focused: true}, characters: 2}
        - {type: é, append: true}
        """,
        lambda: phone.shop.fields.get("login-email"),
    )
    assert result.failure is None and seen[1:] == ["ab", "abc d", "abc", "abcé"]


def test_what_a_killed_run_changed_is_put_back_by_the_next(connect, settings):
    device, phone = connect()
    before = phone.settings["global"]
    (picture := settings.scenarios / "cat.png").write_bytes(b"content")
    killed, later = (DeviceSettings(device.link, SettingsBackup(settings.root / "backup.json")) for _ in "ab")
    controls = SystemControls(device.link, device.automator, killed, device._configurator)
    controls.set_radio("airplane", True)
    controls.set_location(1, 2)
    controls.add_media(picture)
    controls.show_notifications(True)
    assert len(later.adopt_leftovers()) == 4
    later.restore()
    assert "shade" not in phone.shop.system.prompts.open
    assert (phone.services.test_providers, phone.services.media) == ({}, set())
    assert [phone.settings["global"][key] for key in ("airplane_mode_on", "wifi_on")] == ["0", before["wifi_on"]]

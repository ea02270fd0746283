"""What the driver asks of Android is read back, and holds on phones that behave as their sources say."""

import pytest

from replay import virtual
from replay.base.errors import DeviceError, UsageError
from replay.base.traits import Configuration
from replay.device.actions import Launch, OpenLink, PressKey, SetPermissions, Tap
from replay.device.android.system.packages import ShellRestricted
from replay.device.timeouts import Timeouts
from replay.evidence.vision.foreground import is_blank
from replay.virtual import PACKAGE

LOCATION = "android.permission.ACCESS_FINE_LOCATION"


def test_a_rotation_outlasts_the_upright_launcher(shop):
    device, phone = shop("samsung")
    device.configure(Configuration(rotation=1), PACKAGE)
    device.perform(Launch(PACKAGE))
    assert phone.rotation == 1
    device.perform(PressKey("home"))
    phone.launch()
    assert (phone.rotation, device.read(pixels=False).rotation) == (0, 1)


def test_a_permission_is_granted_by_its_group_and_a_typo_is_refused(connect):
    device, phone = connect()
    device.perform(Launch(PACKAGE, grant=("Location",)))
    assert phone.shop.granted == {LOCATION}
    with pytest.raises(UsageError, match=r"LOCATON.* is no permission.*the groups are all, camera"):
        device.perform(Launch(PACKAGE, grant=("locaton",)))


def test_a_grant_that_android_only_pretends_is_noticed(connect):
    class Fixed(set):
        def add(self, _):
            pass

    device, phone = connect()
    phone.shop.granted = Fixed()
    with pytest.raises(DeviceError, match=f"did not grant {LOCATION}"):
        device.perform(SetPermissions(PACKAGE, grant=("location",)))


def test_the_user_in_front_is_the_one_whose_app_is_cleared_and_granted(shop):
    device, phone = shop("phone+guest-user", guest=True)
    device.perform(Launch(PACKAGE, clear=True, grant=("location",)))
    assert (phone.shop.cleared_for, phone.page, phone.shop.granted) == ([10], "sign-in", {LOCATION})


def test_a_device_is_opened_only_once_android_has_started(connect):
    device, phone = connect("phone+booting")
    assert (device.traits.size, device.refused_settings) == (phone.profile.size, [])
    stuck = virtual.start("phone+booting")
    stuck.shop.system.booted_at += 600
    with pytest.raises(DeviceError, match="has not finished starting"):
        connect(stuck, timeouts=Timeouts(boot=0.1))


@pytest.mark.parametrize(("profile", "stop"), [("xiaomi", True), ("phone", False)])
def test_a_named_activity_starts_on_android_13_and_in_a_running_app(shop, profile, stop):
    device, _ = shop(profile)
    device.perform(Launch(PACKAGE, stop=stop, activity=".CartActivity"))
    assert device.read(pixels=False).activity == f"{PACKAGE}.CartActivity"


def test_a_foldable_is_pictured_on_its_lit_panel(shop):
    device, phone = shop("xiaomi+folded")
    screen = device.read(pixels=True)
    assert not is_blank(screen.pixels, screen.bounds)
    with phone.shop.system as system:
        system.faults -= {"folded"}
        system.config.size_override = (1400, 1650)
        system.changed()
    screen = device.read(pixels=True)
    assert (screen.size, device.traits.size) == ((1400, 1650), (1400, 1650))
    assert not is_blank(screen.pixels, screen.bounds)


@pytest.mark.parametrize("launch", [Launch(PACKAGE, grant=("all",)), Launch(PACKAGE, clear=True)])
def test_a_restricted_shell_is_the_phones_fault_and_names_the_switch(connect, launch):
    device, _ = connect("phone+no-grants")
    with pytest.raises(ShellRestricted, match=r"denies adb the right.*Disable permission monitoring"):
        device.perform(launch)


def test_a_language_may_be_spelt_in_any_way(connect):
    device, phone = connect()
    for written, printed in [("pt_BR", "pt-BR"), ("iw", "he"), ("ZH-hant-tw", "zh-Hant-TW")]:
        device.configure(Configuration(language=written), PACKAGE)
        assert (phone.shop.locales, device.traits.locale) == (printed, printed)


def test_a_language_may_be_set_before_its_app_is_installed(connect):
    device, phone = connect()
    device.shell(["pm", "uninstall", PACKAGE])
    device.configure(Configuration(language="id"), PACKAGE)
    phone.shop.installed = True
    device.perform(Launch(PACKAGE))
    assert phone.shop.locales == "id"


def test_an_app_that_has_switched_its_icon_still_starts(shop):
    device, phone = shop()
    phone.shop.activity = ".DarkIconAlias"
    device.perform(Launch(PACKAGE))
    assert device.read(pixels=False).activity == f"{PACKAGE}.DarkIconAlias"


def test_a_screen_saver_is_woken(shop):
    device, phone = shop("phone+dreaming")
    assert not phone.shop.system.dreaming
    with phone.shop.system as system:
        system.dreaming = True
        system.changed()
    assert any(node.id == "guest" for node in device.read(pixels=False).nodes)


def test_clearing_a_running_app_does_not_kill_its_next_process(shop):
    device, phone = shop("android17")
    device.perform(Launch(PACKAGE, clear=True))
    device.shell(["sleep", "1"])
    assert phone.page == "sign-in"


def test_a_setting_that_does_not_stay_is_reported(connect):
    class Guarded(dict):
        def __setitem__(self, *_):
            pass

    device, phone = connect()
    tables = phone.shop.system.config.settings
    tables["system"] = Guarded(tables["system"])
    with pytest.raises(DeviceError, match="refused to set system/font_scale"):
        device.configure(Configuration(font_scale=1.5), PACKAGE)


def test_the_texts_of_hidden_nodes_stay_out_of_the_log(shop):
    device, phone = shop(guest=True)
    device.perform(Tap(phone.where("add:Desk Lamp").centre))
    device.perform(OpenLink("shop://catalog"))
    device.read(pixels=False)
    assert "Wool Blanket" not in device.shell(["logcat", "-d"])

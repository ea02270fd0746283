import zipfile

import pytest

from replay.base.errors import AppError, BadFile, DeviceError, UsageError
from replay.device.actions import Install, Launch, OpenLink, PressKey, Stop, Tap
from replay.virtual import PACKAGE

AWKWARD = [
    "a b",
    "$(echo run)",
    "`echo run`",
    "x; echo run",
    'it\'s "quoted"',
    "a\nb",
    "$HOME",
    "*",
    "é😀",
    "a > b",
    "",
]


def test_a_launch_keeps_restarts_or_clears(shop):
    device, phone = shop(guest=True)
    device.perform(Tap(phone.where("add:Desk Lamp").centre))
    device.perform(OpenLink("shop://cart"))
    for launch, expected in [
        (Launch(PACKAGE, stop=False), ("cart", {"Desk Lamp": 1})),
        (Launch(PACKAGE), ("catalog", {"Desk Lamp": 1})),
        (Launch(PACKAGE, clear=True), ("sign-in", {})),
    ]:
        device.perform(launch)
        assert (phone.page, phone.cart) == expected
    device.perform(Stop(PACKAGE))
    assert phone.page == "launcher"
    assert "shell:monkey" not in phone.calls, "monkey turns auto-rotate on"


def test_arguments_reach_an_app_in_the_background(shop):
    device, phone = shop()
    device.perform(PressKey("home"))
    device.perform(Launch(PACKAGE, stop=False, arguments={"banner": "Sale"}))
    assert (phone.page, phone.shop.banner) == ("sign-in", "Sale")


def test_permissions_are_granted_and_revoked(connect):
    device, phone = connect()
    device.perform(Launch(PACKAGE, grant=("access_fine_location", "android.permission.POST_NOTIFICATIONS")))
    device.perform(Launch(PACKAGE, revoke=("post_notifications",)))
    assert phone.shop.granted == {"android.permission.ACCESS_FINE_LOCATION"}
    with pytest.raises(AppError, match=r"cannot grant android\.permission\.CAMERA.*has not requested"):
        device.perform(Launch(PACKAGE, grant=("android.permission.CAMERA",)))


def test_text_stays_text_in_a_shell_command(connect):
    device, phone = connect()
    for text in AWKWARD:
        device.perform(Launch(PACKAGE, stop=False, arguments={"banner": text}))
        assert phone.shop.banner == text
        device.perform(OpenLink(f"shop://cart?note={text}"))
    assert "shell:echo" not in phone.calls
    assert [device.shell(["echo", "-n", text]) for text in AWKWARD] == AWKWARD


@pytest.mark.parametrize("profile", ["phone", "small"])
def test_what_cannot_start_is_named(connect, profile):
    device, _ = connect(profile)
    for action, error, message in [
        (Launch("com.example.absent"), AppError, "com.example.absent is not installed"),
        (Launch("com.example.absent", clear=True, activity="Main"), AppError, "is not installed"),
        (Launch(PACKAGE, activity="Absent"), AppError, "could not be started.*does not exist"),
        (Launch("--user 0"), UsageError, "is not a package name"),
        (Launch(PACKAGE, arguments={"a": "\0"}), UsageError, "NUL"),
        (OpenLink("mail://inbox?token=1"), AppError, "^no app opens this link$"),
    ]:
        with pytest.raises(error, match=message):
            device.perform(action)


def test_an_install_leaves_no_copy_behind(connect, tmp_path):
    device, _ = connect()
    apk = tmp_path / "my app's build.apk"
    with pytest.raises(BadFile, match="cannot be read"):
        device.perform(Install(apk))
    apk.write_text("not an archive")
    with pytest.raises(AppError, match="INSTALL_PARSE_FAILED_NOT_APK"):
        device.perform(Install(apk))
    with zipfile.ZipFile(apk, "w") as archive:
        archive.writestr("AndroidManifest.xml", bytes(200_000))
    device.shell(["pm", "uninstall", PACKAGE])
    device.perform(Install(apk))
    device.perform(Launch(PACKAGE))
    assert "No such file" in device.shell(["cat", "/data/local/tmp/replay-install.apk"])


def test_an_install_that_the_phone_forbids_is_not_blamed_on_the_app(connect, tmp_path):
    device, _ = connect("xiaomi+no-usb-install")
    (tmp_path / "shop.apk").write_bytes(b"")
    with pytest.raises(DeviceError, match="Install via USB"):
        device.perform(Install(tmp_path / "shop.apk"))

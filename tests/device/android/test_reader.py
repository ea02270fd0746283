import pytest

from replay import virtual
from replay.device.actions import OpenLink, Rotate, Tap


@pytest.mark.parametrize("name", virtual.PROFILES)
def test_a_reading_has_the_tree_the_windows_and_the_pixels(shop, name):
    device, phone = shop(name)
    profile, traits = phone.profile, device.traits
    assert (traits.size, traits.density, traits.sdk) == (profile.size, profile.density, profile.api)
    assert (traits.dark, traits.font_scale, traits.locale) == (profile.night, profile.font_scale, profile.locale)
    assert (traits.gesture_navigation, traits.tablet) == (profile.gestures, name == "tablet")

    screen = device.read(pixels=True)
    assert (screen.package, screen.activity) == (virtual.PACKAGE, f"{virtual.PACKAGE}.MainActivity")
    assert (screen.size, screen.pixels.image.size, screen.density) == (profile.size, profile.size, profile.density)
    assert [window.kind for window in screen.windows if window.touch_regions != ()] == [
        "navigation bar",
        "status bar",
        "app",
    ]
    assert (len(screen.roots), screen.keyboard) == (3, None)

    device.perform(Tap(phone.where("login-email").centre))
    phone.wait_idle()
    keyboard = device.read(pixels=False).keyboard
    assert keyboard.holds(phone.where("key:q").centre)
    assert not keyboard.holds(phone.where("login-email").centre)
    assert phone.refused == []


def test_a_reading_and_a_tap_cost_no_more_round_trips_than_they_need(shop):
    device, phone = shop()
    phone.calls.clear()
    device.read(pixels=False)
    assert (phone.calls["rpc"], phone.calls["shell"], phone.calls["rpc:takeScreenshot"]) == (1, 1, 0)
    phone.calls.clear()
    device.read(pixels=True)
    device.perform(Tap(phone.where("guest").centre))
    assert [phone.calls[kind] for kind in ("dump", "screenshot", "action", "rpc", "shell")] == [1, 1, 1, 3, 2]


def test_a_toast_shows_until_the_next_action(shop):
    device, phone = shop()
    device.perform(OpenLink("shop://product/desk-lamp"))
    device.perform(Tap(phone.where("add-to-cart").centre))
    assert device.read(pixels=False).toast == "Added to cart"
    device.perform(Tap(phone.where("up").centre))
    assert device.read(pixels=False).toast == ""


def test_a_turned_screen_is_read_as_it_is_turned(shop):
    device, _ = shop()
    device.perform(Rotate(1))
    screen = device.read(pixels=True)
    assert (screen.rotation, screen.size, screen.pixels.size) == (1, (1600, 720), (1600, 720))


@pytest.mark.parametrize("profile", ["phone", "small", "samsung"])
def test_a_secure_screen_comes_without_pixels(shop, profile):
    device, phone = shop(f"{profile}+secure", guest=True)
    phone.shop.go("payment")
    phone.wait_idle()
    screen = device.read(pixels=True)
    assert (screen.secure, screen.pixels) == (True, None)
    assert any(node.id == "name" for node in screen.nodes)

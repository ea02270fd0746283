"""What can be wrong with a virtual phone, and the `PROFILE[+FAULT...]` spec that asks for it."""

from typing import NamedTuple

from replay.virtual.profiles import PROFILES, Profile


class Fault(NamedTuple):
    step: str  # the gesture of CHECKOUT that it strikes; empty where it holds from the start
    description: str


FAULTS = {
    "overlay": Fault("checkout", "Gift wrap brings a banner over Checkout that the tree does not admit to"),
    "stale-tree": Fault("place-order", "Accepting the terms replaces Place order, which stays in the tree"),
    "invisible-text": Fault("guest", "Continue as guest is drawn in the background's colour"),
    "twin": Fault("checkout", "Two equal Checkout buttons stand side by side"),
    "dead-button": Fault("pickup-continue", "Continue does nothing"),
    "wrong-screen": Fault("open-cart", "The cart button opens a wish list that holds the same items"),
    "wrong-row": Fault("add-far", "Add puts the item of the row above into the cart"),
    "stuck-switch": Fault("gift-wrap", "The switch stays off"),
    "dropped-keys": Fault("type-name", "The name field loses every fourth character"),
    "crash": Fault("place-order", "The app crashes, with Android's dialog and logcat lines"),
    "slow": Fault("guest", "Nothing happens for 1 s, then the list loads for 1.5 s"),
    "spinner": Fault("gift-wrap", "The cart opens under a scrim and a spinner, which go after 2 s"),
    "permission": Fault("pin", "The map asks for the location permission, unless it was granted"),
    "ticking-clock": Fault("add-near", "From the list on, a countdown in the toolbar changes ten times a second"),
    "secure": Fault("name", "The payment page sets FLAG_SECURE"),
    "redesign": Fault("guest", "Controls are renamed, moved and restyled, Place order among them"),
    "heads-up": Fault("open-cart", "A notification covers the toolbar for 3 s"),
    "save-password": Fault("add-near", "Android offers to save a password after the sign-in page"),
    "promo": Fault("add-near", "The app opens a pop-up over the list"),
    "anr": Fault("place-order", "The app freezes, and Android says that it is not responding"),
    "system-anr": Fault("open-cart", "Android says that System UI is not responding"),
    "pin-lock": Fault("", "The phone is locked with a PIN"),
    "asleep": Fault("", "The screen is off, behind a lock screen that needs no PIN"),
    "slept": Fault("", "After hours of deep sleep, /proc/uptime is far ahead of getevent's clock"),
    "unauthorized": Fault("", "USB debugging has not been allowed"),
    "no-injection": Fault("", "Injected input and writes to settings are refused, as on Xiaomi phones"),
    "rival-server": Fault("", "Appium's server holds the one UiAutomation connection"),
    "booting": Fault("", "adb answers for a second before Android's services do"),
    "guest-user": Fault("", "User 10 is in the foreground, and the owner has a copy of the app too"),
    "no-grants": Fault("", "The shell may not grant permissions or clear an app's data, as on OPPO phones"),
    "folded": Fault("", "The second of two panels is lit, and screenshots are of the first unless told"),
    "dreaming": Fault("", "A screen saver is showing"),
    "late-permission": Fault("pickup-continue", "Choosing a pin asks for the location permission a moment later"),
    "boot-anr": Fault("", "Android has said since it started that System UI is not responding, as on CI emulators"),
    "dual-sim": Fault("", "There are two SIM slots, and a mobile data setting for each card"),
    "no-sim": Fault("", "There is no SIM card, so mobile data cannot be switched"),
    "no-usb-install": Fault("", '"Install via USB" is off, as on a new Xiaomi phone'),
    "overloaded": Fault("", "A command that the on-device server starts needs 0.3 s before it runs"),
    "open-server": Fault("", "The on-device server listens on every address, however it is started"),
    "fixed-size": Fault("", "The map's instruction has a fixed size, which cuts off large text"),
    "fixed-offset": Fault("", "The tip's amount stands at a fixed place, where a longer label runs into it"),
    "no-insets": Fault("", "The map's Continue button lies under a navigation bar that has buttons"),
    "untranslated": Fault("", "The password's hint has no Indonesian text"),
    "raw-key": Fault("", "In Indonesian, the sign-in page shows a string's name"),
    "placeholder": Fault("", "The Indonesian greeting has a placeholder that nothing fills"),
    "no-label": Fault("", "On a wide screen, the sign-in page has an icon button with no description"),
    "small-target": Fault("", "On a low screen, the Sign in button is squeezed"),
    "fixed-colour": Fault("", "The sign-in page's tagline stays dark in the dark theme"),
}


def parse_spec(spec: str) -> tuple[Profile, frozenset[str]]:
    profile, *faults = spec.split("+")
    if profile not in PROFILES:
        raise ValueError(f"There is no virtual profile {profile!r}. Choose from: {', '.join(PROFILES)}.")
    for fault in faults:
        if fault not in FAULTS:
            raise ValueError(f"There is no virtual fault {fault!r}. Choose from: {', '.join(FAULTS)}.")
    return PROFILES[profile], frozenset(faults)

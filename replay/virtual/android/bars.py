"""System UI: the status bar, the navigation bar and the lock screen."""

import time

from replay.virtual.android.apps import AppHost
from replay.virtual.android.core import SYSTEM_UI, Core
from replay.virtual.android.keys import Keys
from replay.virtual.ui.layout import Layout
from replay.virtual.ui.view import Box, Handler, View, Window
from replay.virtual.ui.widgets import DARK, LIGHT, MIDDLE, START, Kit, column, even, icon, row, spacer, stack


def system_bars(system: AppHost, keys: Keys) -> list[Window]:
    config = system.config
    kit = Kit(DARK if config.night or system.locked or system.foreground is system.launcher else LIGHT, {})
    layout = Layout(config.scale, 1, {})
    status = row(
        kit.label(time.strftime("%H:%M"), 14, id="clock", desc=time.strftime("%H:%M"), bold=True, at=START),
        spacer(),
        icon("wifi", kit.palette.text, 15, id="wifi_signal", desc="Wifi signal full."),
        icon("battery", kit.palette.text, 16, id="battery", desc="Battery 100 percent."),
        id="status_bar_contents",
        pad=(18, 0, 16, 0),
        gap=4,
    )
    status_root = layout.fill(stack(stack(status, id="status_bar")), config.status_bar)
    navigation = stack(_navigation(system, keys, kit.palette.muted), id="navigation_bar_frame")
    return [
        Window("StatusBar", SYSTEM_UI, status_root, "STATUS_BAR", focusable=False),
        Window("NavigationBar0", SYSTEM_UI, layout.fill(navigation, config.navigation_bar), "NAVIGATION_BAR", False),
    ]


def _navigation(system: Core, keys: Keys, colour: str) -> View:
    if system.profile.gestures:
        return View("android.view.View", id="home_handle", width=108, height=4, radius=2, fill=colour, at=MIDDLE)

    def button(name: str, resource: str, desc: str, tap: Handler) -> View:
        look = {"width": None, "height": None, "at": None, "grow": 2, "pad": even(13)}
        return icon(name, colour, 48, name=name, id=resource, desc=desc, tap=tap, **look)

    buttons = [
        spacer(),
        button("nav-back", "back", "Back", keys.back),
        button("nav-home", "home", "Home", keys.home),
        button("nav-recents", "recent_apps", "Overview", keys.recents),
        spacer(),
    ]
    if system.config.navigation_bar.top:
        return row(*buttons, id="nav_buttons")
    return column(*reversed(buttons), id="nav_buttons")


def keyguard(system: Core) -> Window:
    kit = Kit(DARK, {})
    secure = "pin-lock" in system.faults
    content = column(
        icon("lock", DARK.text, 32, id="lock_icon", desc="Device locked"),
        kit.label(time.strftime("%H:%M"), 64, id="lockscreen_clock_view", centred=True),
        kit.note("Enter your PIN" if secure else "Swipe up to open", id="keyguard_indication_text", centred=True),
        id="keyguard_pin_view" if secure else "keyguard_status_view",
        at=(0.5, 0.25),
        gap=12,
    )
    root = stack(content, id="notification_panel", name="keyguard", fill="#1c1f3a", trap=True)
    Layout(system.config.scale, 1, {}).fill(root, system.config.screen)
    return Window(
        "NotificationShade" if system.profile.api >= 30 else "StatusBar", SYSTEM_UI, root, "NOTIFICATION_SHADE"
    )


def screen_saver(system: Core) -> Window:
    clock = Kit(DARK, {}).label(time.strftime("%H:%M"), 64, id="digital_clock", at=MIDDLE)
    root = stack(clock, name="screen-saver", fill="#000000", trap=True)
    Layout(system.config.scale, 1, {}).fill(root, system.config.screen)
    package = "com.android.deskclock"
    return Window(f"{package}/android.service.dreams.DreamActivity", package, root)


def edge_lighting(system: Core) -> Window:
    root = View(box=system.config.screen, visible=system.config.screen)
    return Window("EdgeLightingWindow", SYSTEM_UI, root, "2228", focusable=False, touchable=False)


def second_display(system: Core) -> Window:
    """A decoy window on another display, with the shop's words at coordinates that the main display has too."""
    kit = Kit(LIGHT, {})
    root = column(*(kit.button(text, "mirror", lambda: None) for text in ("Checkout", "Confirm")))
    Layout(system.config.scale, 1, {}).fill(root, Box(0, 0, 640, 480))
    return Window("Presentation", "com.example.cast", root, "PRESENTATION", display=2)

"""What Android's services hold beyond the screen: location, the media library, notifications and install sessions."""

from functools import partial
from typing import NamedTuple

from replay.virtual.android.apps import App, AppHost
from replay.virtual.android.core import SYSTEM_UI
from replay.virtual.android.prompts import Prompt, Prompts
from replay.virtual.ui.layout import Layout
from replay.virtual.ui.view import Window
from replay.virtual.ui.widgets import Kit, column, even, stack


class PostedNotification(NamedTuple):
    package: str
    title: str
    text: str
    link: str = ""


class SystemServices:
    def __init__(self, system: AppHost, prompts: Prompts) -> None:
        self._system, self._prompts = system, prompts
        system.config.settings["global"] |= {"airplane_mode_on": "0", "wifi_on": "1", "mobile_data": "1"}
        subscription = "-1" if "no-sim" in system.faults else "2"
        system.config.settings["global"]["multi_sim_data_call"] = subscription  # the card that data goes through
        self.data_key = f"mobile_data{subscription}" if "dual-sim" in system.faults else "mobile_data"
        self.mock_location_mode: str | None = None  # the shell's app op, until it is first set
        self.test_providers: dict[str, tuple[float, float] | None] = {}
        self.media: set[str] = set()
        self.posted: list[PostedNotification] = []
        self.past: list[PostedNotification] = []
        self.sessions: dict[str, dict[str, bytes]] = {}
        self.installed_splits = 0
        self._saved_states: dict[str, dict[str, object]] = {}

    def kill_in_background(self, app: App) -> None:
        """End a background app's process, as `am kill` does. Its task stays, with the state that it saved."""
        if app is not self._system.foreground and app.package in self._system.processes:
            del self._system.processes[app.package]
            self._saved_states[app.package] = {name: getattr(app, name) for name in app.saved_state}

    def restore_state(self, app: App) -> None:
        vars(app).update(self._saved_states.pop(app.package, {}))

    def forget(self, package: str) -> None:
        """Drop an app's saved state and its notifications, as a force-stop does."""
        self._saved_states.pop(package, None)
        self.posted = [posted for posted in self.posted if posted.package != package]

    def open_shade(self) -> None:
        def build(kit: Kit) -> Window:
            cards = [
                kit.card(
                    kit.label(posted.title, id="android:id/title", bold=True),
                    kit.note(posted.text, id="android:id/text"),
                    id="expandableNotificationRow",
                    name=f"notification:{posted.title}",
                    tap=partial(self._open, posted),
                )
                for posted in self.posted
            ]
            rows = cards or [kit.note("No notifications", id="no_notifications")]
            listing = column(*rows, id="notification_stack_scroller", pad=(8, 80, 8, 8), gap=8)
            root = stack(stack(listing, id="notification_panel", pad=even(0)), fill=kit.palette.page)
            config = self._system.config
            Layout(config.scale, config.font_scale, {}).fill(root, config.screen)
            if self._system.profile.api < 30:
                return Window("StatusBar", SYSTEM_UI, root, "STATUS_BAR")
            return Window("NotificationShade", SYSTEM_UI, root, "NOTIFICATION_SHADE")

        self._system.keyboard.hide()
        self._prompts.open["shade"] = Prompt(SYSTEM_UI, build)

    def close_shade(self) -> None:
        self._prompts.close("shade")

    def _open(self, posted: PostedNotification) -> None:
        self.posted.remove(posted)
        self.past.append(posted)
        self.close_shade()
        self._system.launch(self._system.apps[posted.package], posted.link)

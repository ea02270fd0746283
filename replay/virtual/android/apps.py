"""What apps run on, what they all have in common, and the two that come with the phone."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping
from functools import partial
from types import MappingProxyType
from typing import ClassVar

from replay.virtual.android.core import Core
from replay.virtual.android.keyboard import Keyboard
from replay.virtual.profiles import Habit, Profile
from replay.virtual.ui.layout import Layout
from replay.virtual.ui.sprites import BULLET
from replay.virtual.ui.view import Editor, Handler, View, Window
from replay.virtual.ui.widgets import DARK, LIGHT, MIDDLE, Kit, column, even, icon, row, stack

FLUTTER_FOCUS = 0.15


class AppHost(Core):
    """The phone as an app sees it: the shared state, the keyboard, the other apps and the one in front."""

    def __init__(self, profile: Profile, faults: frozenset[str], seed: int) -> None:
        super().__init__(profile, faults, seed)
        self.keyboard: Keyboard = Keyboard(self, lambda: self.foreground)
        self.launcher = Launcher(self)
        self.apps: dict[str, App] = {app.package: app for app in (self.launcher, SettingsApp(self))}
        self.foreground: App = self.launcher
        self.show(self.launcher)
        self.spawn(self.launcher.package)

    @abstractmethod
    def launch(self, app: "App", link: str = "", extras: dict[str, str] | None = None) -> None:
        """Start the app's process if it has none, give it the intent, and bring it to the front."""

    @abstractmethod
    def kill(self, process: str) -> None:
        """End a process, with its task, prompts and notifications."""

    def show(self, app: "App") -> None:
        if app is not self.foreground:
            self.keyboard.hide()
        self.foreground = app
        self.config.hold_upright(app is self.launcher and Habit.UPRIGHT_LAUNCHER in self.profile.habits)
        self.changed()

    def go_home(self, page: str = "launcher") -> None:
        self.processes.setdefault(self.launcher.package, self.new_pid())
        self.launcher.page = page
        self.show(self.launcher)

    def sleep(self) -> None:
        self.awake, self.locked = False, True
        self.keyboard.hide()
        self.changed()


class App:
    package = ""
    activity = ""
    label = ""
    logo = "bag"
    built_in = True
    scheme = ""  # of the links that it opens
    permissions: tuple[str, ...] = ()
    saved_state: tuple[str, ...] = ("page", "fields")  # what outlives its process, with its task
    link_activity = ""  # it has a filter for links, and none for the launcher
    translations: Mapping[str, Mapping[str, str]] = MappingProxyType({})

    def __init__(self, system: AppHost) -> None:
        self.system = system
        self.page = ""
        self.installed = True
        self.top_activity = ""  # where it is not the launcher's
        self.cleared_for: list[int] = []  # the user of each `pm clear`
        self.locales = ""
        self.granted: set[str] = set()
        self.refusals: Counter[str] = Counter()  # of each permission: one is USER_SET, and a second USER_FIXED
        self.ready_at = 0.0
        self.frozen = False
        self.fields: dict[str, str] = {}
        self.focus: Editor | None = None
        self.offsets: dict[str, float] = {}

    @property
    def component(self) -> str:
        return f"{self.package}/{self.top_activity or self.activity}"

    @property
    def title(self) -> str:
        return f"{self.package}/{self.package}{self.top_activity or self.activity}"

    @property
    def ignores_insets(self) -> bool:
        """Whether the page reaches under the navigation bar."""
        return False

    def create(self) -> None:
        """Reset what the process holds. Called when it starts."""
        self.fields, self.focus, self.offsets, self.frozen = {}, None, {}, False
        self.top_activity = ""

    def receive(self, link: str, extras: dict[str, str]) -> None:
        """Handle an intent's link and extras."""

    def clear(self) -> None:
        """Forget the app's data, as `pm clear` does."""
        self.granted.clear()
        self.refusals.clear()
        self.locales = ""

    def is_refused_for_good(self, permission: str) -> bool:
        return self.system.profile.api >= 30 and self.refusals[permission] >= 2

    def back(self) -> bool:
        """Take the back key, or return False to leave the app."""
        return False

    def edit(self, key: str, text: str) -> None:
        self.fields[key] = text

    def content(self, kit: Kit) -> View:
        raise NotImplementedError

    def kit(self) -> Kit:
        language = (self.locales or self.system.profile.locale).split("-")[0]
        return Kit(DARK if self.system.config.night else LIGHT, self.translations.get(language, {}))

    def layout(self) -> Layout:
        return Layout(self.system.config.scale, self.system.config.font_scale, self.offsets)

    def windows(self) -> list[Window]:
        kit, config = self.kit(), self.system.config
        if self.system.now < self.ready_at:
            splash = stack(icon(self.logo, kit.palette.accent, 96, silent=True), fill=kit.palette.page)
            self.layout().fill(splash, config.screen)
            return [Window(f"Splash Screen {self.package}", self.package, splash, "APPLICATION_STARTING", False)]
        area, screen, content = config.content, config.screen, self.content(kit)
        bottom = 0 if self.ignores_insets else screen.bottom - area.bottom
        bars = (area.left, area.top, screen.right - area.right, bottom)
        frame = stack(content, id="android:id/content")
        frame.grow = 1
        root = stack(
            column(frame, pad=tuple(side / config.scale for side in bars)), fill=content.fill or kit.palette.page
        )
        self.layout().fill(root, screen)
        if self.system.keyboard.reveal(root, self.offsets):
            self.layout().fill(root, screen)
        return [Window(self.title, self.package, root)]

    def dialog(self, content: View, cancel: Handler) -> Window:
        root = stack(stack(content, id="android:id/content"))
        margin = self.layout().px(16)
        self.layout().float_in(root, self.system.config.content.inset(margin, 0, margin, 0), MIDDLE)
        return Window(self.title, self.package, root, "APPLICATION", dims=True, outside=cancel)

    def field(self, kit: Kit, hint: str, editor: Editor) -> View:
        text, focused = self.fields.get(editor.key, ""), self.focus == editor
        if editor.flutter and self.system.now < self.system.keyboard.focused_at + FLUTTER_FOCUS:
            self.system.redraw_in(FLUTTER_FOCUS / 3)
            focused = False
        if editor.password and text:
            last = text[-1] if focused and self.system.keyboard.echoes else BULLET
            text = BULLET * (len(text) - 1) + last
        view = View("android.widget.EditText", name=editor.key, id=editor.key.replace("-", "_"), editor=editor)
        view.text, view.hint, view.focused = text, kit.say(hint), focused
        view.tap = partial(self.system.keyboard.focus, editor)
        view.colour, view.fill = kit.palette.text, kit.palette.card
        view.border = kit.palette.accent if focused else kit.palette.line
        view.radius, view.least_height, view.pad = 12, 50, (16, 8, 16, 8)
        return view


class Launcher(App):
    package = "com.android.launcher3"
    activity = ".uioverrides.QuickstepLauncher"

    def __init__(self, system: AppHost) -> None:
        super().__init__(system)
        self.page = "launcher"

    def back(self) -> bool:
        self.page = "launcher"
        return True

    def content(self, kit: Kit) -> View:
        kit = Kit(DARK, {})
        apps = [app for app in self.system.apps.values() if app.label and app.installed]
        if self.page == "recents":
            cards = [self._entry(kit, app) for app in apps if app.package in self.system.processes]
            panel = row(*cards, id="overview_panel", at=MIDDLE) if cards else kit.label("No recent items", at=MIDDLE)
            return stack(panel, fill="#20244a")
        return stack(row(*(self._entry(kit, app) for app in apps), id="workspace", at=(0.5, 0.85)), fill="#2c3170")

    def _entry(self, kit: Kit, app: App) -> View:
        return column(
            icon(app.logo, LIGHT.accent, 56, fill=LIGHT.card, radius=28, pad=even(13), silent=True),
            kit.label(app.label, 13, centred=True),
            name=f"app:{app.label}",
            desc=app.label,
            tap=partial(self.system.launch, app),
            width=96,
            gap=6,
        )


class SettingsApp(App):
    package = "com.android.settings"
    activity = ".Settings"
    label = "Settings"
    logo = "gear"
    sections: ClassVar[dict[str, str]] = {
        "Network & internet": "Mobile, Wi-Fi, hotspot",
        "Apps": "Recent apps, default apps",
        "Battery": "100%",
        "Display": "Dark theme, font size, brightness",
        "About phone": "A simulated device",
    }

    def create(self) -> None:
        super().create()
        self.page = "settings"

    def back(self) -> bool:
        inside, self.page = self.page != "settings", "settings"
        return inside

    def content(self, kit: Kit) -> View:
        section = self.page.partition(":")[2]
        if section:
            up = kit.icon_button("back", "Navigate up", "up", self.back, at=(0, 0))
            return column(up, kit.label(section, 30), kit.note(self.sections[section]), pad=even(16), gap=16)
        entries = [
            kit.card(
                kit.label(title, 19, id="android:id/title"),
                kit.note(summary, id="android:id/summary"),
                name=f"setting:{title}",
                tap=partial(setattr, self, "page", f"settings:{title}"),
            )
            for title, summary in self.sections.items()
        ]
        heading = kit.label("Settings", 32, id="homepage_title", pad=(8, 40, 8, 16))
        search = self.field(kit, "Search settings", Editor("search-settings", action="search"))
        return column(
            heading, search, *entries, cls="android.widget.ScrollView", scroll="settings", pad=even(16), gap=8
        )

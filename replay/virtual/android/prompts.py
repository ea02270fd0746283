"""What Android puts in front of an app: permission prompts, error dialogs, notifications and toasts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from replay.virtual.android.apps import App, AppHost
from replay.virtual.android.core import SYSTEM_UI
from replay.virtual.profiles import Habit
from replay.virtual.ui.layout import Layout
from replay.virtual.ui.view import Handler, View, Window
from replay.virtual.ui.widgets import DARK, LIGHT, MIDDLE, Kit, column, even, icon, row, spacer, stack

TOAST_SECONDS = 2.0
PREVIEW_SECONDS = 6.0
INDONESIAN = {
    "Allow {} to access this device's location?": "Izinkan {} mengakses lokasi perangkat ini?",
    "While using the app": "Saat aplikasi digunakan",
    "Only this time": "Hanya kali ini",
    "Don't allow": "Jangan izinkan",
    "Save password to Autofill?": "Simpan sandi ke Isi Otomatis?",
    "No thanks": "Lain kali",
    "Save": "Simpan",
    "{} keeps stopping": "{} terus berhenti",
    "{} isn't responding": "{} tidak menanggapi",
    "App info": "Info aplikasi",
    "Close app": "Tutup aplikasi",
    "Wait": "Tunggu",
}


class Prompt(NamedTuple):
    owner: str  # it goes when this process is stopped or started
    build: Callable[[Kit], Window]
    cancellable: bool = True


class Prompts:
    def __init__(self, system: AppHost) -> None:
        self.system = system
        self.open: dict[str, Prompt] = {}
        self.last_toast: str | None = None

    def windows(self) -> list[Window]:
        words = INDONESIAN if self.system.profile.locale.startswith("id") else {}
        kit = Kit(DARK if self.system.config.night else LIGHT, words)
        return [prompt.build(kit) for prompt in self.open.values()]

    def close(self, name: str) -> None:
        self.open.pop(name, None)

    def dismiss(self, owner: str) -> None:
        self.open = {name: prompt for name, prompt in self.open.items() if prompt.owner != owner}

    def back(self) -> bool:
        """Give the back key to the top prompt, if one has focus."""
        name = next((name for name in reversed(self.open) if name not in ("toast", "heads-up", "clip")), None)
        if name and self.open[name].cancellable:
            self.close(name)
        return name is not None

    def _float(self, content: View, at: tuple[float, float] = MIDDLE) -> View:
        config = self.system.config
        layout = Layout(config.scale, config.font_scale, {})
        return layout.float_in(stack(content), config.content.inset(layout.px(8), 0, layout.px(8), 0), at)

    def _show_for(self, name: str, prompt: Prompt, seconds: float, busy: bool) -> None:
        self.open[name] = prompt
        self.system.after(seconds, lambda: self.open.get(name) is prompt and self.open.pop(name), busy=busy)

    def toast(self, text: str) -> None:
        def build(kit: Kit) -> Window:
            pill = kit.label(text, 14, fill="#33363f", colour="#ffffff", radius=22, pad=(20, 12, 20, 12))
            return Window("Toast", SYSTEM_UI, self._float(pill, (0.5, 0.84)), "TOAST", focusable=False, touchable=False)

        self.last_toast = text
        self._show_for("toast", Prompt(SYSTEM_UI, build), TOAST_SECONDS, busy=False)

    def preview_clip(self, text: str) -> None:
        def build(kit: Kit) -> Window:
            preview = kit.label(text[:500], 14, id="text_preview")
            card = kit.card(preview, id="clipboard_preview", name="clip", tap=partial(self.close, "clip"), trap=True)
            root = self._float(stack(card, id="clipboard_ui"), (0, 0.98))
            return Window("ClipboardOverlay", SYSTEM_UI, root, "SCREENSHOT", False, frame=self.system.config.screen)

        self._show_for("clip", Prompt(SYSTEM_UI, build), PREVIEW_SECONDS, busy=False)

    def heads_up(self, seconds: float) -> None:
        def build(kit: Kit) -> Window:
            card = kit.card(
                kit.note("Messages", id="android:id/app_name_text"),
                kit.label("Parcel service", id="android:id/title", bold=True),
                kit.note("Your parcel arrives tomorrow", id="android:id/text"),
                id="expandableNotificationRow",
                name="heads-up",
                tap=partial(self.close, "heads-up"),
                trap=True,
                fill=kit.palette.tint,
                width=2000,
                gap=2,
            )
            root = self._float(stack(card, id="notification_stack_scroller"), (0.5, 0))
            return Window(
                "NotificationShade", SYSTEM_UI, root, "NOTIFICATION_SHADE", False, frame=self.system.config.screen
            )

        self._show_for("heads-up", Prompt(SYSTEM_UI, build), seconds, busy=True)

    def ask_location(self, app: App, permission: str) -> None:
        if app.is_refused_for_good(permission):
            return
        modern = self.system.profile.api >= 30
        package = "com.android.permissioncontroller" if modern else "com.android.packageinstaller"
        choices = [("Deny", "deny", "deny"), ("Allow", "allow", "allow")]
        if modern:
            choices = [
                ("While using the app", "allow", "allow_foreground_only"),
                ("Only this time", "once", "allow_one_time"),
                ("Don't allow", "deny", "deny_and_dont_ask_again" if app.refusals[permission] else "deny"),
            ]
        if Habit.MIUI in self.system.profile.habits:
            package = "com.lbe.security.miui"
            choices = [choices[2], ("Only this time", "once", "allow_onetime"), choices[0]]

        def answer(choice: str) -> None:
            if choice == "deny":
                app.refusals[permission] += 1
            else:
                app.granted.add(permission)
                del app.refusals[permission]
            self.close("permission")

        def build(kit: Kit) -> Window:
            question = kit.say("Allow {} to access this device's location?", app.label)
            look = {"fill": kit.palette.tint, "colour": kit.palette.text}
            buttons = [
                kit.button(text, f"permission-{choice}", partial(answer, choice), id=f"permission_{key}_button", **look)
                for text, choice, key in choices
            ]
            message = kit.label(question, 19, id="permission_message", centred=True, pad=(0, 4, 0, 12))
            logo = icon("pin", kit.palette.accent, 28, id="permission_icon")
            card = kit.card(logo, message, *buttons, id="grant_dialog", width=320, radius=26, pad=even(22), gap=5)
            title = f"{package}/{package}.permission.ui.GrantPermissionsActivity"
            return Window(title, package, self._float(card), dims=True)

        self.system.keyboard.hide()
        self.open["permission"] = Prompt(app.package, build)

    def offer_to_save_password(self, app: App) -> None:
        def build(kit: Kit) -> Window:
            close = partial(self.close, "save-password")
            decline = kit.text_button("No thanks", "save-password-no", close, id="autofill_save_no")
            accept = kit.button("Save", "save-password-yes", close, id="autofill_save_yes", trap=True)
            title = kit.label("Save password to Autofill?", 19, id="autofill_save_title")
            card = kit.card(title, row(decline, spacer(), accept), id="autofill_save", width=480, pad=even(22), gap=24)
            return Window("android", "android", self._float(card, (0.5, 1)), "APPLICATION_OVERLAY", dims=True)

        self.open["save-password"] = Prompt(app.package, build)

    def crash(self, app: App, trace: str) -> None:
        system = self.system
        header = f"FATAL EXCEPTION: main\nProcess: {app.package}, PID: {system.processes[app.package]}\n"
        system.log("E", "AndroidRuntime", header + trace, app.package)
        system.log("W", "ActivityTaskManager", f"  Force finishing activity {app.component}")
        system.kill(app.package)
        close = partial(self.close, "error")
        choices = [("App info", "app_info", close, True), ("Close app", "close", close, True)]
        self._error(app.package, "Application Error", "{} keeps stopping", app.label, choices)

    def not_responding(self, process: str, label: str, *, trap: bool = True) -> None:
        """Log an ANR and show its dialog. With `trap`, even a tap on Wait counts as a stray."""
        system = self.system
        if process not in system.processes:
            return
        reason = "Reason: Input dispatching timed out (Waited 5001ms for MotionEvent)"
        system.log("E", "ActivityManager", f"ANR in {process}\nPID: {system.processes[process]}\n{reason}")
        wait = partial(self.close, "error")
        stop = partial(system.kill, process) if process in system.apps else wait
        choices = [("Close app", "close", stop, True), ("Wait", "wait", wait, trap)]
        self._error(process, "Application Not Responding", "{} isn't responding", label, choices)

    def _error(
        self, process: str, title: str, says: str, label: str, choices: Sequence[tuple[str, str, Handler, bool]]
    ) -> None:
        def build(kit: Kit) -> Window:
            buttons = [
                kit.text_button(text, f"error-{key}", tap, id=f"aerr_{key}", centred=False, trap=trap)
                for text, key, tap, trap in choices
            ]
            heading = kit.label(kit.say(says, label), 20, id="alertTitle", pad=(18, 8, 18, 8))
            card = kit.card(heading, column(*buttons, id="custom"), id="parentPanel", width=330, radius=24)
            return Window(f"{title}: {process}", "android", self._float(card), "SYSTEM_ALERT", dims=True)

        self.system.keyboard.hide()
        self.open["error"] = Prompt(process, build, cancellable=False)

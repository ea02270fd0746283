"""One phone, put together from its parts. Hold it (`with system:`) to read or change anything."""

from replay.virtual.android import bars
from replay.virtual.android.apps import App, AppHost
from replay.virtual.android.core import SYSTEM_UI, Clip
from replay.virtual.android.keys import Keys
from replay.virtual.android.panel import InputDevices
from replay.virtual.android.prompts import Prompts
from replay.virtual.android.scene import Scene
from replay.virtual.android.services import SystemServices
from replay.virtual.android.touch import Touches
from replay.virtual.profiles import Habit, Profile
from replay.virtual.ui.paint import Stroke
from replay.virtual.ui.view import Window

COLD_START = 0.3
BLINK = 0.5


class System(AppHost):
    def __init__(self, profile: Profile, faults: frozenset[str], seed: int) -> None:
        super().__init__(profile, faults, seed)
        self.inputs = InputDevices(profile)
        self.prompts = Prompts(self)
        self.keys = Keys(self, self.prompts)
        self.touches = Touches(self, self.inputs, self.prompts, self.keys)
        self.services = SystemServices(self, self.prompts)
        self.log("I", "SystemServer", "Entered the Android system server!")
        if "boot-anr" in faults:
            self.prompts.not_responding(SYSTEM_UI, "System UI", trap=False)

    @property
    def clipboard(self) -> str | None:
        return self.clip.text if self.clip else None

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self.copy(Clip(text))

    def copy(self, clip: Clip, *, preview: bool = True) -> None:
        self.clip = clip
        if preview and self.profile.api >= 33:
            self.prompts.preview_clip("••••••" if clip.sensitive else clip.text or "Copied")
            self.changed()

    def launch(self, app: App, link: str = "", extras: dict[str, str] | None = None) -> None:
        self.log("I", "ActivityTaskManager", f"START u{self.user} {{cmp={app.component}}} from uid 2000")
        if app.package not in self.processes:
            self.log("I", "ActivityManager", f"Start proc {self.spawn(app.package)}:{app.package}/u0a188 for activity")
            self.prompts.dismiss(app.package)
            app.create()
            self.services.restore_state(app)
            app.ready_at = self.now + COLD_START
            self.after(COLD_START, self.changed)
        app.receive(link, extras or {})
        self.show(app)

    def kill(self, process: str) -> None:
        self.processes.pop(process, None)
        self.services.forget(process)
        self.prompts.dismiss(process)
        if self.foreground.package == process:
            self.go_home()

    def _compose(self) -> Scene:
        caret = not self.config.cursor_blinks or self.now % (2 * BLINK) < BLINK
        if self.config.cursor_blinks:
            self.redraw_in(BLINK - self.now % BLINK)
        self.touches.advance_fling()
        feedback: dict[Window, list[Stroke]] = {}
        elsewhere = [bars.second_display(self)] if Habit.SECOND_DISPLAY in self.profile.habits else []
        if self.dreaming:
            windows = [bars.screen_saver(self)]
        elif self.locked:
            windows = [bars.keyguard(self), *bars.system_bars(self, self.keys)]
        else:
            windows = [*self.foreground.windows(), *self.keyboard.windows(), *self.prompts.windows()]
            feedback = {window: self.touches.feedback.strokes(window) for window in windows}
            if not any(window.picture for window in windows):  # a capture brings its own bars
                windows += bars.system_bars(self, self.keys)
            if Habit.EDGE_LIGHTING in self.profile.habits:
                windows.append(bars.edge_lighting(self))
        return Scene(self.profile, self.config, windows, elsewhere, feedback, awake=self.awake, caret=caret)

"""A device that is only a list of controls, for the step loop's logic. It has no pixels, and answers at once."""

from collections.abc import Callable
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

from replay.base.deadline import Clock
from replay.base.traits import DeviceInfo
from replay.device import actions
from replay.screen import Rect, Screen
from replay.screen.hierarchy import parse_hierarchy

APP = "com.example.notes"
SIZE = (1000, 2000)
READING_SECONDS = 0.005


class ScriptedClock(Clock):
    """It moves only when something waits or reads, so no test waits, and none depends on the host's speed."""

    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds, stop=None):
        self.time += seconds


@dataclass
class Control:
    text: str
    id: str = ""
    kind: str = "Button"
    on_tap: Callable[[], object] | None = None
    checked: bool | None = None
    enabled: bool = True
    focused: bool = False
    password: bool = False
    shift: int = 0


def label(text, id=""):
    return Control(text, id, "TextView")


def field(id, **states):
    return Control("", id, "EditText", **states)


class ScriptedDevice:
    name = "scripted"

    def __init__(self, *controls):
        self.controls = list(controls)
        self.clock = ScriptedClock()
        self.package = APP
        self.traits = DeviceInfo(model="Scripted", sdk=34, size=SIZE, density=400, locale="en-US")
        self.keyboard = None
        self.windows = ()
        self.toast = ""
        self.crash = None
        self.performed = []
        self.tapped = []
        self.readings = 0
        self.closed = False
        self.on_read = lambda: None
        self.around_action = lambda action, carry_out: carry_out()

    def show(self, *controls):
        self.controls = list(controls)

    def leads_to(self, text, *controls, **keys):
        """A button that replaces the page."""
        return Control(text, on_tap=lambda: self.show(*controls), **keys)

    def read(self, *, pixels):
        self.readings += 1
        self.clock.sleep(READING_SECONDS)
        self.on_read()
        rows = "".join(self._xml(control) for control in self.controls)
        root = f'<node class="android.widget.FrameLayout" package="{self.package}" bounds="[0,0][1000,2000]">'
        roots, _ = parse_hierarchy(f"<hierarchy>{root}{rows}</node></hierarchy>".encode())
        facts = {"keyboard": self.keyboard, "windows": self.windows, "package": self.package, "toast": self.toast}
        return Screen(roots, SIZE, density=400, **facts)

    def perform(self, action):
        self.performed.append(action)
        self.around_action(action, lambda: self._carry_out(action))

    def watch(self, package):
        pass

    def trouble(self):
        return self.crash

    def logcat(self):
        return self.crash.log if self.crash else ""

    def configure(self, configuration, package):
        self.configuration = configuration

    def close(self):
        self.closed = True

    def _carry_out(self, action):
        if isinstance(action, actions.Tap):
            control = self._at(action.point)
            self.tapped.append(control.text or control.id)
            if control.checked is not None:
                control.checked = not control.checked
            if control.on_tap:
                control.on_tap()
        elif isinstance(action, actions.SetText):
            self._at(action.node.bounds.centre).text = action.text
        elif action == actions.PressKey("back"):
            self.keyboard = None

    def _box(self, control):
        top = 150 + 200 * [id(each) for each in self.controls].index(id(control)) + control.shift
        return Rect(100, top, 900, top + 120)

    def _at(self, point):
        return next(control for control in self.controls if self._box(control).holds(point))

    def _xml(self, control):
        box = self._box(control)
        attributes = {
            "class": f"android.widget.{control.kind}",
            "package": self.package,
            "resource-id": control.id if ":" in control.id or not control.id else f"{self.package}:id/{control.id}",
            "text": "•" * len(control.text) if control.password else control.text,
            "bounds": f"[{box.left},{box.top}][{box.right},{box.bottom}]",
        }
        states = {
            "clickable": control.kind != "TextView",
            "checkable": control.checked is not None,
            "checked": bool(control.checked),
            "enabled": control.enabled,
            "focused": control.focused,
            "password": control.password,
        }
        attributes |= {name: str(value).lower() for name, value in states.items()}
        return f"<node {' '.join(f'{name}={quoteattr(value)}' for name, value in attributes.items())}/>"

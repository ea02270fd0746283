"""Every kind of step, defined once. Parsing, writing, the JSON Schema and the reference page derive from here.

In YAML, the value of a step's `key` is the first field that its class declares. Docstrings are the published help.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from replay.base.errors import Place
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.show import show, show_text
from replay.evidence.target import Regex, Target, Text
from replay.scenario.values import (
    Between,
    Color,
    FunctionName,
    KeyName,
    Language,
    Note,
    OnOff,
    Package,
    Position,
    Sdk,
    Seconds,
    Share,
    SnapshotName,
    Times,
    VariableName,
    Version,
)

Direction = Literal["up", "down", "left", "right"]
OPPOSITE: dict[str, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
Switching = Literal["on", "off", "toggle"]
Permissions = Mapping[str, Literal["allow", "deny"]]
DataKind = Literal[
    "text", "number", "email", "uuid", "timestamp", "name", "first_name", "last_name", "city", "country", "color"
]
Orientation = Literal["portrait", "landscape", "reverse_portrait", "reverse_landscape"]
PermissionKind = Literal[
    "camera", "microphone", "location", "contacts", "notifications", "media", "phone", "sms", "calendar", "nearby"
]


@dataclass(frozen=True, kw_only=True)
class DeviceFilter:
    """Traits that a device must all have."""

    model: Text | None = None
    """As `replay devices` shows it, in any letter case."""
    manufacturer: Text | None = None
    """In any letter case."""
    form: Literal["phone", "tablet"] | None = None
    """A tablet is at least 600 dp on its short side."""
    language: Language | None = None
    """`de` matches `de-AT` too; `pt-BR` matches only itself."""
    dark: bool | None = None
    """Whether dark mode is on."""
    min_sdk: Sdk | None = None
    """The lowest API level."""
    max_sdk: Sdk | None = None
    """The highest API level."""
    app_version: Text | None = None
    """The whole `versionName` of the installed app."""
    min_app_version: Version | None = None
    """The lowest version of the app. The numbers are compared, so `2.10-beta` is above `2.9`."""
    max_app_version: Version | None = None
    """The highest version of the app. `2` takes in `2.9`."""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """Limits on a number. Each is a number or a variable."""

    above: str | None = None
    at_least: str | None = None
    below: str | None = None
    at_most: str | None = None


@dataclass(frozen=True, kw_only=True)
class Condition:
    """Everything given must hold, on the screen as it is now."""

    visible: Target | None = None
    """This control shows."""
    not_visible: Target | None = None
    """No such control shows."""
    device: DeviceFilter | None = None
    """The device has these traits."""
    variables: Mapping[VariableName, Text] = field(default_factory=dict)
    """Each of these variables has this value."""
    numbers: Mapping[VariableName, Bounds] = field(default_factory=dict)
    """Each of these variables is a number within these bounds. One that is no number fails the step."""
    any_of: "tuple[Condition, ...]" = ()
    """At least one of these holds."""
    none_of: "tuple[Condition, ...]" = ()
    """None of these holds."""
    wait: Seconds = 0
    """Give `visible` and `not_visible` this long after the last action to come true."""

    def parts(self) -> "Iterator[Condition]":
        yield self
        for part in (*self.any_of, *self.none_of):
            yield from part.parts()


@dataclass(frozen=True, kw_only=True)
class Override:
    """The step to take instead on some devices or builds. In YAML it gives only the keys that differ."""

    device: DeviceFilter = DeviceFilter()
    variables: Mapping[VariableName, Text] = field(default_factory=dict)
    step: "Step"


@dataclass(frozen=True, kw_only=True)
class Step:
    key: ClassVar[str]

    name: str | None = None
    """A title for reports."""
    timeout: Seconds | None = None
    """How long the step may take, in place of the project's `timeout`."""
    optional: bool = False
    """Skip the step if its target is not found, or its assertion does not hold."""
    when: Condition | None = None
    """Take the step only if this holds."""
    overrides: tuple[Override, ...] = ()
    """Other values for some devices, builds or variables. The first that matches is used."""
    place: Place | None = field(default=None, compare=False)

    @property
    def targets(self) -> dict[str, Target]:
        """The controls that it looks for before it acts, by field, in the order of its snapshot's points."""
        return {name: value for name, value in vars(self).items() if isinstance(value, Target)}

    @property
    def variables_asked(self) -> list[str]:
        """The variables that it names outside `${}`, and that must have a value."""
        conditions = (value for value in vars(self).values() if isinstance(value, Condition))
        return [
            name for condition in conditions for part in condition.parts() for name in (*part.variables, *part.numbers)
        ]

    @property
    def variables_set(self) -> list[str]:
        into = getattr(self, "into", None)
        return [into] if isinstance(into, str) else []

    @property
    def caption(self) -> str:
        """Its title in progress lines and reports. It never holds typed text, which may turn out to be a secret."""
        return self.name or f"{self.key} {self._detail()}".strip()

    def _detail(self) -> str:
        """The value of its key, and what that must equal."""
        own = [name for name in vars(self) if name not in ActionStep.__dataclass_fields__]
        values = (getattr(self, name, None) for name in (*own[:1], "equals"))
        return " is ".join(_shown(value) for value in values if value is not None)


@dataclass(frozen=True, kw_only=True)
class ActionStep(Step):
    """A step that does something to the device."""

    expect: Effect | None = None
    """What must show afterwards. Without it, something must change; `nothing` leaves the step unchecked."""
    risky: bool = False
    """The step cannot be undone, so it needs a match without drift, or a person's yes."""
    review: Note | None = None
    """Why the recorder doubts this step. Delete the key once you have looked."""
    snapshot: SnapshotName | None = None
    """The recorded screens that back the step's target and effect."""

    @property
    def effect(self) -> Effect:
        """`expect`, or else an effect that names nothing and is backed by the screens of the step's target."""
        if self.expect is not None:
            return self.expect
        known = next((target.recording for target in self.targets.values() if target.recording), None)
        return Effect(recording=Transition(known.screen, known.after, known.point) if known and known.after else None)


@dataclass(frozen=True, kw_only=True)
class Launch(ActionStep):
    """Start the app."""

    key = "launch"
    mode: Literal["keep", "restart", "clear"] = "restart"
    """`keep` brings it forward as it is, `restart` stops it first, and `clear` also deletes its data."""
    app: Package | None = None
    """In place of the scenario's `app`."""
    activity: str | None = None
    """In place of the launcher activity."""
    permissions: Permissions = field(default_factory=dict)
    """Runtime permissions to grant or revoke first, named as for `set_permissions`."""
    arguments: Mapping[str, str | int | float | bool] = field(default_factory=dict)
    """Intent extras. Each is a string unless written as `{int: 3}`, `{float: 1.5}` or `{bool: true}`."""

    def _detail(self) -> str:
        return f"{self.app} ({self.mode})" if self.app else f"({self.mode})"


@dataclass(frozen=True, kw_only=True)
class Install(ActionStep):
    """Install an APK. Over an installed build this is an upgrade, which keeps the app's data."""

    key = "install"
    apk: Path
    """Relative to this file."""
    splits: tuple[Path, ...] = ()
    """The APKs that go with this base, as made from an app bundle."""
    downgrade: bool = False
    """Allow an older build. Android takes that only for a debuggable app."""


@dataclass(frozen=True, kw_only=True)
class Uninstall(ActionStep):
    """Remove the app and its data, if it is installed."""

    key = "uninstall"
    app: Package | None = None
    """In place of the scenario's `app`."""


@dataclass(frozen=True, kw_only=True)
class ClearData(ActionStep):
    """Stop the app and delete its data."""

    key = "clear_data"
    app: Package | None = None
    """In place of the scenario's `app`."""


@dataclass(frozen=True, kw_only=True)
class Kill(ActionStep):
    """Send the app to the background and end its process, as Android does when memory runs short. Then return to it."""

    key = "kill"
    app: Package | None = None
    """In place of the scenario's `app`."""
    restore: bool = True
    """With `false`, stay on the home screen."""


@dataclass(frozen=True, kw_only=True)
class SetPermissions(ActionStep):
    """Grant or revoke runtime permissions. Android stops an app that loses one."""

    key = "set_permissions"
    permissions: Permissions
    """By Android's name, or by a group from `permission` or `all`, which means those of it that the app asks for."""
    app: Package | None = None
    """In place of the scenario's `app`."""

    def _detail(self) -> str:
        return ", ".join(f"{name} {answer}" for name, answer in self.permissions.items())


@dataclass(frozen=True, kw_only=True)
class Stop(ActionStep):
    """Force-stop the app."""

    key = "stop"
    app: Package | None = None
    """In place of the scenario's `app`."""


@dataclass(frozen=True, kw_only=True)
class OpenLink(ActionStep):
    """Open a deep link or a web address."""

    key = "open_link"
    url: str
    """The link."""
    app: Package | None = None
    """The app that must handle it."""


@dataclass(frozen=True, kw_only=True)
class Tap(ActionStep):
    """Tap a control once."""

    key = "tap"
    target: Target


@dataclass(frozen=True, kw_only=True)
class DoubleTap(ActionStep):
    """Tap a control twice, quickly."""

    key = "double_tap"
    target: Target


@dataclass(frozen=True, kw_only=True)
class LongPress(ActionStep):
    """Touch a control and hold."""

    key = "long_press"
    target: Target
    seconds: Annotated[float, Between(0.05, 60, "seconds")] | None = None
    """How long to hold. Without it, long enough for the device to count it as a long press."""


@dataclass(frozen=True, kw_only=True)
class Type(ActionStep):
    """Replace a field's content, and read it back."""

    key = "type"
    text: str = field(repr=False)
    """Write `${env:NAME}` for a secret."""
    into: Target | None = None
    """The field. Without it, the one that has focus."""
    enter: bool = False
    """Press the keyboard's action key afterwards."""
    append: bool = False
    """Type at the cursor, and keep what the field holds."""

    def _detail(self) -> str:
        return f"into {show(self.into) if self.into else 'the focused field'}"


@dataclass(frozen=True, kw_only=True)
class Clear(ActionStep):
    """Empty a field."""

    key = "clear"
    target: Target
    characters: Times | None = None
    """Erase only this many, before the cursor."""


@dataclass(frozen=True, kw_only=True)
class SetSwitch(ActionStep):
    """Bring a switch, checkbox or radio button to a state, touching it only if it is not there yet."""

    key = "set"
    target: Target
    to: Annotated[bool, OnOff()]
    """The state that it must end in."""

    def _detail(self) -> str:
        return f"{show(self.target)} {'on' if self.to else 'off'}"


@dataclass(frozen=True, kw_only=True)
class SetValue(ActionStep):
    """Bring a slider, a rating or a picker wheel to a value, and read it back."""

    key = "set_value"
    target: Target
    to: str
    """A slider's number, or the text of a wheel's row."""

    def _detail(self) -> str:
        return f"{show(self.target)} to {self.to}"


@dataclass(frozen=True, kw_only=True)
class Press(ActionStep):
    """Press a key."""

    key = "press"
    button: KeyName


@dataclass(frozen=True, kw_only=True)
class HideKeyboard(ActionStep):
    """Close the soft keyboard, if it is open."""

    key = "hide_keyboard"


@dataclass(frozen=True, kw_only=True)
class Swipe(ActionStep):
    """Swipe across a control or the screen."""

    key = "swipe"
    direction: Direction
    """The way that the finger moves."""
    target: Target | None = None
    """The control to swipe on."""
    distance: Annotated[float, Between(0.01, 1)] = 0.6
    """As a fraction of the target's, or else the screen's, extent along the swipe."""
    to_edge: bool = False
    """Start on the target and go on to near the screen's edge, in place of `distance`."""
    start: tuple[float, float] | None = None
    """Where on the screen the finger lands, in place of `target` and `distance`."""
    end: tuple[float, float] | None = None
    """Where it lifts."""

    def _detail(self) -> str:
        return f"{self.direction} on {show(self.target)}" if self.target else self.direction


@dataclass(frozen=True, kw_only=True)
class ScrollTo(ActionStep):
    """Scroll until the target is visible."""

    key = "scroll_to"
    target: Target
    direction: Direction | None = None
    """Where the target lies. Without it, both ways are tried."""
    container: Target | None = None
    """The list to scroll, where there are several."""


@dataclass(frozen=True, kw_only=True)
class Drag(ActionStep):
    """Drag one control onto another."""

    key = "drag"
    target: Target
    to: Target
    """Where to let go."""

    def _detail(self) -> str:
        return f"{show(self.target)} to {show(self.to)}"


@dataclass(frozen=True, kw_only=True)
class Pinch(ActionStep):
    """Pinch or spread two fingers on a control."""

    key = "pinch"
    target: Target
    scale: Annotated[float, Between(0.01, 100)]
    """Above 1 zooms in, and below 1 zooms out."""


@dataclass(frozen=True, kw_only=True)
class Rotate(ActionStep):
    """Turn the display."""

    key = "rotate"
    orientation: Orientation


@dataclass(frozen=True, kw_only=True)
class Permission(ActionStep):
    """Answer a permission prompt by intent. It is skipped where Android does not ask."""

    key = "permission"
    answer: Literal["allow", "deny", "once"]
    about: PermissionKind | None = None
    """Which permission the answer is for, so that prompts may come in any order."""

    def _detail(self) -> str:
        return f"{self.answer} {self.about or ''}"


@dataclass(frozen=True, kw_only=True)
class AirplaneMode(ActionStep):
    """Switch airplane mode until the scenario ends. Needs Android 9."""

    key = "airplane_mode"
    to: Switching


@dataclass(frozen=True, kw_only=True)
class Network(ActionStep):
    """Switch Wi-Fi and mobile data until the scenario ends."""

    key = "network"
    to: Literal["on", "off", "wifi", "data"]
    """`wifi` and `data` leave only that one on."""


@dataclass(frozen=True, kw_only=True)
class DarkMode(ActionStep):
    """Switch dark mode until the scenario ends."""

    key = "dark_mode"
    to: Switching


@dataclass(frozen=True, kw_only=True)
class SetLocation(ActionStep):
    """Give the device a mock location until the scenario ends. Needs Android 12."""

    key = "set_location"
    position: Position
    """Latitude and longitude, in degrees."""


@dataclass(frozen=True, kw_only=True)
class AddMedia(ActionStep):
    """Put pictures, videos or sounds into the device's media library until the scenario ends."""

    key = "add_media"
    files: tuple[Path, ...]
    """Relative to this file."""

    def _detail(self) -> str:
        return ", ".join(file.name for file in self.files)


@dataclass(frozen=True, kw_only=True)
class SetClipboard(ActionStep):
    """Put text on the device's clipboard until the scenario ends."""

    key = "set_clipboard"
    text: str = field(repr=False)

    def _detail(self) -> str:
        return ""


@dataclass(frozen=True, kw_only=True)
class Notifications(ActionStep):
    """Open or close the notification shade. While it is open, `tap` reaches a notification by its text."""

    key = "notifications"
    action: Literal["open", "close"]


@dataclass(frozen=True, kw_only=True)
class WaitForRest(Step):
    """Wait until the screen stops changing, or the timeout passes. Neither is a failure."""

    key = "wait_for_rest"


@dataclass(frozen=True, kw_only=True)
class WaitFor(Step):
    """Wait until a control shows."""

    key = "wait_for"
    target: Target
    gone: bool = False
    """Wait until it no longer shows."""

    def _detail(self) -> str:
        return f"{show(self.target)}{' to go' * self.gone}"


@dataclass(frozen=True, kw_only=True)
class Screenshot(Step):
    """Keep a picture of the screen with the run's results."""

    key = "screenshot"
    title: str
    """Its name in the report."""

    def _detail(self) -> str:
        return show_text(self.title)


@dataclass(frozen=True, kw_only=True)
class Read(Step):
    """Put a control's text into a variable."""

    key = "read"
    target: Target
    into: VariableName
    """The variable."""
    or_hint: bool = False
    """From an empty field, take its hint."""


@dataclass(frozen=True, kw_only=True)
class ReadClipboard(Step):
    """Put the clipboard's text into a variable."""

    key = "read_clipboard"
    into: VariableName


@dataclass(frozen=True, kw_only=True)
class Assign(Step):
    """Set variables."""

    key = "assign"
    values: Mapping[VariableName, str] = field(repr=False)

    @property
    def variables_set(self) -> list[str]:
        return list(self.values)

    def _detail(self) -> str:
        return ", ".join(self.values)


@dataclass(frozen=True, kw_only=True)
class Increase(Step):
    """Add to the number in a variable."""

    key = "increase"
    variable: VariableName
    by: int = 1

    @property
    def variables_asked(self) -> list[str]:
        return [*super().variables_asked, self.variable]


@dataclass(frozen=True, kw_only=True)
class Generate(Step):
    """Put random test data into a variable. Each run has other data, and prints the seed that repeats it."""

    key = "generate"
    kind: DataKind
    """An `email` and a `uuid` are unique. A `timestamp` is the time in milliseconds, and has no seed."""
    into: VariableName
    """The variable."""
    length: Times | None = None
    """Of a `text` or a `number`. Without it, 8."""


@dataclass(frozen=True, kw_only=True)
class Call(Step):
    """Call a Python function. An error in it fails the step."""

    key = "call"
    file: Path
    """The Python file, relative to this file."""
    function: FunctionName
    """It gets `android` and `variables` too, if it has parameters of those names."""
    arguments: Mapping[VariableName, str] = field(default_factory=dict, repr=False)
    """Keyword arguments, each as text."""
    into: VariableName | None = None
    """The variable for its result. A dict or a list gives `${name.key}`, `${name[0]}` and `${name.length}`."""
    secret: bool = False
    """Keep the result out of messages and reports."""
    risky: bool = False
    """What it does cannot be undone, so `retry` never repeats it."""

    def _detail(self) -> str:
        return self.function


@dataclass(frozen=True, kw_only=True)
class Assertion(Step):
    """Compared literally, and read again until it holds or time is up."""


@dataclass(frozen=True, kw_only=True)
class AssertVisible(Assertion):
    """The control shows."""

    key = "assert_visible"
    target: Target


@dataclass(frozen=True, kw_only=True)
class AssertNotVisible(Assertion):
    """No such control shows."""

    key = "assert_not_visible"
    target: Target


@dataclass(frozen=True, kw_only=True)
class AssertText(Assertion):
    """The control has this text."""

    key = "assert_text"
    target: Target
    equals: Text
    """The whole text."""

    def _detail(self) -> str:
        return f"{show(self.target)} is {show_text(self.equals)}"


@dataclass(frozen=True, kw_only=True)
class AssertState(Assertion):
    """The control is in each state that is given."""

    key = "assert_state"
    target: Target
    checked: bool | None = None
    enabled: bool | None = None
    selected: bool | None = None
    focused: bool | None = None

    def _detail(self) -> str:
        given = ((name, getattr(self, name)) for name in ("checked", "enabled", "selected", "focused"))
        states = (name if holds else f"not {name}" for name, holds in given if holds is not None)
        return f"{show(self.target)} is {' and '.join(states)}"


@dataclass(frozen=True, kw_only=True)
class AssertCount(Assertion):
    """This many controls match."""

    key = "assert_count"
    target: Target
    equals: Annotated[int, Between(0, 100_000)]


@dataclass(frozen=True, kw_only=True)
class AssertToast(Assertion):
    """A toast with this text has shown since the last action."""

    key = "assert_toast"
    text: Text

    def _detail(self) -> str:
        return show_text(self.text)


@dataclass(frozen=True, kw_only=True)
class AssertNotification(Assertion):
    """The app has posted a notification with this title or text. The shade need not be open."""

    key = "assert_notification"
    text: Text
    app: Package | None = None
    """In place of the scenario's `app`."""

    def _detail(self) -> str:
        return show_text(self.text)


@dataclass(frozen=True, kw_only=True)
class AssertTrue(Assertion):
    """The condition holds."""

    key = "assert_true"
    condition: Condition

    def _detail(self) -> str:
        return ", ".join(dict.fromkeys(self.variables_asked))


@dataclass(frozen=True, kw_only=True)
class AssertApp(Assertion):
    """This app is in the foreground."""

    key = "assert_app"
    package: Package


@dataclass(frozen=True, kw_only=True)
class AssertColor(Assertion):
    """The control has this colour."""

    key = "assert_color"
    target: Target
    equals: Color
    """`"#rrggbb"`, in quotes."""
    tolerance: Annotated[int, Between(0, 255)] = 16
    """How far each of red, green and blue may be off."""


@dataclass(frozen=True, kw_only=True)
class AssertScreenshot(Assertion):
    """The screen or a control looks like its baseline for this device. A missing baseline fails."""

    key = "assert_screenshot"
    baseline: str
    """The baseline's name."""
    target: Target | None = None
    """Compare only this control."""
    masks: tuple[Target, ...] = ()
    """Controls to leave out."""
    tolerance: Share | None = None
    """The share of pixels that may differ. Without it, only specks and a blinking cursor may."""

    def _detail(self) -> str:
        return show_text(self.baseline)


@dataclass(frozen=True, kw_only=True)
class RunFlow(Step):
    """Take the steps of another file."""

    key = "run"
    flow: Path
    """Relative to this file."""
    arguments: Mapping[VariableName, str] = field(default_factory=dict)
    """Variables for that file."""


@dataclass(frozen=True, kw_only=True)
class Group(Step):
    """Several steps under one `when`, `optional` or `name`."""

    key = "group"
    steps: tuple[Step, ...]

    def _detail(self) -> str:
        return ""


@dataclass(frozen=True, kw_only=True)
class Repeat(Step):
    """Take some steps several times."""

    key = "repeat"
    times: Times
    """How often; with `until`, how often at most."""
    steps: tuple[Step, ...]
    until: Condition | None = None
    """Stop once this holds, and fail if it never does."""
    as_long_as: Condition | None = None
    """Stop once this no longer holds. Reaching the count is then no failure."""

    def _detail(self) -> str:
        return f"{'up to ' if self.until or self.as_long_as else ''}{self.times} times"


@dataclass(frozen=True, kw_only=True)
class RetryBlock(Step):
    """Take some steps again if one of them fails. A pass is then reported as flaky."""

    key = "retry"
    times: Annotated[int, Between(1, 10)]
    """How many more tries at most. There is none after a risky step has acted, or after a crash."""
    steps: tuple[Step, ...]

    def _detail(self) -> str:
        return f"up to {self.times} times"


Block = Group | Repeat | RetryBlock
"""The steps that hold others."""


@dataclass(frozen=True, kw_only=True)
class Popup:
    """Something that may appear at any time, and the control that closes it."""

    when: Target
    """What shows that it is there."""
    tap: Target
    """What closes it."""
    times: Times = 3
    """How often it may be closed in one scenario."""


STEP_KINDS: Mapping[str, type[Step]] = {
    kind.key: kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Step) and hasattr(kind, "key")
}


def _shown(value: object) -> str:
    if isinstance(value, Target):
        return show(value)
    return value.name if isinstance(value, Path) else show_text(value) if isinstance(value, Regex) else str(value)


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Each step as it stands in the file, then its overrides and the steps inside it. Sub-flows are not opened."""
    for step in steps:
        yield step
        yield from walk(override.step for override in step.overrides)
        if isinstance(step, Block):
            yield from walk(step.steps)

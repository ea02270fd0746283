"""Every kind of step, defined once. Parsing, writing, the JSON Schema and the reference page derive from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from replay.base.errors import Place
from replay.evidence.effects.effect import Effect
from replay.evidence.target import Target, Text

Direction = Literal["up", "down", "left", "right"]


@dataclass(frozen=True, kw_only=True)
class DeviceFilter:
    """Traits that a device must all have."""

    model: Text | None = None
    manufacturer: Text | None = None
    form: Literal["phone", "tablet"] | None = None
    language: str | None = None
    dark: bool | None = None
    min_sdk: int | None = None
    max_sdk: int | None = None


@dataclass(frozen=True, kw_only=True)
class Condition:
    """Everything given must hold, on the screen as it is now."""

    visible: Target | None = None
    not_visible: Target | None = None
    device: DeviceFilter | None = None
    variables: Mapping[str, Text] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Override:
    """The step to take instead on some devices. In YAML it gives only the keys that differ."""

    device: DeviceFilter
    step: "Step"


@dataclass(frozen=True, kw_only=True)
class Step:
    key: ClassVar[str]

    name: str | None = None
    timeout: float | None = None
    optional: bool = False
    when: Condition | None = None
    overrides: tuple[Override, ...] = ()
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True)
class ActionStep(Step):
    """A step that does something to the device."""

    expect: Effect | None = None
    """None asks only that something changes. An empty Effect (`expect: nothing`) leaves the step unchecked."""
    risky: bool = False
    review: str | None = None
    """Why the recorder doubts this step."""
    snapshot: str | None = None


@dataclass(frozen=True, kw_only=True)
class Launch(ActionStep):
    key = "launch"
    mode: Literal["keep", "restart", "clear"] = "restart"
    app: str | None = None
    activity: str | None = None
    permissions: Mapping[str, Literal["allow", "deny"]] = field(default_factory=dict)
    arguments: Mapping[str, str | int | float | bool] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Install(ActionStep):
    key = "install"
    apk: Path


@dataclass(frozen=True, kw_only=True)
class Stop(ActionStep):
    key = "stop"
    app: str | None = None


@dataclass(frozen=True, kw_only=True)
class OpenLink(ActionStep):
    key = "open_link"
    url: str
    app: str | None = None


@dataclass(frozen=True, kw_only=True)
class Tap(ActionStep):
    key = "tap"
    target: Target


@dataclass(frozen=True, kw_only=True)
class DoubleTap(ActionStep):
    key = "double_tap"
    target: Target


@dataclass(frozen=True, kw_only=True)
class LongPress(ActionStep):
    key = "long_press"
    target: Target
    seconds: float | None = None


@dataclass(frozen=True, kw_only=True)
class Type(ActionStep):
    """Replace a field's content, and read it back."""

    key = "type"
    text: str = field(repr=False)
    into: Target | None = None
    """None means the field that has focus."""
    enter: bool = False
    """Press the keyboard's action key afterwards."""


@dataclass(frozen=True, kw_only=True)
class Clear(ActionStep):
    key = "clear"
    target: Target


@dataclass(frozen=True, kw_only=True)
class SetSwitch(ActionStep):
    """Bring a switch, checkbox or radio button to a state, touching it only if it is not there yet."""

    key = "set"
    target: Target
    to: bool


@dataclass(frozen=True, kw_only=True)
class Press(ActionStep):
    key = "press"
    button: str


@dataclass(frozen=True, kw_only=True)
class HideKeyboard(ActionStep):
    key = "hide_keyboard"


@dataclass(frozen=True, kw_only=True)
class Swipe(ActionStep):
    key = "swipe"
    direction: Direction
    """The way that the finger moves."""
    target: Target | None = None
    distance: float = 0.6
    """As a fraction of the target's, or else the screen's, extent along the swipe."""


@dataclass(frozen=True, kw_only=True)
class ScrollTo(ActionStep):
    """Scroll until the target is visible."""

    key = "scroll_to"
    target: Target
    direction: Direction | None = None
    """Where the target lies; None tries both ways."""
    container: Target | None = None


@dataclass(frozen=True, kw_only=True)
class Drag(ActionStep):
    key = "drag"
    target: Target
    to: Target


@dataclass(frozen=True, kw_only=True)
class Pinch(ActionStep):
    key = "pinch"
    target: Target
    scale: float


@dataclass(frozen=True, kw_only=True)
class Rotate(ActionStep):
    key = "rotate"
    orientation: Literal["portrait", "landscape", "reverse_portrait", "reverse_landscape"]


@dataclass(frozen=True, kw_only=True)
class Permission(ActionStep):
    """Answer a permission prompt by intent. It is skipped where Android does not ask."""

    key = "permission"
    answer: Literal["allow", "deny", "once"]


@dataclass(frozen=True, kw_only=True)
class WaitFor(Step):
    key = "wait_for"
    target: Target
    gone: bool = False


@dataclass(frozen=True, kw_only=True)
class Screenshot(Step):
    """Keep a picture of the screen with the run's results."""

    key = "screenshot"
    title: str


@dataclass(frozen=True, kw_only=True)
class Read(Step):
    """Put a control's text into a variable."""

    key = "read"
    target: Target
    into: str


@dataclass(frozen=True, kw_only=True)
class Assertion(Step):
    """Compared literally, and read again until it holds or time is up."""


@dataclass(frozen=True, kw_only=True)
class AssertVisible(Assertion):
    key = "assert_visible"
    target: Target


@dataclass(frozen=True, kw_only=True)
class AssertNotVisible(Assertion):
    key = "assert_not_visible"
    target: Target


@dataclass(frozen=True, kw_only=True)
class AssertText(Assertion):
    key = "assert_text"
    target: Target
    equals: Text


@dataclass(frozen=True, kw_only=True)
class AssertState(Assertion):
    key = "assert_state"
    target: Target
    checked: bool | None = None
    enabled: bool | None = None
    selected: bool | None = None
    focused: bool | None = None


@dataclass(frozen=True, kw_only=True)
class AssertCount(Assertion):
    key = "assert_count"
    target: Target
    equals: int


@dataclass(frozen=True, kw_only=True)
class AssertToast(Assertion):
    key = "assert_toast"
    text: Text


@dataclass(frozen=True, kw_only=True)
class AssertApp(Assertion):
    key = "assert_app"
    package: str


@dataclass(frozen=True, kw_only=True)
class AssertColor(Assertion):
    key = "assert_color"
    target: Target
    equals: str
    """#rrggbb."""
    tolerance: int = 16


@dataclass(frozen=True, kw_only=True)
class AssertScreenshot(Assertion):
    key = "assert_screenshot"
    baseline: str
    target: Target | None = None
    masks: tuple[Target, ...] = ()
    tolerance: float = 0.001
    """The share of pixels that may differ."""


@dataclass(frozen=True, kw_only=True)
class RunFlow(Step):
    key = "run"
    flow: Path
    arguments: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Group(Step):
    """Several steps under one `when`, `optional` or `name`."""

    key = "group"
    steps: tuple[Step, ...]


@dataclass(frozen=True, kw_only=True)
class Repeat(Step):
    """Take the steps `times` times; with `until`, stop once it holds and fail if it never does."""

    key = "repeat"
    times: int
    steps: tuple[Step, ...]
    until: Condition | None = None


@dataclass(frozen=True, kw_only=True)
class Popup:
    """Something that may appear at any time, and the control that closes it."""

    when: Target
    tap: Target
    times: int = 3
    """How often it may be closed in one scenario."""

"""Steps that a finger or a key takes."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from replay.evidence.selectors.target import Target, show
from replay.scenario.steps.common import ActionStep
from replay.scenario.values import Between, Fraction, KeyName, OnOff, OrVariable, Times

Direction = Literal["up", "down", "left", "right"]
OPPOSITE: dict[str, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}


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
    """The field, or any key of a PIN pad of the app's own buttons. Without it, the field that has focus."""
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
    direction: Annotated[Direction, OrVariable()]
    """The way that the finger moves."""
    target: Target | None = None
    """The control to swipe on."""
    distance: Annotated[float, Between(0.01, 1)] = 0.6
    """As a fraction of the target's, or else the screen's, extent along the swipe."""
    to_edge: bool = False
    """Start on the target and go on to near the screen's edge, in place of `distance`."""
    start: tuple[Fraction, Fraction] | None = None
    """Where on the screen the finger lands, in place of `target` and `distance`."""
    end: tuple[Fraction, Fraction] | None = None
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

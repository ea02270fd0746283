"""Steps that check something."""

from dataclasses import dataclass
from typing import Annotated, Literal

from replay.evidence.selectors.target import Target, Text, show, show_text
from replay.scenario.steps.common import Step
from replay.scenario.steps.conditions import Condition
from replay.scenario.values import Between, Color, Fraction, Package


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
    tolerance: Fraction | None = None
    """The share of pixels that may differ. Without it, only specks and a blinking cursor may."""

    def _detail(self) -> str:
        return show_text(self.baseline)


AuditCheck = Literal["no-label", "small-target", "low-contrast", "untranslated", "raw-key", "placeholder"]


@dataclass(frozen=True, kw_only=True)
class AssertAccessible(Assertion):
    """Each control on the screen has a label and is large enough, and each text has enough contrast.

    A finding on the project's list of known ones does not fail it. See [the audit](audit.md).
    """

    key = "assert_accessible"
    kinds: tuple[AuditCheck, ...] = ()
    """Look for these kinds of finding, in place of the first three."""

    def _detail(self) -> str:
        return ", ".join(self.kinds)

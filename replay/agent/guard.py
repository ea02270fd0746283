"""The device as an agent has it. However an action was asked for, a risky one goes out only with a person's yes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from replay.base.errors import NotApproved
from replay.base.text import quoted
from replay.device import actions
from replay.device.android.system.commands import Command
from replay.device.protocol import Device
from replay.device.wrapper import DeviceWrapper
from replay.evidence.controls import controls
from replay.evidence.risk import is_command, is_risky
from replay.evidence.selectors.describe import describe, risky_control_at, touched_control
from replay.evidence.system import is_keyboard
from replay.playback.events import Event, StepStarted
from replay.playback.handlers.text.action_key import enter_action
from replay.record.fields import focused_field
from replay.record.live.keys import soft_key
from replay.scenario.privacy.masking import hidden_texts
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Privacy
from replay.screen import Point, Screen


class NeedsYes(NotApproved):
    """A risky action was not sent."""


class GuardedDevice(DeviceWrapper):
    def __init__(self, device: Device, privacy: Privacy, *, app: str | None, allow_risky: bool) -> None:
        """`app` is the one whose data the person has said may be cleared."""
        super().__init__(device)
        self.privacy = privacy
        self.hidden = Secrets()
        """Every text that a mask has hidden so far. A message may quote one."""
        self.latest: Screen | None = None
        self.refused: str | None = None
        """The title of the step that was last refused."""
        self._app = app
        self._allow_risky = allow_risky
        self._approved: Collection[str] = ()
        self._title = ""

    def read(self, *, pixels: bool) -> Screen:
        screen = self.latest = super().read(pixels=pixels)
        for text in hidden_texts(screen, self.privacy):
            self.hidden.add(text)
        return screen

    def perform(self, action: actions.Action) -> None:
        if not self._is_allowed and (risk := risk_of(action, self.latest, self._app)):
            self._refuse(risk)
        super().perform(action)

    def command(self, words: Sequence[str], undo: Sequence[str] | None, seconds: float) -> Command:
        """The command, if it is approved. Nobody can tell what one does, so each needs a yes, as does its undoing."""
        if not self._is_allowed:
            self._refuse("run a command on the phone")
        return super().command(words, undo, seconds)

    def follow(self, event: Event) -> None:
        """Note which step is running. Every replay on this device must have this as a listener."""
        if isinstance(event, StepStarted):
            self._title = event.title

    @contextmanager
    def approving(self, titles: Collection[str]) -> Iterator[None]:
        """Within the block, allow the steps with these titles. "" is an action that belongs to no step."""
        self._approved, self._title, self.refused = titles, "", None
        try:
            yield
        finally:
            self._approved, self._title = (), ""

    @property
    def _is_allowed(self) -> bool:
        return self._allow_risky or self._title in self._approved

    def _refuse(self, risk: str) -> None:
        self.refused = self._title
        raise NeedsYes(f"this would {risk}, and no person has said yes to that, so it was not sent")


def risk_of(action: actions.Action, screen: Screen | None, app: str | None) -> str:
    """What the action would do that cannot be undone; empty if nothing is known."""
    match action:
        case actions.Launch(clear=True) | actions.ClearData() if action.package != app:
            return f"delete the data of {action.package}"
        case actions.Install() | actions.Uninstall():
            return "install or remove an app"
        case _ if screen and action in (actions.PressKey("enter"), enter_action(screen)):
            return _risk_of_enter(screen)
        case actions.Swipe() if screen:  # As in "slide to pay". A scroll does not fling.
            return _risk_at(action.start, screen) if action.fling and touched_control(screen, action.start) else ""
        case _ if screen and isinstance(action, actions.Touch):
            return next(filter(None, (_risk_at(point, screen) for point in actions.points_of(action))), "")
    return ""


def _risk_at(point: Point, screen: Screen) -> str:
    if control := risky_control_at(screen, point):
        return f"touch the {control.summary}"
    name = None if touched_control(screen, point) else describe(screen, *point).drawn
    return f"touch the drawn {quoted(name)}" if name and is_command(name) else ""


def _risk_of_enter(screen: Screen) -> str:
    """What Enter would do that cannot be undone; empty if nothing is known.

    It does what the keyboard's action key says, and often what a button next to the field says.
    """
    labelled = (node for node in screen.nodes if len(node.desc or node.text) > 1 and is_keyboard(node, screen))
    keys = (soft_key(screen, node.bounds.centre) for node in labelled)
    names = [key.label for key in keys if key and key.kind in ("action", "corner")]
    if command := next(filter(is_command, names), None):
        return f"press the key {quoted(command)}"
    field = focused_field(screen)
    beside = (one for one in controls(screen) if field and one.box.top < field.bounds.centre[1] < one.box.bottom)
    button = next((one for one in beside if one.interactive and is_risky(one, screen)), None)
    return f"press Enter next to the {button.summary}" if button else ""

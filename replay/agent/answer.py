"""What the agent is told. Whatever came from the device stands between two marks, apart from our own words."""

from collections.abc import Callable
from dataclasses import dataclass, field

from replay.agent.guard import NeedsYes
from replay.agent.views import Stale
from replay.base.errors import (
    Ambiguous,
    AppError,
    Conflict,
    DeviceError,
    NotApproved,
    NotFound,
    ReplayError,
    Unverified,
)
from replay.record.alignment import OutOfStep

OPENING, CLOSING = "<device-data>", "</device-data>"

# The first that fits is used.
_NEXT: tuple[tuple[type[ReplayError], str], ...] = (
    (Stale, "Nothing was sent. Use a reference from the screen below."),
    (OutOfStep, "Call `start` with this scenario's name, which replays it to there; or `undo` with redo=true."),
    (NeedsYes, "Act on the control's reference in the screen below. A person is then asked."),
    (NotApproved, "Do not look for another way to do this. Tell the user, who can do it after `hand_over`."),
    (Ambiguous, "Nothing was sent. Use the reference of the one that you mean, or a selector that is offered."),
    (
        Conflict,
        "A user could not see or reach this control. Call `look` with picture=true. Close what covers it, or wait and "
        "try again. If neither helps, report it as a fault of the app.",
    ),
    (NotFound, "Use a reference from the screen below, or scroll first."),
    (
        Unverified,
        "No step was recorded. This may be a fault of the app, which you should report. If the action is meant to "
        "show nothing, do it again with unchecked=true.",
    ),
    (AppError, "Report this as a fault of the app. `start` launches it again."),
    (DeviceError, "Ask the user to check the device, then call `look`."),
)


@dataclass
class Answer:
    parts: list[str] = field(default_factory=list)
    picture: bytes | None = None
    failed: bool = False

    def say(self, text: str) -> None:
        """Add words of our own. Text from the device must go through `quote`."""
        self.parts.append(text)

    def quote(self, text: str) -> None:
        """Add text from the device between two marks. Its `<` is replaced, so that it cannot end the block early."""
        self.parts.append(f"{OPENING}\n{text.replace('<', '‹')}\n{CLOSING}")

    def refuse(self, error: ReplayError, scrub: Callable[[str], str], *, advice: str | None = None) -> None:
        self.failed = True
        self.say(f"Not done ({error.category}):")
        self.quote(scrub(str(error)))
        if advice := advice or next((text for kind, text in _NEXT if isinstance(error, kind)), None):
            self.say(advice)

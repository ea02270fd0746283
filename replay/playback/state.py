"""What is known about a step while it is being taken."""

from dataclasses import dataclass, field
from typing import Literal

from replay.base.deadline import Clock, Deadline
from replay.base.errors import DeliveryUnknown, Refusal
from replay.device.actions import Action
from replay.evidence.search.match import Match
from replay.playback.events import Difference, Reading
from replay.scenario.steps import Step
from replay.screen import Screen

_LOG_LINES = 60
_SCREENS_KEPT = 12


@dataclass(frozen=True)
class Again:
    """A check has made progress, and needs the next reading at once."""

    status: str
    refusal: Refusal
    """What the step fails with if its time runs out."""
    pixels: bool = False


class WaitLog:
    """What each reading showed, with repeats folded into a count."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._began = self._clock.now()
        self._entries: list[tuple[float, str, int]] = []

    def add(self, text: str) -> None:
        if self._entries and self._entries[-1][1] == text:
            since, _, count = self._entries.pop()
            self._entries.append((since, text, count + 1))
            return
        if len(self._entries) == _LOG_LINES:
            # How a wait began and how it ended say more than its middle.
            del self._entries[_LOG_LINES // 2]
        self._entries.append((self._clock.now() - self._began, text, 1))

    def lines(self) -> list[str]:
        return [f"{since:.2f} s  {text}{f' (× {count})' if count > 1 else ''}" for since, text, count in self._entries]


@dataclass
class StepState:
    step: Step
    title: str
    deadline: Deadline
    log: WaitLog = field(init=False)
    notes: list[str] = field(default_factory=list)
    before: Screen | None = None
    after: Screen | None = None
    searched: dict[int, Screen] = field(default_factory=dict)
    """By fingerprint, the first few screens from before the action."""
    awaited: Reading | None = None
    """The last reading from before it sent anything, even a scroll."""
    has_sent: bool = False
    match: Match | None = None
    acted: bool = False
    action: Action | None = None
    doubt: DeliveryUnknown | None = None
    """Set while an action's delivery is unknown. A refusal then says nothing about the app."""
    effect: str = ""
    drift: list[Literal["target", "effect"]] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    outcome: Literal["passed", "unchecked", "skipped", "manual", "interrupted"] = "passed"
    lacks_outcome: bool = False
    """It is unchecked only because nobody has said what it must bring."""
    difference: Difference | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.log = WaitLog(self.deadline.clock)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def saw(self, screen: Screen) -> None:
        if not self.has_sent:
            self.awaited = Reading(screen, self.deadline.clock.now())
        if self.acted:
            self.after = screen
        else:
            self.before = screen
            if len(self.searched) < _SCREENS_KEPT:
                self.searched[screen.fingerprint] = screen

    def used(self, *kinds: str) -> None:
        self.evidence += [kind for kind in kinds if kind not in self.evidence]

    def found(self, match: Match) -> None:
        self.match = match
        self.used(*match.evidence)
        if match.drift and "target" not in self.drift:
            self.drift.append("target")

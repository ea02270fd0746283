"""What a step is expected to change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from replay.evidence.effects.outcome import Outcome
from replay.evidence.selectors.target import Target, Text
from replay.screen import Point, Screen


@dataclass(frozen=True, slots=True, eq=False)
class Transition:
    """The screens around a step, recorded or live."""

    before: Screen
    after: Screen
    point: Point | None = None
    outcome: Outcome | None = None
    """What a recorded step must bring."""
    derived: frozenset[str] = frozenset()
    """The digests of the parts of `expect` that were drawn from the outcome."""
    other_pages: Callable[[], Iterable[Screen]] = tuple
    """The screens of the other steps of the same recording."""
    between: Sequence[Screen] = ()
    """The readings after a live step's action, before the last one."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """What the recording had typed so far, and what this run typed for it."""


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What a step must bring about: each part that is named here, and its recording's outcome if it has one.

    An effect that names nothing has nothing to look for, and leaves its step unchecked.
    """

    appears: tuple[Target, ...] = ()
    """Controls that show afterwards and did not before. With `checked` or `text`, that is a change of state."""
    vanishes: tuple[Target, ...] = ()
    app: str | None = None
    """The package that comes to the foreground."""
    toast: Text | None = None
    pixels: bool = False
    """The picture changes around the touch, as it did in the recording."""
    varies: tuple[Target, ...] = ()
    """What differs from run to run, and is not compared with the recording."""
    recording: Transition | None = field(default=None, compare=False, repr=False)

    def __bool__(self) -> bool:
        return bool(self.appears or self.vanishes or self.app or self.toast or self.pixels)

    @property
    def outcome(self) -> Outcome | None:
        return self.recording.outcome if self.recording else None


@dataclass(frozen=True, slots=True)
class Act:
    """What the step did, as far as its effect depends on it."""

    kind: str
    """The step's key in YAML: "tap", "type", "swipe" and so on."""
    point: Point | None = None
    """Where the touch landed on the screen before."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of a step whose effect showed."""

    explanation: str
    drift: bool = False
    unchecked: bool = False
    """There was nothing to look for, or a line of the outcome could not be compared."""
    used_pixels: bool = False

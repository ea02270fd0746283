"""The one stream of events that a replay emits. Reports read nothing else.

Texts have been scrubbed of secrets. Screens are masked on request, since most are never stored.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from replay.audit.findings import Audit
from replay.base.errors import Box, Candidate, Place
from replay.base.traits import DeviceInfo
from replay.device.actions import Action
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.failure import OutcomeDiffers
from replay.scenario.privacy.secrets import RunSecrets
from replay.scenario.steps import ActionStep, Step
from replay.screen import Point, Screen

StepStatus = Literal["passed", "drift", "unchecked", "skipped", "manual", "failed", "interrupted"]
ScenarioStatus = Literal["passed", "failed", "device trouble", "interrupted", "not run", "skipped", "xfailed"]
GREEN = ("passed", "skipped", "xfailed")
"""The statuses that do not fail a run."""


@dataclass(frozen=True, kw_only=True)
class Failure:
    kind: str
    """The error's class: NotFound, Ambiguous, Conflict, Unverified, NotApproved, AppError, DeviceError or BadFile."""
    category: str
    exit_status: int
    reason: str
    expected: str = ""
    seen: str = ""
    candidates: tuple[Candidate, ...] = ()
    message: str = ""
    """All of it as text, beginning with file, line and step."""


@dataclass(frozen=True, kw_only=True)
class StepResult:
    number: str
    """As `--from` takes it: "4"; inside a sub-flow, group or repeat "4.2"; "setup.1"; "teardown.1"."""
    title: str
    place: Place | None
    status: StepStatus
    seconds: float
    acted: bool = False
    """The step's own action was sent."""
    point: Point | None = None
    box: Box | None = None
    evidence: tuple[str, ...] = ()
    explanation: str = ""
    """How the target was singled out."""
    effect: str = ""
    """What showed that the step worked."""
    drift: tuple[Literal["target", "effect"], ...] = ()
    unchecked: bool = False
    """Its outcome, or a part of it, was not checked. A step that drifted may be so too."""
    checks: bool = True
    """False for a step that looks for no result, such as `screenshot`."""
    rivals: tuple[Candidate, ...] = ()
    notes: tuple[str, ...] = ()
    """Interruptions handled, approvals, takeovers and secure screens."""
    waiting: tuple[str, ...] = ()
    """What each reading showed, with repeats folded."""
    failure: Failure | None = None


@dataclass(frozen=True, kw_only=True)
class ScenarioResult:
    name: str
    path: Path | None
    device: str
    variant: str = ""
    """The data row and device configuration, where there are several."""
    status: ScenarioStatus
    seconds: float
    steps: tuple[StepResult, ...]
    failure: Failure | None = None
    logcat: str = ""
    """Kept only on failure."""
    next_step: str | None = None
    """Where `--from` would go on after a failure or an interruption."""
    earlier_failures: tuple[Failure, ...] = ()
    """From the tries before this one. A pass that has any is flaky."""
    superseded: bool = False
    """This try failed and another follows, so it is not the scenario's verdict."""
    reason: str = ""
    """Why it was skipped, or expected to fail."""
    app: str = ""
    """The package that was tested."""
    app_version: str = ""
    commit: str = ""
    """Of the checkout that holds the tests."""
    variables: dict[str, str] = field(default_factory=dict)
    """Those that it began with, secrets masked."""
    owner: str = ""
    links: tuple[str, ...] = ()
    rerun: str = ""
    """The command that repeats it, where it did not pass."""
    resume: str = ""
    """The command that goes on at `next_step`, where one can."""
    audit: Audit | None = None
    """Where one was asked for."""


@dataclass(frozen=True)
class Reading:
    screen: Screen
    at: float
    """By `time.monotonic`."""


@dataclass(frozen=True)
class Difference:
    """An outcome that did not hold."""

    step: ActionStep
    """The one that it belongs to."""
    live: Transition
    refusal: OutcomeDiffers
    is_late: bool = False
    """It had held at first."""


@dataclass(frozen=True, kw_only=True)
class StepScreens:
    """What a step saw. Listeners must not keep it: a long run's memory stays flat."""

    step: Step
    """With its override and snapshot applied. Its variables are filled in, so scrub whatever is taken from it."""
    action: Action | None = None
    """What it sent, if it acted."""
    before: Screen | None = None
    """The reading that was acted on, or refused."""
    after: Screen | None = None
    searched: tuple[Screen, ...] = ()
    """The different screens that it read before it acted or gave up, as while scrolling."""
    awaited: Reading | None = None
    """Where the app had got to by itself: the last reading from before the step sent anything."""
    difference: Difference | None = None
    typed: tuple[str, ...] = ()
    """What the test has typed so far, but for secrets."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """PNGs by name, already masked: screenshots that the scenario asked for, and baseline comparisons."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """As the step saw them, and not scrubbed."""
    mask: Callable[[Screen], Screen]
    """Apply this to a live screen before any of it is stored or shown."""
    scrub: Callable[[str], str]
    secrets: RunSecrets = field(default_factory=RunSecrets)
    traits: Callable[[], DeviceInfo] = DeviceInfo
    settle: Callable[[], Screen] | None = None
    """Reads the device until it rests, with pixels. `after` shows only the first sign of the effect."""


@dataclass(frozen=True, kw_only=True)
class ScenarioStarted:
    name: str
    path: Path | None
    device: str
    variant: str = ""
    steps: int = 0
    """How many top-level steps it has; 0 if unknown."""
    conditions: dict[str, str] = field(default_factory=dict, compare=False)
    """What the device and the options were. They tell two CI jobs apart whose devices have one name."""


@dataclass(frozen=True, kw_only=True)
class StepStarted:
    scenario: ScenarioStarted
    number: str
    title: str


@dataclass(frozen=True, kw_only=True)
class StepFinished:
    """A sub-flow, group or repeat has no events of its own, unless it is skipped or fails by itself."""

    scenario: ScenarioStarted
    result: StepResult
    screens: StepScreens


@dataclass(frozen=True)
class Video:
    clips: tuple[bytes, ...]
    """MP4 files, the older first."""
    why_none: str = ""


@dataclass(frozen=True)
class LateSecrets:
    """A value became a secret after steps that may have shown it, as a code does that is read and then typed.

    The result is free of it. A listener applies these to whatever it has kept of the earlier events.
    """

    scrub: Callable[[str], str]
    mask: Callable[[Screen], Screen]


@dataclass(frozen=True, kw_only=True)
class ScenarioFinished:
    scenario: ScenarioStarted
    result: ScenarioResult
    video: Video | None = None
    """Where the `video` setting asks for one."""
    late: LateSecrets | None = None
    crops: Mapping[str, bytes] = field(default_factory=dict)
    """The WebP pictures that the audit's findings name, already masked."""


Event = ScenarioStarted | StepStarted | StepFinished | ScenarioFinished
Listener = Callable[[Event], None]
"""Called on the thread that drives the device; with several devices, from several threads at once."""

"""The steps and snapshots of a recording so far, and the changes that are made to them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from replay.base.errors import UsageError
from replay.device import actions
from replay.evidence.effects.effect import Act, Effect
from replay.evidence.selectors.target import Target, show
from replay.evidence.selectors.weakness import weakness
from replay.record import events
from replay.record.events import RecordedStep, StepRemoved, StepWritten
from replay.record.outcomes.effects import (
    effect_of,
    with_passed_messages,
)
from replay.record.privacy.leaks import Leaks
from replay.record.privacy.secrets import SecretRegistry
from replay.record.writer import ScenarioWriter, write_beginning
from replay.scenario import steps
from replay.scenario.privacy.personal import PersonalText
from replay.scenario.privacy.secrets import MASK, RunSecrets
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import digests_of, title_of
from replay.scenario.snapshots.outcomes import history_of
from replay.scenario.steps import ActionStep, Direction, Step
from replay.scenario.variables import ENVIRONMENT, names_in
from replay.screen import Node, Point, Screen
from replay.translations.catalogue import Dictionary

P = ParamSpec("P")
R = TypeVar("R", bound="RecordedScenario")
T = TypeVar("T")

# No app has this control, so a replay stops at the step and touches nothing.
UNPLACED = steps.Tap(target=Target(id="place_not_kept"))
WHY_UNPLACED = "as it may have been a key of a secret, its place is not kept: write the target, or delete the step"


@dataclass(frozen=True)
class LastAction:
    """The last action, which what follows may still revise."""

    index: int
    action: actions.Action
    before: Screen
    after: Screen
    review: str | None
    field: Node | None = None
    """The field that it touched or typed into, on `before`."""
    typed: Screen | None = None
    """For typing that ended with the action key: the screen just before that key."""
    placed: bool = True


def locked(method: Callable[Concatenate[R, P], T]) -> Callable[Concatenate[R, P], T]:
    """Hold the store's lock during a method that saves a snapshot, which no file names until its step is written."""

    @wraps(method)
    def with_lock(recorded: R, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with recorded.writer.store.locked():
            return method(recorded, *arguments, **keywords)

    return with_lock


class RecordedScenario:
    """Masks screens, writes steps and snapshots, and tells the listener. `Recorder` decides which steps to write."""

    def __init__(
        self,
        settings: Settings,
        path: Path,
        listener: events.RecordingListener | None = None,
        registry: SecretRegistry | None = None,
    ) -> None:
        self.settings = settings
        self.writer = ScenarioWriter(settings, path)
        self.position = len(self.steps)
        """The index at which the next step goes in."""
        self.registry = registry or SecretRegistry(settings.privacy)
        self.emit = listener or events.ignore
        self.dictionary: Dictionary | None = None
        """The app's strings, which tell its fixed texts from its data."""
        self._leaks = Leaks(self.registry)
        self._latest: LastAction | None = None
        self._scrolled: Direction | None = None
        for name in self.variables:
            self.registry.reserve(name)

    @classmethod
    def begin(
        cls,
        settings: Settings,
        path: Path,
        app: str | None,
        first: Step,
        listener: events.RecordingListener | None = None,
        secrets: RunSecrets | None = None,
    ) -> Self:
        """Write a new scenario of one step, which replaces the steps of any that is there."""
        registry = SecretRegistry(settings.privacy, secrets)
        write_beginning(path, app, registry.referring(first))
        recorded = cls(settings, path, listener, registry)
        recorded.writer.tidy()
        recorded.emit(StepWritten(RecordedStep(0, recorded.steps[0])))
        return recorded

    def reload(self) -> None:
        """Read the files afresh, and go on with the `settings` as they are now."""
        self.writer, self._latest = ScenarioWriter(self.settings, self.path), None
        self.registry.privacy = self.settings.privacy

    @property
    def path(self) -> Path:
        return self.writer.path

    @property
    def app(self) -> str | None:
        return self.writer.scenario.app

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.writer.scenario.steps

    @property
    def variables(self) -> dict[str, str | None]:
        """The environment variables that a replay needs, each with its value if the recording saw that."""
        return {name: known.value if (known := self.registry[name]) else None for name in self.secrets_used}

    @property
    def secrets_used(self) -> dict[str, list[int]]:
        """For each environment variable, the numbers of the steps that use it. 0 is the set-up and the variables."""
        scenario, used = self.writer.scenario, defaultdict(list)
        parts = [(scenario.variables, *steps.walk(scenario.setup)), *(tuple(steps.walk([one])) for one in self.steps)]
        for number, part in enumerate(parts):
            for name in dict.fromkeys(name for name in names_in(part) if name.startswith(ENVIRONMENT)):
                used[name.removeprefix(ENVIRONMENT)].append(number)
        return dict(used)

    def scrub(self, text: str) -> str:
        return self.registry.scrub(text)

    def require_no_secret(self, text: str) -> None:
        """Raise a UsageError if what a person wrote for the scenario holds a secret."""
        if self.registry.secrets.found_in(text):
            raise UsageError("that holds a secret; write ${env:NAME} in its place")

    def personal_texts(self) -> list[PersonalText]:
        return self._leaks.personal_texts()

    def mask_stored(self) -> None:
        """Take the secrets that are known by now out of all steps and snapshots."""
        self._leaks.remove_from_all(self.writer)

    def record_unplaced(self, review: str | None) -> RecordedStep:
        self._scrolled = self._latest = None
        return self._write(replace(UNPLACED, review=f"{review}; {WHY_UNPLACED}"), self.position)

    @locked
    def record_entry(self, step: ActionStep, index: int, before: Screen, after: Screen | None) -> RecordedStep:
        """Write the step for an entry on a pad. It gets a snapshot only if it led to `after`, and never a point."""
        masked = self._masked(before, after or before)
        if after and (effect := self._effect(Act(step.key, None), masked[0], masked[1], index)):
            step = replace(step, expect=effect, recording=effect.recording)
            step = replace(step, snapshot=self._save(step, masked[0], masked[1], ()))
        self._scrolled = self._latest = None
        return self._write(step, index)

    def revise(self, index: int, step: Step) -> RecordedStep:
        """Put a changed step in the place of one that is there."""
        self._latest = None
        self.writer.splice(index, 1, [step])
        entry = RecordedStep(index, self.steps[index], tuple(_warnings(step)))
        self.emit(StepWritten(entry, revised=True))
        return entry

    def step(self, index: int) -> Step:
        if not 0 <= index < len(self.steps):
            raise UsageError(f"there is no step {index + 1}")
        return self.steps[index]

    def delete(self, index: int) -> Step:
        step = self.step(index)
        if len(self.steps) == 1:
            raise UsageError("a scenario needs at least one step")
        self.writer.splice(index, 1, [])
        self.position -= index < self.position
        self._latest = None
        self.emit(StepRemoved(index, step))
        return step

    def _masked(self, *screens: Screen) -> list[Screen]:
        for screen in screens:
            self.registry.look_at(screen)
        self._leaks.remove(self.writer)
        masked = {screen: self.registry.mask(screen) for screen in dict.fromkeys(screens)}
        return [masked[screen] for screen in screens]

    def _effect(self, act: Act, before: Screen, after: Screen, index: int, typed: str = "") -> Effect:
        store, latest = self.writer.store, self._latest
        history = history_of(self.steps[:index], store, [typed] * bool(typed))
        effect = effect_of(act, before, replace(after, dictionary=self.dictionary), history)
        is_revised = latest is not None and latest.index == index and act.kind == self.steps[index].key
        earlier = getattr(self.steps[index], "snapshot", None) if is_revised else None
        return with_passed_messages(effect, store.outcome(earlier) if earlier else None)

    def _save(self, step: ActionStep, before: Screen, after: Screen, points: tuple[Point, ...]) -> str:
        self._leaks.note(before, after)
        outcome = step.recording.outcome if step.recording else None
        return self.writer.store.save(step.key, before, after, points, digests_of(step), outcome, title_of(step))

    def _write(self, step: Step, index: int, warnings: list[str] | None = None) -> RecordedStep:
        revised = index < self.position
        warnings = [*(warnings or []), *_warnings(step)]
        self.writer.splice(index, int(revised), [step])
        self.position += not revised
        entry = RecordedStep(index, self.steps[index], tuple(warnings))
        self.emit(StepWritten(entry, revised))
        return entry


def _warnings(step: Step) -> list[str]:
    if not isinstance(step, ActionStep):
        return []
    targets = list(step.targets.values())
    found = [f"weak target: {why}" for target in targets if (why := weakness(target))]
    if any(MASK in show(target) for target in targets):
        found.append("its target is named by masked text, which a replay will not see; give the control an id")
    if step.expect is not None and not step.expect:
        found.append("nothing was seen to change, so a replay cannot check this step; add an assertion after it")
    return found

"""What all steps have, and what all actions have."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, ClassVar

from replay.base.errors import Place
from replay.evidence.effects.effect import Effect, Transition
from replay.evidence.selectors.target import Regex, Target, Text, show, show_text
from replay.scenario.steps.conditions import Condition, DeviceFilter
from replay.scenario.values import Note, OrVariable, Seconds, SnapshotName, VariableName


@dataclass(frozen=True, kw_only=True)
class Override:
    """The step to take instead on some devices or builds. In YAML it gives only the keys that differ."""

    device: DeviceFilter = DeviceFilter()  # noqa: RUF009 (it is frozen)
    variables: Mapping[VariableName, Text] = field(default_factory=dict)
    step: "Step"


@dataclass(frozen=True, kw_only=True)
class Step:
    key: ClassVar[str]
    checks: ClassVar[bool] = True
    """False for a step that looks for no result, and so is never called verified."""

    name: str | None = None
    """A title for reports."""
    timeout: Annotated[Seconds, OrVariable()] | None = None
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
    def conditions(self) -> list[Condition]:
        """Its own, each followed by its parts."""
        return [part for value in vars(self).values() if isinstance(value, Condition) for part in value.parts()]

    @property
    def runs_script(self) -> bool:
        """JavaScript may read any variable, set those of `SCRIPT_OBJECTS`, and send requests."""
        return any(condition.script is not None for condition in self.conditions)

    @property
    def variables_asked(self) -> list[str]:
        """The variables that it names outside `${}`, and that must have a value."""
        return [name for condition in self.conditions for name in (*condition.variables, *condition.numbers)]

    @property
    def variables_probed(self) -> list[str]:
        """The names in its conditions' scripts. Such a condition may keep a run from a variable that has no value."""
        return [name for condition in self.conditions if condition.script for name in condition.script.names]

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
    """What must show afterwards. Without it or an outcome, something must change, and the step is unchecked."""
    risky: bool = False
    """The step cannot be undone, so it needs a match without drift, or a person's yes."""
    review: Note | None = None
    """Why the recorder doubts this step. Delete the key once you have looked."""
    snapshot: SnapshotName | None = None
    """The recorded screens that back the step's target, and its [outcome](evidence.md#the-outcome)."""
    recording: Transition | None = field(default=None, compare=False, repr=False)
    """The snapshot's screens and outcome, once they are loaded."""

    @property
    def effect(self) -> Effect:
        """`expect`, or else an effect that names nothing, with the step's recording."""
        expect = Effect() if self.expect is None else self.expect
        return replace(expect, recording=self.recording) if self.recording else expect


def _shown(value: object) -> str:
    if isinstance(value, Target):
        return show(value)
    return value.name if isinstance(value, Path) else show_text(value) if isinstance(value, Regex) else str(value)

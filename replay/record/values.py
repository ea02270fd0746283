"""The variables of a recording: their values on the device now, and their names in the place of those values."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from replay.base.errors import UsageError
from replay.base.text import normalise, quoted
from replay.evidence import thresholds
from replay.evidence.effects.outcome import SECTIONS, Outcome
from replay.evidence.text import replace_words
from replay.playback.events import Event, ScenarioStarted, StepFinished
from replay.record.recorder import Recorder
from replay.scenario import steps
from replay.scenario.snapshots.authorship import load_snapshot, title_of, with_outcome
from replay.scenario.values import VARIABLE
from replay.scenario.variables import is_part_of, map_texts, names_in

T = TypeVar("T")

_REFERENCE = re.compile(r"(\$\{[^{}]*\})")


class Values:
    """The values of variables in a recording. A generated value is replaced by its variable wherever it shows.

    One that was read does so only in outcomes, once a step has used it. An assertion on a total that was read before
    would otherwise compare the total with itself.
    """

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.known: dict[str, str] = {}
        """By name. Secrets are not among them."""
        self._generated: set[str] = set()
        self._finished: set[str] = set()
        """Snapshots that have their variables, or are older than the values."""

    def __getitem__(self, name: str) -> str:
        if name not in self.known:
            raise UsageError(f"there is no variable {quoted(name)} here; there are: {', '.join(self.known) or 'none'}")
        return self.known[name]

    def follow(self, event: Event) -> None:
        """A listener for a replay of the scenario, from its start."""
        if isinstance(event, ScenarioStarted):
            self.known, self._generated = {}, set()
        self.learn(event)

    def learn(self, event: Event) -> None:
        """A listener for steps that go on from where the device is."""
        if not isinstance(event, StepFinished):
            return
        screens, scenario = event.screens, self._recorder.writer.scenario
        names = {*self.known, *screens.step.variables_set, *scenario.variables, *next(iter(scenario.data), ())}
        for name, value in screens.variables.items():
            if any(name == one or is_part_of(name, one) for one in names) and screens.scrub(value) == value:
                self._set(name, value)
        self._generated -= set(screens.step.variables_set)
        if isinstance(screens.step, steps.Generate):
            self._generated.add(screens.step.into)

    def named(self, step: steps.Generate | steps.Read, value: str) -> steps.Step:
        """A step of a script's, whose value went to Python, with a variable of its own."""
        name = self.free_name(step.kind if isinstance(step, steps.Generate) else step.target.id)
        self._set(name, value)
        if isinstance(step, steps.Generate):
            self._generated.add(name)
        return replace(step, into=name)

    def free_name(self, wish: object) -> str:
        scenario = self._recorder.writer.scenario
        stem = wish if isinstance(wish, str) and re.fullmatch(VARIABLE.pattern, wish) else "value"
        taken = {*self.known, *scenario.variables, *self._recorder.settings.variables}
        taken.update(name for step in steps.walk(scenario.all_steps) for name in (*step.variables_set, *names_in(step)))
        return next(name for number in count(1) if (name := stem + f"_{number}" * (number > 1)) not in taken)

    def holder_of(self, text: str) -> str | None:
        """The variable that was last given this whole text."""
        long_enough = len(text) >= thresholds.SHORTEST_ECHO
        return next((name for name in reversed(self.known) if long_enough and self.known[name] == text), None)

    def referring(self, step: T) -> T:
        """The step, with a variable in the place of each generated value."""
        if not isinstance(step, steps.Step) or not (values := self._long(self._generated)):
            return step
        texts = {key: getattr(step, key) for key in ("text", "equals", "url", "arguments") if hasattr(step, key)}
        return replace(step, **_refer({**step.targets, **texts}, values))

    def put_in(self) -> None:
        """Put variables into the steps that were recorded since the last call, and into their outcomes."""
        writer = self._recorder.writer
        for index, step in enumerate(self._recorder.steps if self.known else ()):
            if not (isinstance(step, steps.ActionStep) and step.snapshot) or step.snapshot in self._finished:
                continue
            self._finished.add(step.snapshot)
            new, snapshot = self.referring(step), load_snapshot(step, writer.store)
            values = self._long({*self._generated, *names_in((*self._recorder.steps[:index], new))})
            if snapshot.outcome and (outcome := _with_variables(snapshot.outcome, values)) != snapshot.outcome:
                new, snapshot = with_outcome(new, snapshot, outcome)
                writer.store.revise(step.snapshot, outcome, snapshot.derived or (), title_of(new))
            if new != step:
                writer.splice(index, 1, [new])

    def _set(self, name: str, value: str) -> None:
        if self.known.get(name) != value:
            self._finished.update(self._recorder.writer.store.references())
            self.known[name] = value

    def _long(self, names: Collection[str]) -> dict[str, str]:
        """The values of these variables, longest first. Short ones are left out, since they show by chance."""
        values = ((name, normalise(value)) for name, value in self.known.items() if name in names)
        long = (pair for pair in values if len(pair[1]) >= thresholds.SHORTEST_ECHO)
        return dict(sorted(long, key=lambda pair: -len(pair[1])))


def _refer(value: T, values: Mapping[str, str]) -> T:
    def refer(text: str, in_regex: bool) -> str:
        for name, shown in () if in_regex else values.items():
            parts = enumerate(_REFERENCE.split(text))
            text = "".join(part if at % 2 else replace_words(part, shown, f"${{{name}}}") for at, part in parts)
        return text

    return map_texts(value, refer)


def _with_variables(outcome: Outcome, values: Mapping[str, str]) -> Outcome:
    lines: dict[str, Any] = {section: _refer(getattr(outcome, section), values) for section in SECTIONS}
    return replace(outcome, **lines, inputs=tuple(text for text in outcome.inputs if _refer(text, values) == text))

"""Changes to the steps of an open scenario and to their outcomes. Undo takes each back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from replay.base.errors import UsageError
from replay.evidence.effects.outcome import Outcome
from replay.record.recorder import Recorder
from replay.record.session import RecordingSession
from replay.scenario import edit, steps
from replay.scenario.snapshots.authorship import load_snapshot, title_of, with_outcome
from replay.scenario.snapshots.outcome_file import outcome_text
from replay.scenario.variables import ENVIRONMENT, names_in
from replay.scenario.write import dump_step


def change_step(session: RecordingSession, index: int, step: steps.Step) -> None:
    recorder = session.recorder
    old = recorder.step(index)
    _hand_on_secret(recorder, index, old, step)
    if dump_step(step) != dump_step(old):
        recorder.require_no_secret(dump_step(step))
    with session.alignment.through("a step was changed"), session.history.correcting(f"the change to step {index + 1}"):
        _replace(recorder, old, step)


def insert_step(session: RecordingSession, index: int, step: steps.Step) -> None:
    """Write a step before the one at `index`, without taking it on the device."""
    recorder, history = session.recorder, session.history
    if not 0 <= index <= len(recorder.steps):
        raise UsageError(f"there is no step {index}")
    recorder.require_no_secret(dump_step(step))
    with session.alignment.through("a step was added"), history.correcting(f"the new step {index + 1}"):
        recorder.writer.splice(index, 0, [step])
        history.move_to(recorder.position + (index <= recorder.position))


def change_inner_step(session: RecordingSession, old: steps.Step, new: steps.Step | None) -> None:
    """Replace a step in the set-up, the tear-down or a block. None deletes it."""
    assert old.place
    if new is not None:
        session.recorder.require_no_secret(dump_step(new))
    with _editing(session, f"the {'deletion of' if new is None else 'change to'} {old.caption}") as draft:
        draft.delete_step(old.place) if new is None else draft.replace_step(old.place, new)


def insert_inner_step(session: RecordingSession, earlier: steps.Step, step: steps.Step) -> None:
    assert earlier.place
    session.recorder.require_no_secret(dump_step(step))
    with _editing(session, f"the new step {step.caption}") as draft:
        draft.insert_beside(earlier.place, [step], behind=True)


def change_data(session: RecordingSession, rows: Sequence[Mapping[str, str]]) -> None:
    if table := session.recorder.writer.scenario.table:
        raise UsageError(f"the rows are in {table.as_posix()}; change them there")
    for row in rows:
        session.recorder.require_no_secret("\n".join(row.values()))
    with _editing(session, "the change to the data rows") as draft:
        draft.set_data(rows)


@contextmanager
def _editing(session: RecordingSession, title: str) -> Iterator[edit.Draft]:
    with session.alignment.through("a step was changed"), session.history.correcting(title):
        with edit.editing(session.recorder.path) as draft:
            yield draft
        session.recorder.reload()


def change_outcome(session: RecordingSession, step: steps.Step, outcome: Outcome) -> None:
    recorder, store = session.recorder, session.recorder.writer.store
    if not (isinstance(step, steps.ActionStep) and step.snapshot):
        raise UsageError("that step was not recorded, so it has no outcome")
    names_in(outcome)  # It refuses a `${` that is no variable.
    recorder.require_no_secret(outcome_text(outcome, ""))
    new, snapshot = with_outcome(step, load_snapshot(step, store), outcome)
    with session.history.correcting(f"the change to the outcome of {step.caption}"):
        _replace(recorder, step, new)
        store.revise(step.snapshot, outcome, snapshot.derived or (), title_of(new))


def _replace(recorder: Recorder, old: steps.Step, new: steps.Step) -> None:
    assert old.place
    edit.replace_step(old.place, new)
    recorder.reload()


def _hand_on_secret(recorder: Recorder, index: int, old: steps.Step, new: steps.Step) -> None:
    """Give a renamed secret its value; or forget one that only this step typed, if the step now spells it out."""
    if not (isinstance(old, steps.Type) and isinstance(new, steps.Type)):
        return
    was, now = (_secret_of(step) for step in (old, new))
    variable = recorder.registry[was]
    if not (variable and variable.value):
        return
    if now and not (recorder.registry[now] or os.environ.get(now)):
        recorder.registry.supply(now, variable.value)
        if renamed := recorder.registry[now]:
            renamed.was_typed = variable.was_typed
    elif new.text == variable.value and variable.was_typed and recorder.secrets_used[was] == [index + 1]:
        recorder.registry.secrets.forget(variable.value)


def _secret_of(step: steps.Type) -> str:
    name = next(iter(names_in(step.text)), "")
    return name.removeprefix(ENVIRONMENT) if step.text == f"${{{name}}}" and name.startswith(ENVIRONMENT) else ""

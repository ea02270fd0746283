"""A mask or a secret field that is declared in mid-recording, and must hold for the steps so far as well."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from replay.base.errors import UsageError
from replay.base.text import normalise
from replay.evidence.selectors.css import css_in
from replay.evidence.selectors.describe import describe
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.record.fields import content, field_at
from replay.record.outcomes.effects import without
from replay.record.recorder import Recorder
from replay.record.session import RecordingSession
from replay.scenario import steps
from replay.scenario.privacy.declare import PrivacyList, declare
from replay.scenario.privacy.fields import picked
from replay.scenario.privacy.redact import Redaction, screens_of
from replay.scenario.privacy.secrets import MASK
from replay.scenario.snapshots.store import Snapshot
from replay.scenario.variables import escape, map_texts, names_in
from replay.screen import Node, Screen


def without_private_text(key: PrivacyList, target: Target, screen: Screen) -> Target:
    """The selector to put into the settings. One that quotes what it hides gives way to a wider one."""
    if target.drawn or target.image or target.ocr or target.point:
        raise UsageError("a mask needs a control that is in the tree")
    if any(css_in(target)):
        raise UsageError("a mask cannot use `css`, which would hide nothing where DevTools is off")
    nodes = find_all(target, screen)
    hidden = _texts_under(nodes) if key == "mask" else set(map(content, nodes))
    if not _quotes(target, hidden):
        return target
    for wider in _by_ids(nodes[0]):
        if set(nodes) <= picked([wider], screen):
            return wider
    raise UsageError(
        "that control is known only by the text that you want to hide, so pyproject.toml would hold it; "
        "give the control an id, or write a pattern for the text under `mask_text`"
    )


def hide(session: RecordingSession, key: PrivacyList, target: Target, screen: Screen) -> list[str]:
    """Declare it, and take what it hides out of the scenario and its snapshots. Says what that changed."""
    recorder, history = session.recorder, session.history
    stored = [one for name in recorder.writer.store.references() for one in screens_of(recorder.writer.store, name)]
    hidden = _texts_under([node for one in (screen, *stored) for node in find_all(target, one)])
    typed = _typed_into(recorder, target, screen)
    if key == "mask":
        _require_unwritten(recorder, hidden - {normalise(step.text) for step, _ in typed.values()})
    told = []
    with session.alignment.keeping():
        if typed:
            told += _use_variables(recorder, typed)
            history.forget()
        with history.correcting("the mask" if key == "mask" else "the secret field"):
            recorder.settings = replace(recorder.settings, privacy=declare(recorder.settings, key, target))
            recorder.reload()
            changed = Redaction(recorder.settings.privacy, recorder.registry.secrets).apply(recorder.writer.store)
            told.append(f"Masked {len(changed)} of this scenario's snapshots.")
            if key == "mask":
                told += _rename(recorder, hidden)
    if left := Redaction(recorder.settings.privacy, recorder.registry.secrets).lines_left(recorder.path):
        told.append(f"Line {', '.join(map(str, left))} of the scenario still holds a secret.")
    return told


def _texts_under(nodes: list[Node]) -> set[str]:
    parts = [part for node in nodes for part in node.walk()]
    texts = [content(part) if part.role == "field" else part.text for part in parts] + [part.desc for part in parts]
    return {normalise(text) for text in texts if text.strip() and MASK not in text}


def _quotes(value: object, hidden: set[str]) -> bool:
    return map_texts(value, lambda text, _: "" if normalise(text) in hidden else text) != value


def _by_ids(node: Node) -> Iterator[Target]:
    if node.id:
        yield Target(id=node.id)
    if node.hint:
        yield Target(hint=node.hint)
    # A holder that is further out would take most of the page with it.
    if node.parent and node.parent.id:
        yield Target(role=node.role, within=Target(id=node.parent.id))


def _snapshot(recorder: Recorder, step: steps.Step) -> Snapshot | None:
    return recorder.writer.store.load(step.snapshot) if isinstance(step, steps.ActionStep) and step.snapshot else None


def _typed_into(recorder: Recorder, target: Target, now: Screen) -> dict[int, tuple[steps.Type, Node]]:
    """The steps that spell out what they type into a field which the target hides, by index."""
    found = {}
    for index, step in enumerate(recorder.steps):
        if not (isinstance(step, steps.Type) and step.text and not names_in(step.text)):
            continue
        snapshot = _snapshot(recorder, step)
        screen = snapshot.before if snapshot else now
        if snapshot and snapshot.points:
            field = field_at(screen, snapshot.points[0])
        else:
            field = next(iter(find_all(step.into or Target(role="field", text=step.text), screen)), None)
        if field and not picked([target], screen).isdisjoint((field, *field.ancestors())):
            found[index] = step, field
    return found


def _use_variables(recorder: Recorder, typed: dict[int, tuple[steps.Type, Node]]) -> list[str]:
    told = []
    for index, (step, field) in typed.items():
        variable = recorder.registry.declare(field, step.text, "")
        recorder.revise(index, replace(step, text=variable.reference))
        told.append(f"Step {index + 1} now types {variable.reference}.")
    recorder.mask_stored()
    return told


def _require_unwritten(recorder: Recorder, hidden: set[str]) -> None:
    """Raise if a written step needs a hidden text. A recorded step can find its control by something else."""
    for number, step in enumerate(recorder.steps, 1):
        if any(not getattr(inner, "snapshot", None) and _quotes(inner, hidden) for inner in steps.walk([step])):
            raise UsageError(f"step {number} needs the text that this mask would hide; delete or change it first")


def _rename(recorder: Recorder, hidden: set[str]) -> list[str]:
    """Describe the steps again from their masked snapshots, as if the mask had always been there."""
    renamed = []
    for index, step in enumerate(recorder.steps):
        if not (
            isinstance(step, steps.ActionStep) and _quotes(step, hidden) and (snapshot := _snapshot(recorder, step))
        ):
            continue
        changes: dict[str, Any] = {
            name: describe(snapshot.before, *point)
            for (name, target), point in zip(step.targets.items(), snapshot.points, strict=False)
            if _quotes(target, hidden)
        }
        new = recorder.writer.with_fresh_summary(step)
        if new.expect and _quotes(new.expect, hidden):
            new = replace(new, expect=without(new.expect, lambda text: any(one in text for one in hidden)))
        if recorder.revise(index, replace(new, **escape(changes))).step != step:
            renamed.append(str(index + 1))
    left = [str(number) for number, step in enumerate(recorder.steps, 1) if _quotes(step, hidden)]
    told = [f"Step {', '.join(renamed)} now does without that text."] if renamed else []
    return told + [f"Step {', '.join(left)} still holds it, from a control that is not masked."] * bool(left)

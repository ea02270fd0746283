"""What a person does to the device from the studio, and the steps that come of it."""

from replay.base.errors import UsageError
from replay.device import actions
from replay.evidence.search.locate import show
from replay.evidence.selectors.target import Target
from replay.playback.handlers.text.action_key import enter_action
from replay.record.assertions import AssertionKind, assertion_for, target_to_read
from replay.record.fields import focused_field
from replay.record.intents import conflict_at
from replay.record.live.timeline import TimedScreen
from replay.record.rest import perform
from replay.scenario import steps
from replay.scenario.privacy.fields import is_card_number, is_secret_field
from replay.scenario.variables import escape
from replay.screen import Node, Screen
from replay.studio.frames import Frame
from replay.studio.inspector import doubt_about
from replay.studio.session import StudioSession


def act(session: StudioSession, action: actions.Action, seen: Frame | None = None) -> None:
    """Send an action, and record it if recording is on. It is refused if what it aims at has changed since `seen`."""
    with session.doing("Waiting for the app"), session.view.turn():
        recording = session.recording_now()
        before = (recording or session.view).look()
        points = actions.points_of(action)[: 1 if isinstance(action, actions.Swipe) else 2] if seen else []
        if seen and not all(TimedScreen(before).still_has(TimedScreen(seen.live), at) for at in points):
            raise UsageError("the screen changed under the pointer, so nothing was sent")
        if recording is None:
            _send_unrecorded(session, before, action)
        elif isinstance(action, actions.Tap) and before.keyboard and before.keyboard.holds(action.point):
            raise UsageError("keys of the soft keyboard are not recorded; type into the box below the screen")
        elif not recording.act(action, before):
            if seen and isinstance(action, actions.Swipe):
                session.notify("That only scrolled, which needs no step: a replay scrolls to its target by itself.")
        elif points and not isinstance(action, actions.Swipe):
            doubt = conflict_at(before, points[0]) or doubt_about(before, points[0])
            session.notify(doubt[:1].upper() + doubt[1:], "warning")


def type_text(session: StudioSession, seen: Frame, text: str, *, enter: bool, secret: bool) -> None:
    with session.doing("Typing"), session.view.turn():
        recording = session.recording_now()
        before = (recording or session.view).look()
        field = _field_meant(before, seen)
        if secret or is_card_number(text) or is_secret_field(field, before, session.settings.privacy):
            session.view.secrets.add(text, typed=True)
        if recording is None:
            typed = _send_unrecorded(session, before, actions.SetText(field, text))
            if enter:
                _send_unrecorded(session, typed, enter_action(typed))
            return
        recorded = recording.type(field, text, before, enter=enter, secret=session.view.secrets.is_secret(text))
        session.notify("; ".join(recorded.warnings), "warning")


def type_value(session: StudioSession, seen: Frame, *, kind: steps.DataKind | None = None, variable: str = "") -> None:
    """Type new generated data of this kind, or else the variable's value."""
    with session.doing("Typing"), session.view.turn():
        recording = session.in_step()
        field = _field_meant(before := recording.look(), seen)
        if kind:
            recording.type_generated(field, kind, before)
        else:
            recording.type(field, recording.values[variable], before, enter=False, variable=variable)


def read(session: StudioSession, given: Target) -> None:
    with session.doing("Reading"), session.view.turn():
        recording = session.in_step()
        target = escape(target_to_read(given, recording.recorder.registry.mask(recording.look())))
        recording.take(steps.Read(target=target, into=(name := recording.values.free_name(target.id))))
        session.notify(f"Its text is now ${{{name}}}. Type it with “Value…”, or write that in any step or outcome.")


def add_assertion(session: StudioSession, kind: AssertionKind, target: Target) -> None:
    with session.doing("Checking the assertion"), session.view.turn():
        recording = session.in_step()
        step = escape(assertion_for(kind, target, recording.look()))
        if any(session.scrub(text) != text for text in (show(target), str(getattr(step, "equals", "")))):
            raise UsageError("that assertion would put masked text into the scenario")
        recording.add_assertion(step)


def _send_unrecorded(session: StudioSession, before: Screen, action: actions.Action) -> Screen:
    """Send the action, and return the screen that it led to."""
    recording = session.recording
    if recording and not session.paused:
        session.notify("That was sent to the device, and not recorded.", "warning")
    if recording:
        recording.alignment.lose("it was used while nothing was recorded")
    return perform(session.view, session.settings, action, before)


def _field_meant(now: Screen, seen: Frame) -> Node:
    field, meant = focused_field(now), focused_field(seen.live)
    if field is None or meant is None:
        raise UsageError("no text field has the focus; click one first")
    if (field.resource_id, field.hint, field.bounds.left) != (meant.resource_id, meant.hint, meant.bounds.left):
        raise UsageError("the focus has moved to another field, so nothing was typed")
    return field

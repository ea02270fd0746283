"""The confirming replay of a finger's recording, which also records again the steps that outran the tree.

Such a step lacks a tree, but a screenshot shows what was under the finger. Where the replay comes to that very picture,
its tree is the missing one. Anywhere else nothing is assumed, and the step keeps its mark.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from replay.device import actions
from replay.evidence.selectors.describe import risky_control_at
from replay.playback.events import Listener
from replay.record.live.interpreter import UnreadTouch
from replay.record.live.keys import soft_key
from replay.record.live.pictures import shows
from replay.record.outcomes.confirm import Confirmation, Narrowing, confirm
from replay.record.rest import read_settled
from replay.record.session import RecordingSession
from replay.screen import Screen


@dataclass(frozen=True)
class Rerecording:
    confirmation: Confirmation
    rerecorded: tuple[int, ...]
    """The places in `steps:`, from 0, of the steps that need no review any longer."""


def confirm_and_rerecord(
    session: RecordingSession, unread: Mapping[int, UnreadTouch], listeners: Sequence[Listener] = ()
) -> Rerecording:
    recorder = session.recorder
    count = len(recorder.steps)
    # A step that was undone or edited since is no longer that touch.
    wanted = [index for index in sorted(unread) if 0 < index < count and recorder.steps[index] == unread[index].step]
    dropped: list[Narrowing] = []
    done, latest = 0, None
    for index in (*wanted, count):
        if done < index:
            first, last = str(done + 1) if done else None, str(index) if index < count else None
            latest = confirm(session.device, recorder.settings, recorder.path, listeners, start=first, stop_after=last)
            dropped += latest.dropped
            recorder.reload()
            done = index
            if latest.result.status != "passed":
                break
        if index < count and _record_again(session, index, unread[index]):
            done += 1
    assert latest
    rerecorded = (index for index in wanted if not getattr(recorder.steps[index], "review", None))
    return Rerecording(replace(latest, dropped=tuple(dropped)), tuple(rerecorded))


def _record_again(session: RecordingSession, index: int, touch: UnreadTouch) -> bool:
    """Whether the touch was sent again. Its step is then as if the tester had waited."""
    recorder, device = session.recorder, session.device
    before = _await_picture(session, touch)
    points = actions.points_of(touch.action)
    if before is None or (not touch.step.risky and any(risky_control_at(before, point) for point in points)):
        return False  # The tester was not warned that this replay would take a risky step here.
    if any(soft_key(before, point) for point in points):
        return False  # Its place may be part of a secret.
    device.perform(touch.action)
    recorder.record_again(index, touch.action, before, read_settled(device, recorder.settings, before))
    return True


def _await_picture(session: RecordingSession, touch: UnreadTouch) -> Screen | None:
    """The screen once it looks as it did under the finger, or None.

    It is read twice if need be: the step before passed at the first sign of its effect, and the page may still be
    loading.
    """
    point = next(iter(actions.points_of(touch.action)), None)
    screen = read_settled(session.device, session.recorder.settings)
    if not shows(screen, touch.picture, point):
        screen = read_settled(session.device, session.recorder.settings, screen)
    return screen if shows(screen, touch.picture, point) else None

"""An app's own PIN pad is recorded as taps, and the tester must be told that those spell the PIN."""

import pytest

from replay.device.actions import DoubleTap, Tap
from replay.record.events import StepWritten
from replay.record.recorder import Recorder
from replay.scenario.steps import Launch
from tests.evidence.drawing import button, node, screen

SEVEN = (140, 640)


def pad(*shown, kind="EditText", **facts):
    facts = facts or {"password": True}
    boxes = (node(kind, (40 + 160 * n, 200, 180 + 160 * n, 280), text=text, **facts) for n, text in enumerate(shown))
    keys = ("7", "8", "Erase" if any(shown) else "Cancel")
    return screen(*boxes, *(button(key, (40 + 220 * n, 600, 240 + 220 * n, 680)) for n, key in enumerate(keys)))


@pytest.fixture
def recorder(project):
    return Recorder.begin(project.settings, project.path, "app", Launch(), project.news.append)


def is_warned(project):
    *_, last = (event for event in project.news if isinstance(event, StepWritten))
    return any("gives the secret away" in warning for warning in last.entry.warnings)


@pytest.mark.parametrize(
    ("action", "before", "after", "warns"),
    [
        (Tap, pad(""), pad("•"), True),
        (DoubleTap, pad("•"), pad("•••"), True),
        (Tap, pad("•", ""), pad("•", "•"), True),
        (Tap, pad("•", kind="TextView"), pad("••", kind="TextView"), True),
        (Tap, pad("1", id="pin"), pad("17", id="pin"), True),
        (Tap, pad("1", id="amount"), pad("17", id="amount"), False),
        (Tap, pad("••••"), pad(""), False),
        (Tap, pad(), pad("••••"), False),
    ],
    ids=["first", "double", "boxes", "label", "in the clear", "no secret", "cleared", "uncovered"],
)
def test_a_touch_that_lengthens_a_secret_is_warned_of(project, recorder, action, before, after, warns):
    recorder.record(action(SEVEN), before, after)
    assert is_warned(project) == warns


@pytest.mark.parametrize("is_again", [False, True])
def test_also_if_that_is_seen_only_later(project, recorder, is_again):
    before = pad("")
    recorder.record(Tap(SEVEN), before, before)
    assert not is_warned(project)
    if is_again:
        recorder.record_again(1, Tap(SEVEN), before, pad("•"))
    else:
        recorder.amend(pad("•"))
    assert is_warned(project)

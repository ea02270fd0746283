import pytest

from replay import virtual
from replay.base.errors import AppError, Refusal, UsageError
from replay.device.actions import Tap
from replay.record.fields import focused_field
from replay.record.recorder import Recorder
from replay.record.session import RecordingSession
from replay.scenario.check.self_check import check_files
from replay.scenario.load import parse_step
from replay.scenario.steps import Launch
from tests.evidence.drawing import SIZE, node, screen, text
from tests.playback.scripted import label
from tests.record.notes import Notes, start, tap


def test_no_file_is_written_for_an_app_that_does_not_start(settings):
    device = Notes()
    device.package = "com.android.launcher3"
    with pytest.raises(AppError, match="did not come to the foreground"):
        start(settings, device=device)
    assert not settings.scenarios.exists()


def test_an_assertion_is_added_only_if_it_holds_and_leaves_the_device_as_it_is(settings):
    session = start(settings)
    with pytest.raises(Refusal):
        session.add_assertion(parse_step("assert_visible: Goodbye"))
    with pytest.raises(UsageError, match="neither an assertion"):
        session.add_assertion(parse_step("tap: Open notes"))
    session.add_assertion(parse_step("assert_visible: Welcome"))
    assert [step.key for step in session.recorder.steps] == ["launch", "assert_visible"]
    assert not hasattr(session.device, "configuration"), "a phone that was rotated would be turned back"


def test_a_replay_that_fails_leaves_the_position_after_the_last_step_that_was_done(settings):
    path = start(settings, "Open notes", "Add milk").recorder.path
    path.write_text(path.read_text() + "  - tap: No such button\n  - tap: Add eggs\nteardown:\n  - tap: Delete all\n")
    session = RecordingSession.open(Notes(), settings, path)
    assert session.resume(5).status == "failed"
    assert (session.recorder.position, session.device.tapped) == (3, ["Open notes", "Add milk"])
    with pytest.raises(UsageError, match="no step 6"):
        session.resume(6)


def test_a_code_that_was_shown_before_it_was_typed_is_taken_out_of_earlier_steps(settings):
    device = Notes()
    session = start(settings, device=device)
    device.controls[1].on_tap = lambda: device.controls.append(label("Your code is quince"))
    tap(session, "Open notes")
    assert "quince" in session.recorder.path.read_text()
    tap(session, "{id: search}")
    screen = session.look()
    session.type(focused_field(screen), "quince", screen, enter=False, secret=True)
    store = session.recorder.writer.store
    stored = [node.text for name in store.references() for node in store.load(name).after.nodes]
    assert "quince" not in session.recorder.path.read_text() + " ".join(stored)


def test_enter_is_recorded_with_the_key_that_a_replay_presses(settings, connect):
    device, phone = connect("samsung")
    session = RecordingSession.start(device, settings, settings.scenarios / "enter.yaml", virtual.PACKAGE)
    screen = session.look()
    session.type(next(node for node in screen.nodes if node.id == "password"), "quince", screen, enter=True)
    assert phone.actions[-1].target == "key:action"


def test_a_target_that_its_own_screen_does_not_give_is_marked_and_is_an_error_in_a_check(settings):
    path, canvas = settings.scenarios / "flow.yaml", screen(node("View", (0, 0, *SIZE), id="board"))
    recorder = Recorder.begin(settings, path, "app", Launch())
    recorder.record(Tap((300, 500)), canvas, screen(text("Your move", (40, 100, 680, 200))))
    recorder.amend(screen(text("Your move now", (40, 100, 680, 200))))
    assert "not found again" in recorder.steps[-1].review
    (error,) = check_files([path], settings).errors
    assert "its snapshot" in str(error)

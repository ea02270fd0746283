from replay.record.confirm import confirm
from tests.record.notes import Notes, start
from tests.run.scripted import label


def recorded(settings):
    path = start(settings, "Open notes", "Add eggs").recorder.path
    return path, path.read_text()


def test_a_recording_that_replays_is_left_as_it_is(settings):
    path, text = recorded(settings)
    confirmation = confirm(Notes(), settings, path)
    assert (confirmation.result.status, confirmation.dropped, path.read_text()) == ("passed", (), text)


def test_what_varied_is_dropped_and_the_replay_goes_on(settings):
    path, text = recorded(settings)
    assert "Add milk" in text
    device = Notes()
    device.offers[0] = "bread"
    confirmation = confirm(device, settings, path)
    assert (confirmation.result.status, [one.index for one in confirmation.dropped]) == ("passed", [1])
    assert "Add milk" not in path.read_text() and "Your notes" in path.read_text()
    assert device.tapped == ["Open notes", "Add eggs"]


def test_another_outcome_fails_and_changes_nothing(settings):
    path, text = recorded(settings)
    device = Notes()
    device._second_page = lambda: device.show(label("Something went wrong", "error"))
    assert confirm(device, settings, path).result.status == "failed"
    assert path.read_text() == text

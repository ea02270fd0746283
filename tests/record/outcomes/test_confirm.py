import pytest

from replay.record.outcomes.confirm import confirm
from tests.playback.scripted import label
from tests.record.notes import Notes, start


def recorded(settings):
    path = start(settings, "Open notes", "Add eggs").recorder.path
    return path, path.read_text()


def with_tip(words):
    device = Notes()
    device.tip = words
    return device


def outcomes(settings):
    return "".join(path.read_text() for path in sorted(settings.snapshots.rglob("*.yaml")))


def test_a_recording_that_replays_is_left_as_it_is(settings):
    path, text = recorded(settings)
    confirmation = confirm(Notes(), settings, path)
    assert (confirmation.result.status, confirmation.dropped, path.read_text()) == ("passed", (), text)


def test_a_number_that_varied_is_masked_and_the_replay_goes_on(settings):
    path = start(settings, "Open notes", "Add eggs", device=with_tip("Folder 12 is free")).recorder.path
    confirmation = confirm(device := with_tip("Folder 7 is free"), settings, path)
    assert (confirmation.result.status, [one.index for one in confirmation.dropped]) == ("passed", [1])
    assert "Folder {number} is free" in outcomes(settings) and device.tapped == ["Open notes", "Add eggs"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Total $12.00", "Total $24.00"),
        ("1200 SEK", "4800 SEK"),
        ("Payment approved", "Payment refused"),
        ("Status: APPROVED", "Status: REFUSED"),
    ],
)
def test_a_sum_or_other_words_are_never_learnt_as_varying(settings, first, second):
    path = start(settings, "Open notes", device=with_tip(first)).recorder.path
    written = outcomes(settings)
    assert confirm(with_tip(second), settings, path).result.status == "failed"
    assert outcomes(settings) == written and first in written


def test_another_outcome_fails_and_changes_nothing(settings):
    path, text = recorded(settings)
    device = Notes()
    device._second_page = lambda: device.show(label("Something went wrong", "error"))
    assert confirm(device, settings, path).result.status == "failed"
    assert path.read_text() == text

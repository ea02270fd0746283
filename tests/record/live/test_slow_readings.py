"""Real screens of a virtual phone, at times that the test makes up. Each reading takes a second."""

from dataclasses import replace

import pytest
from PIL import Image

from replay import virtual
from replay.device import actions
from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.record.live.feeds import is_current
from replay.record.live.interpreter import UnreadTouch
from replay.record.live.pictures import TimedPicture
from replay.record.live.rerecord import confirm_and_rerecord
from replay.record.live.timeline import OUTRUN, UNSTEADY, TimedScreen, Timeline
from replay.record.rest import read_settled
from replay.record.session import RecordingSession
from replay.scenario.steps import Tap
from replay.screen.pixels import Pixels
from tests.evidence.drawing import SIZE, button, node, repainted, screen


@pytest.fixture
def shop(project, connect):
    """The session, the phone, the point of an Add button, and the screens from the launch to after that button."""
    device, phone = connect("small")
    session = RecordingSession.start(device, project.settings, project.path, virtual.PACKAGE)
    phone.wait_idle()
    screens = [read_settled(device, project.settings)]
    for name in ("guest", "add:Desk Lamp"):
        point = phone.where(name).centre
        action = actions.Tap(point)
        if name == "guest":
            session.act(action, screens[0])
        else:
            device.perform(action)
        phone.wait_idle()
        screens.append(device.read(pixels=True))
    return session, phone, point, screens


def test_a_screenshot_from_just_before_the_touch_tells_which_reading_was_under_the_finger(shop):
    _, _, point, (sign_in, catalog, added) = shop

    def pair(first, second, picture, *, down=2.0, next_down=9.0, point=point):
        timeline = Timeline(TimedScreen(sign_in, -0.7, 0.3))
        for place, shown in enumerate((first, second, added, added)):
            timeline.add(TimedScreen(shown, 0.3 + place, 1.3 + place))
        if picture:
            timeline.add(TimedPicture(picture.pixels, down - 0.5, down - 0.1))
        touched = timeline.pair(down, down + 0.1, 0.0, point, next_down)
        return touched.doubt or touched.reading.screen

    assert pair(catalog, sign_in, None) == UNSTEADY
    assert pair(catalog, sign_in, catalog) is catalog
    assert pair(catalog, sign_in, sign_in, down=1.35) == UNSTEADY, "the page had changed again"
    assert pair(catalog, added, None, down=1.2) == OUTRUN
    assert pair(catalog, added, catalog, down=1.2) is catalog, "it came late, and shows the screen before the touch"
    assert pair(catalog, added, catalog, down=1.2, next_down=1.8) == OUTRUN, "the next touch may be what changed it"
    assert pair(catalog, added, catalog, down=1.2, point=None) == OUTRUN, "a key"
    assert pair(added.with_pixels(catalog.pixels), added, catalog, down=1.2) == OUTRUN, "its tree is from afterwards"
    assert pair(sign_in.with_pixels(catalog.pixels), added, catalog) == UNSTEADY, "its tree is of the page before"


def test_the_readings_rest_only_while_the_latest_is_current():
    sign_in, catalog, added = (
        screen(button(label, (40, 40, 680, 120))).with_pixels(Pixels(SIZE, Image.Image, label.encode()))
        for label in ("Sign in", "Add", "Added")
    )

    def rests(earlier, latest, picture, lifted=0.9):
        return is_current(TimedScreen(latest, 1, 2), TimedScreen(earlier, 0, 1), picture.pixels, lifted)

    assert rests(sign_in, catalog, catalog) and rests(catalog, catalog, catalog)
    assert not rests(sign_in, catalog, added), "a later screenshot differs"
    assert not rests(sign_in, catalog, catalog, lifted=1.5), "a touch came since it began"
    assert not rests(catalog, catalog.with_pixels(added.pixels), added), "its tree may be older than its picture"


@pytest.mark.parametrize(
    ("focused", "top", "rests"), [(True, 220, True), (False, 220, False), (True, 420, False)], ids=str
)
def test_a_blinking_cursor_is_nothing_new_but_the_same_stroke_elsewhere_is(focused, top, rests):
    off = screen(node("EditText", (40, 200, 680, 280), clickable=True, focused=focused), drawn=True)
    off = off.with_pixels(Pixels(SIZE, lambda image=off.pixels.image: image, b"off"))
    on = repainted(off, lambda pen: pen.rectangle((60, top, 63, top + 40), "black"))
    for earlier, picture in ((off, on), (on, off)):
        assert is_current(TimedScreen(off, 1, 2), TimedScreen(earlier, 0, 1), picture.pixels, 0.9) == rests


@pytest.mark.parametrize(("point", "doubt"), [((360, 400), UNSTEADY), ((360, 80), None)])
def test_nothing_vouches_for_a_touch_on_the_empty_part_of_a_page_that_is_loading(point, doubt):
    loading = screen(button("Cart", (40, 40, 680, 120)), node("ProgressBar", (320, 600, 400, 680)), drawn=True)
    timeline = Timeline(TimedScreen(loading, 0.3, 1.3))
    timeline.add(TimedScreen(loading, 1.3, 2.3))
    timeline.add(TimedPicture(loading.pixels, 1.5, 1.9))
    assert timeline.pair(2.0, 2.1, 0.0, point).doubt == doubt


@pytest.mark.parametrize("is_same_picture", [True, False])
def test_the_confirming_replay_records_a_step_again_only_on_the_picture_that_was_touched(shop, is_same_picture):
    session, phone, point, (sign_in, catalog, added) = shop
    step = session.recorder.record(actions.Tap(point), sign_in, added, review=OUTRUN).step
    picture = (catalog if is_same_picture else sign_in).pixels
    session.recorder.settings = replace(session.recorder.settings, timeout=6 if is_same_picture else 2)
    replayed = confirm_and_rerecord(session, {2: UnreadTouch(step, actions.Tap(point), picture)})
    now = session.recorder.steps[2]
    if is_same_picture:
        assert (replayed.rerecorded, now.review, now.caption) == ((2,), None, "tap {text: Add, row: Desk Lamp}")
        assert (replayed.confirmation.result.status, phone.cart) == ("passed", {"Desk Lamp": 1})
    else:
        assert (replayed.rerecorded, now, phone.cart) == ((), step, {})


def test_the_confirming_replay_records_no_touch_again_that_turns_out_to_be_a_key(project, connect):
    device, phone = connect("small")
    session = RecordingSession.start(device, project.settings, project.path, virtual.PACKAGE)
    phone.wait_idle()
    sign_in = read_settled(device, project.settings)
    session.act(actions.Tap(phone.where("password").centre), sign_in)
    key, picture = actions.Tap(phone.where("key:q").centre), device.read(pixels=True).pixels
    step = session.recorder.add(Tap(target=Target(id="password"), expect=Effect(), review=OUTRUN)).step
    phone.actions.clear()
    assert confirm_and_rerecord(session, {2: UnreadTouch(step, key, picture)}).rerecorded == ()
    assert [action.target for action in phone.actions] == ["password", "password"]

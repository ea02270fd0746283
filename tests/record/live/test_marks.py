"""Touches and readings at times that the test makes up, and the steps that they leave marked for review."""

from dataclasses import replace

import pytest

from replay.record.live.interpreter import Interpreter
from replay.record.live.pictures import TimedPicture
from replay.record.live.timeline import OUTRUN, UNSTEADY, TimedScreen, Timeline
from replay.record.live.touches import Touch
from replay.record.live.unseen import UNSEEN
from replay.record.recorder import Recorder
from replay.record.touch import codes
from replay.record.touch.display import Display
from replay.record.touch.gestures import Gesture
from replay.record.touch.listing import Axis, InputDevice
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import Launch
from replay.screen import Node, Rect, Screen
from tests.evidence.drawing import SIZE, button, button_of_row, node, repainted, rows, screen, text

PANEL = InputDevice(axes={codes.MT_X: Axis(0, SIZE[0] - 1), codes.MT_Y: Axis(0, SIZE[1] - 1)})
KEYBOARD = Rect(0, 800, *SIZE)
NAME, CITY, KEY, BACK = (360, 240), (360, 440), (360, 900), None
"""The key lies over the button."""


def form(name="", city="", *, focus=None, keyboard=False):
    fields = (
        node("EditText", (40, top, 680, top + 80), id=id, text=words, clickable=True, focused=focus == id)
        for id, words, top in (("name", name, 200), ("city", city, 400))
    )
    page = screen(*fields, button("Next", (40, 860, 680, 940), id="next"), drawn=True)
    keys = Node(KEYBOARD, "android.widget.FrameLayout", "com.example.inputmethod")
    keys.children.append(Node(Rect(320, 860, 400, 940), "android.view.View", keys.package, desc="a", parent=keys))
    return Screen([*page.roots, keys], SIZE, pixels=page.pixels, density=320, keyboard=KEYBOARD) if keyboard else page


def touch(point, down):
    if point is BACK:
        gesture = Gesture(kind="key", key="back", device=PANEL)
    else:
        gesture = Gesture(kind="tap", device=PANEL, began=down, ended=down + 0.05, starts=(point,), ends=(point,))
    return Touch(gesture, down, down + 0.05)


def interpret(project, readings, touches, pictures=()):
    """Each reading takes one second, and the first begins at 0."""
    recorder = Recorder.begin(project.settings, project.path, "app", Launch())
    first, *later = (TimedScreen(shown, began, began + 1) for began, shown in enumerate(readings))
    interpreter = Interpreter(recorder, Display(SIZE, 320), first, gesture_navigation=False)
    made = [touch(point, down) for down, point in touches.items()]
    for item in sorted([*later, *made, *pictures], key=lambda item: item.up if isinstance(item, Touch) else item.ended):
        (interpreter.add_touch if isinstance(item, Touch) else interpreter.timeline.add)(item)
        interpreter.advance(touching=False)
    interpreter.finish()
    return interpreter


def test_a_touch_where_back_has_just_closed_the_keyboard_is_no_key(project):
    typing, sent = form("jo", focus="name", keyboard=True), screen(text("Thank you", (40, 40, 680, 120)))
    interpret(project, [typing] * 4 + [sent] * 4, {3.1: BACK, 3.8: KEY})
    assert (project.kinds, project.marked) == (["launch", "press", "tap"], [2, 3])


def test_keys_that_came_before_their_field_was_read_mark_every_step_that_they_make(project):
    before = form("jo", focus="name")
    typed = [form("jo", city, focus="city", keyboard=True) for city in ("a", "aa")]
    readings = [before] * 4 + [form("jo", focus="name", keyboard=True)] + [typed[0]] * 3 + [typed[1]] * 3
    interpret(project, readings, {3.1: BACK, 3.8: KEY, 5.1: KEY, 7.9: KEY})
    assert project.kinds.count("type") == 2
    assert project.marked == [2, 3, 4]


def test_typing_on_after_a_pause_keeps_the_mark_of_the_touch_on_the_field(project):
    typed = [form(name, focus="name", keyboard=True) for name in ("", "a", "aa")]
    readings = [form()] * 4 + [typed[0]] * 3 + [typed[1]] * 3 + [typed[2]] * 3
    interpret(project, readings, {2.9: (360, 640), 3.5: NAME, 6.9: KEY, 9.9: KEY})
    assert (project.steps[-1].text, project.steps[-1].review) == ("aa", OUTRUN)


@pytest.mark.parametrize(("second", "is_repeated"), [({}, True), ({3.75: NAME}, False)])
def test_a_double_tap_that_outran_the_tree_may_be_two_taps_so_no_replay_repeats_it(project, second, is_repeated):
    pages = [rows([name], drawn=True) for name in ("Assam", "Sencha")]
    pictures = [TimedPicture(pages[1].pixels, 3.2, 3.5)]
    interpreter = interpret(
        project, [pages[0]] * 4 + [pages[1]] * 4, {3.1: button_of_row(0), 3.6: NAME} | second, pictures
    )
    assert len(project.steps) == 3 and project.steps[2].review.startswith(OUTRUN)
    assert (2 in interpreter.unread) == is_repeated


def login(password="", *, focused=False):
    field = node(
        "EditText", (40, 200, 680, 280), id="pw", text=password, clickable=True, password=True, focused=focused
    )
    return screen(field, button("Next", (40, 860, 680, 940), id="next"), drawn=True)


def keys_from(start, count):
    return {start + 0.1 * number: (100 + 130 * number, 900 + 70 * number) for number in range(count)}


def stored_points(project):
    store = SnapshotStore.of(project.settings, project.path)
    return {point for name in store.references() for point in store.load(name).points}


@pytest.mark.parametrize("count", [1, 5])
def test_keys_of_a_password_whose_keyboard_no_reading_saw_leave_no_places(project, count):
    readings = [login()] * 4 + [login("•" * count, focused=True)] * 4
    interpreter = interpret(project, readings, {3.1: NAME, **keys_from(3.6, count), 4.3: BACK})
    typed = project.steps[1]
    assert project.kinds == ["launch", "type", "press"]
    assert typed.into and (typed.text, typed.review) == ("${env:PASSWORD}", UNSEEN)
    assert stored_points(project) == {NAME} and not interpreter.unread


def test_keys_on_a_page_that_no_reading_saw_leave_no_places(project):
    pages = [rows([name], drawn=True) for name in ("Assam", "Sencha")]
    interpret(project, [pages[0]] * 4 + [pages[1]] * 4, {3.05: button_of_row(0), 3.5: NAME, **keys_from(3.9, 4)})
    assert project.kinds == ["launch", "tap", "tap", "type"]
    assert (project.steps[-1].text, project.steps[-1].review) == ("${env:SECRET}", UNSEEN)
    assert stored_points(project) == {button_of_row(0)}


@pytest.mark.parametrize(
    "keys",
    [keys_from(3.9, 1), keys_from(3.8, 3), {3.6 + 0.1 * n: (100 + 130 * n, 300 + 50 * n) for n in range(5)}],
    ids=["one", "three", "floating"],
)
def test_touches_too_few_or_too_high_to_pass_for_typing_leave_no_places_either(project, keys):
    pages = [rows([name], drawn=True) for name in ("Assam", "Sencha")]
    interpret(project, [pages[0]] * 4 + [pages[1]] * 4, {3.05: button_of_row(0), **keys})
    assert stored_points(project) == {button_of_row(0)}
    assert set(project.titles[2:]) == {"tap {id: place_not_kept}"}
    assert all("its place is not kept" in step.review and not step.snapshot for step in project.steps[2:])


@pytest.mark.parametrize("is_kept", [True, False])
def test_an_early_touch_keeps_its_place_if_a_screenshot_shows_the_page_that_was_read(project, is_kept):
    page, after = (rows([name], drawn=True) for name in ("Assam", "Sencha"))
    picture = TimedPicture((page if is_kept else form(focus="name", keyboard=True)).pixels, 3.3, 3.6)
    interpreter = interpret(project, [page] * 4 + [after] * 4, {3.05: NAME, 3.9: KEY}, [picture])
    assert 3 in project.marked and (KEY in stored_points(project)) == is_kept
    assert interpreter.unread[2].action.point == KEY, "the confirming replay can still record it"


@pytest.mark.parametrize(("down", "is_kept"), [(1.6, True), (1.8, False)])
def test_nobody_hits_a_key_within_a_moment_of_a_reading_that_had_no_keyboard(down, is_kept):
    reading = TimedScreen(form(), 1.0, 1.3)
    assert Timeline(reading).was_just_shown(reading, down, KEY) == is_kept


def test_an_early_touch_on_a_field_becomes_part_of_the_typing_that_follows(project):
    typed = [form(name, focus="name", keyboard=True) for name in ("", "a")]
    interpret(project, [form()] * 4 + [typed[0]] * 3 + [typed[1]] * 3, {2.9: (360, 640), 3.5: NAME, 6.9: KEY})
    assert project.kinds == ["launch", "tap", "type"] and project.steps[-1].into.id == "name"


def test_a_screenshot_from_among_unseen_keys_is_not_stored(project):
    readings = [login()] * 4 + [login("•••••", focused=True)] * 4
    interpret(project, readings, {2.6: NAME, **keys_from(3.1, 5), 4.3: BACK})
    assert SnapshotStore.of(project.settings, project.path).load(project.steps[-1].snapshot).before.pixels is None


@pytest.mark.parametrize(("first", "kind"), [(BACK, "press"), (KEY, "tap")])
def test_an_early_touch_after_a_password_is_still_a_tap(project, first, kind):
    sent = screen(text("Thank you", (40, 40, 680, 120)))
    interpret(project, [login("•••", focused=True)] * 4 + [sent] * 4, {3.1: first, 3.8: KEY})
    assert project.kinds == ["launch", kind, "tap"]


def test_an_early_touch_beside_the_keyboard_of_a_password_is_still_a_tap(project):
    typing = replace(login("•", focused=True), keyboard=KEYBOARD)
    sent = screen(text("Thank you", (40, 40, 680, 120)))
    interpret(project, [typing] * 4 + [sent] * 4, {3.1: KEY, 3.8: (360, 700)})
    assert project.kinds == ["launch", "type", "tap"]


def timeline_of(*readings, picture):
    first, *later = (TimedScreen(shown, began, began + 1) for began, shown in enumerate(readings))
    timeline = Timeline(first)
    for item in (*later, picture):
        timeline.add(item)
    return timeline


def test_two_readings_do_not_vouch_for_a_control_that_a_later_screenshot_shows_changed():
    old, new, after = (rows(["Assam"], label=label, drawn=True) for label in ("Add", "Remove", "Undo"))
    for picture, doubt in ((old, None), (new, UNSTEADY)):
        timeline = timeline_of(old, old, after, after, picture=TimedPicture(picture.pixels, 2.1, 2.5))
        assert timeline.pair(2.6, 2.7, 0, button_of_row(0)).doubt == doubt


def test_a_reading_from_among_the_keys_needs_a_witness_from_after_the_last():
    some, all_ = (rows([name], drawn=True) for name in ("Assam", "Sencha"))
    timeline = timeline_of(some, some, all_, all_, picture=TimedPicture(some.pixels, 1.8, 2.1))
    assert timeline.pair(2.6, 2.7, 1.7, button_of_row(0), oldest=0).doubt is None
    assert timeline.pair(2.6, 2.7, 2.2, button_of_row(0), oldest=0).doubt == UNSTEADY


@pytest.mark.parametrize(
    ("in_tree", "in_windows", "doubt"), [(False, False, None), (True, False, OUTRUN), (False, True, OUTRUN)]
)
def test_a_late_reading_serves_only_if_both_its_tree_and_its_windows_precede_the_touch(in_tree, in_windows, doubt):
    before, after = form(), form(focus="name", keyboard=True)
    late = replace(after if in_tree else before, keyboard=KEYBOARD if in_windows else None)
    timeline = timeline_of(rows([]), late, after, picture=TimedPicture(before.pixels, 1.1, 1.5))
    assert timeline.pair(1.6, 1.7, 0.9, NAME).doubt == doubt


def test_a_clock_does_not_make_a_late_tree_look_older_than_the_touch():
    before, late, after = (
        rows(["Assam"], title=f"Ends in {left}", notes=notes, drawn=True)
        for left, notes in ((9, {}), (8, {"Assam": "."}), (7, {"Assam": "."}))
    )
    picture = TimedPicture(before.pixels, 1.1, 1.5)
    timeline = timeline_of(rows([]), late.with_pixels(before.pixels), after, picture=picture)
    assert timeline.pair(1.6, 1.7, 0.9, (360, 900)).doubt == OUTRUN


def test_a_tree_of_a_page_that_is_sliding_in_does_not_pass_for_the_page_that_was_touched():
    def page(*lower):
        near = (button(label, (40, top, 680, top + 80)) for label, top in (("Tea", 100), ("Milk", 200)))
        return screen(*near, *lower, drawn=True)

    touched, after = page(), screen(button("Brew", (40, 900, 680, 980)))
    for late, doubt in ((touched, None), (page(button("Brew", (400, 900, 720, 980))), OUTRUN)):
        picture = TimedPicture(touched.pixels, 1.1, 1.5)
        timeline = timeline_of(rows([]), late.with_pixels(touched.pixels), after, picture=picture)
        assert timeline.pair(1.6, 1.7, 0.9, (360, 140)).doubt == doubt


def basket(count, *, note=""):
    parts = text(f"{count} in the basket", (40, 40, 680, 120)), button("Add", (40, 200, 680, 280), id="add")
    return screen(*parts, text(note, (40, 600, 680, 680)), drawn=True)


def doubt_of(late, picture, led_to, *, point=NAME, toasted=(0, 0)):
    """The late reading's screenshot is of before the touch, whatever its tree is of."""
    timeline = Timeline(TimedScreen(rows([]), 0, 1))
    timeline.add(TimedScreen(late.with_pixels(picture.pixels), 1, 2, toasted[0]))
    timeline.add(TimedScreen(led_to, 2, 3, toasted[1]))
    timeline.add(TimedPicture(picture.pixels, 1.1, 1.5))
    return timeline.pair(1.6, 1.7, 0.9, point).doubt


def test_a_late_tree_serves_if_a_number_or_a_toast_that_it_lacks_is_all_that_was_drawn_anew():
    one, two = basket(1), basket(2)
    assert doubt_of(one, one, two) is None
    assert doubt_of(two, one, two) == OUTRUN, "it has the new number already"
    assert doubt_of(one, one, replace(one, toast="Added"), toasted=(0, 3)) is None
    assert doubt_of(replace(one, toast="Added"), one, replace(two, toast="Added"), toasted=(2, 2)) == OUTRUN


def test_a_late_tree_serves_if_only_the_touched_canvas_was_drawn_anew():
    def chosen(note):
        page = screen(node("View", (0, 600, 720, 1200), id="map"), text(note, (40, 40, 680, 120)), drawn=True)
        return repainted(page, lambda pen: pen.ellipse((340, 880, 380, 920), "red"))

    before = screen(node("View", (0, 600, 720, 1200), id="map"), text("Where?", (40, 40, 680, 120)), drawn=True)
    assert doubt_of(chosen("Where?"), before, chosen("Where?"), point=KEY) is None
    assert doubt_of(chosen("Where?."), before, chosen("Where?."), point=KEY) == OUTRUN


@pytest.mark.parametrize(("is_left", "doubt"), [(True, None), (False, OUTRUN)])
def test_a_late_tree_serves_if_a_screenshot_shows_that_the_touch_left_its_page(is_left, doubt):
    page = rows(["Assam", "Sencha"], drawn=True)
    after = screen(drawn=True) if is_left else repainted(page, lambda pen: pen.rectangle((0, 900, 720, 1100), "black"))
    timeline = timeline_of(rows([]), page, after, picture=TimedPicture(page.pixels, 1.1, 1.5))
    timeline.add(TimedPicture(after.pixels, 1.8, 2.2))
    assert timeline.pair(1.6, 1.7, 0.9, button_of_row(0), next_down=2.6).doubt == doubt


@pytest.mark.parametrize(("third", "marked"), [(2, []), (3, [2, 3, 4])])
def test_early_touches_in_a_row_are_sure_if_the_last_one_is(project, third, marked):
    counts = [basket(count) for count in range(4)]
    # The reading that was under way at the third touch has the tree of before it, or of after it.
    late = counts[third].with_pixels(counts[2].pixels)
    pictures = [TimedPicture(counts[count].pixels, began, began + 0.3) for count, began in ((1, 4.2), (2, 5.2))]
    readings = [counts[0]] * 4 + [counts[1], late] + [counts[3]] * 3
    interpret(project, readings, {3.6: NAME, 4.6: NAME, 5.6: NAME}, pictures)
    assert project.marked == marked


def test_a_double_tap_is_judged_by_what_both_taps_led_to(project):
    counts = [basket(count) for count in range(3)]
    readings = [counts[0]] * 4 + [counts[1]] + [counts[2]] * 3
    interpret(project, readings, {3.6: NAME, 4.6: NAME, 4.75: NAME}, [TimedPicture(counts[1].pixels, 4.2, 4.5)])
    assert (project.kinds, project.marked) == (["launch", "tap", "double_tap"], [])


@pytest.mark.parametrize("is_pictured", [False, True])
def test_with_no_screenshot_a_touch_where_a_keyboard_came_up_by_itself_keeps_no_place(project, is_pictured):
    pictures = [TimedPicture(form().pixels, 3.1, 3.4)] * is_pictured
    interpret(project, [form()] * 3 + [form("a", focus="name", keyboard=True)] * 5, {3.5: KEY}, pictures)
    assert (KEY in stored_points(project)) == is_pictured


def test_with_no_screenshot_a_touch_keeps_its_place_if_the_next_reading_has_no_keyboard(project):
    interpret(project, [form()] * 4 + [screen(text("Thank you", (40, 40, 680, 120)))] * 4, {3.5: KEY})
    assert (stored_points(project), project.marked) == ({KEY}, [])

"""Each kind of gesture, made by a finger on one simulated phone and replayed on another."""

import pytest

from replay.virtual.checkout import FAR, NEAR


def test_gestures_on_a_picture(project):
    with project.recording() as do:
        project.tap("guest", f"product:{NEAR}")
        do(project.finger.double_tap_on, "picture")
        do(project.finger.long_press_on, "picture")
        do(project.finger.pinch_on, "picture")

    assert project.kinds == ["launch", "tap", "tap", "double_tap", "long_press", "pinch"]
    assert not project.marked
    phone = project.replay("large-text")
    assert phone.shop.favourites == {NEAR}
    assert phone.clipboard == project.phone.clipboard != None  # noqa: E711
    assert phone.shop.zoom == pytest.approx(project.phone.shop.zoom, abs=0.1)


def test_a_drag_and_a_slider(project):
    with project.recording() as do:
        project.tap("guest", f"add:{NEAR}", f"add:{FAR}", "open-cart")
        do(project.finger.drag_onto, f"item:{NEAR}", "remove-zone")
        project.live.wait_until_ready()
        box = project.phone.where("tip")
        do(project.finger.swipe, box.left + 10, box.centre[1], box.left + box.width * 7 // 10, box.centre[1], rest=0.1)

    assert project.kinds == ["launch", "tap", "tap", "tap", "tap", "drag", "set_value"]
    assert not project.marked
    phone = project.replay("dark")
    assert (phone.cart, phone.shop.tip) == ({FAR: 1}, 7)


@pytest.mark.parametrize(("recorded_on", "replayed_on"), [("phone", "small"), ("small", "phone")])
def test_navigation_becomes_keys_from_edge_swipes_and_from_buttons(project, recorded_on, replayed_on):
    with project.recording(recorded_on) as do:
        project.tap("guest", "open-cart")
        do(project.finger.back)
        do(project.finger.key, "volume_up")
        do(project.finger.recents)
        do(project.finger.home)

    assert project.titles[3:] == ["press back", "press volume_up", "press recents", "press home"]
    assert not project.marked
    phone = project.replay(replayed_on)
    keys = [action.target for action in phone.actions if action.kind == "key" and action.target != "wakeup"]
    assert keys == ["back", "volume_up", "app_switch", "home"]


def test_a_rotation_is_a_step_and_later_touches_are_turned_with_it(project):
    with project.recording("dark") as do:
        project.tap("guest")
        do(project.finger.rotate, 1)
        project.tap(f"add:{NEAR}")
        do(project.finger.rotate, 0)

    assert project.kinds == ["launch", "tap", "rotate", "tap", "rotate"]
    assert [step.orientation for step in project.steps[2::2]] == ["landscape", "portrait"]
    assert not project.marked
    assert project.replay("phone").cart == {NEAR: 1}


def test_a_permission_prompt_becomes_its_intent(project):
    with project.recording("phone+permission"):
        project.tap("guest", f"add:{NEAR}", "open-cart", "checkout", "permission-once", "pin:Harbour")

    assert project.titles[5] == "permission once location"
    assert not project.marked
    for profile in ("small+permission", "phone"):
        assert project.replay(profile).shop.pickup == "Harbour"


def test_a_sideways_scroll_is_kept_as_a_step_that_reaches_its_target(project):
    with project.recording("small"):
        project.tap("guest", "category:Garden")

    assert project.kinds == ["launch", "tap", "scroll_to", "tap"]
    assert project.replay("large-text").shop.category == "Garden"


def test_typing_is_the_fields_final_text(project):
    with project.recording() as do:
        project.tap("guest", "search")
        do(project.finger.type, "lanp")
        do(project.finger.erase, 2)
        do(project.finger.type, "mp 灯")
        do(project.finger.back)

    assert project.kinds == ["launch", "tap", "type", "hide_keyboard"]
    assert project.steps[2].text == "lamp 灯"
    assert not project.marked
    assert project.replay("compose").shop.fields["search"] == "lamp 灯"


def test_a_recording_replays_with_neither_its_ids_nor_its_language(project):
    with project.recording("translated"):
        project.tap("guest", f"add:{NEAR}", f"add:{FAR}", "open-cart", "checkout")

    assert project.replay("compose").cart == {NEAR: 1, FAR: 1}
    # Only the string table on the phone can make a match in other words exact, and check what each step shows.
    assert not project.settings.translations
    assert {step.status for step in project.result.steps} == {"passed"}


def test_a_touch_after_a_fold_is_not_placed_by_the_old_size(project):
    with project.recording() as do:
        with project.phone.shop.system as system:
            system.config.size_override = (1400, 1600)
            system.changed()
        do(project.device.read, pixels=False)
        project.tap("guest")
    assert project.kinds == ["launch"]
    assert any("changed its size" in notice for notice in project.notices)

"""Mistakes and their corrections, made in a browser on virtual phones."""

import os
import re

import pytest

from replay.device.timeouts import Timeouts
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.privacy.redact import screens_of
from replay.scenario.settings import load_settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.virtual.shop.data import EMAIL, PASSWORD
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)

pytest.importorskip("playwright.sync_api")
from playwright.sync_api import expect

from tests.studio.tester import Person

GUEST = "app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: {id: guest}\n"


@pytest.fixture
def visit(page, serve, monkeypatch):  # noqa: F811
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if name != "PASSWORD"})
    return lambda spec="small", **options: Person(page, *serve(spec, **options))


@pytest.fixture
def path(settings):
    settings.scenarios.mkdir()
    return settings.scenarios / "flow.yaml"


def stored_text(settings, path):
    store = SnapshotStore.of(settings, path)
    screens = [screen for name in store.references() for screen in screens_of(store, name)]
    texts = [node.text for screen in screens for node in screen.nodes]
    return " ".join([path.read_text(), (settings.root / "pyproject.toml").read_text(), *texts])


def test_after_undo_or_delete_nothing_is_recorded_until_redo_or_a_replay_brings_the_phone_in_step(visit, path):
    person = visit()
    person.begin("flow")
    person.sees("Continue as guest")
    person.tap("guest", "add:Desk Lamp")
    whole = path.read_text()
    person.press("Undo")
    person.expect_mode("Not recording")
    person.page.keyboard.press("Control+Shift+Z")
    person.expect_mode("Recording")
    assert path.read_text() == whole

    person.press("Undo")
    person.expect_steps(2)
    person.click("open-cart")
    person.expect_notice("not recorded")
    person.press("Replay to step 2")
    person.expect_mode("Recording")
    assert (person.phone.page, person.phone.cart, person.steps.count()) == ("catalog", {}, 2)
    expect(person.steps.last.locator(".ordinal")).to_have_text("2")
    expect(person.steps.last.get_by_role("img", name="passed")).to_be_visible()

    person.on_step(2, "Delete")
    person.expect_notice("Deleted step 2")
    person.expect_mode("Not recording")
    expect(person.page.locator(".out-of-step").get_by_role("button", name="Replay to step 1")).to_be_visible()


def test_an_opened_scenario_takes_no_step_before_a_replay_and_a_double_click_deletes_one(visit, path):
    path.write_text(GUEST + "  - assert_state: {id: search}\n    enabled: true\n  - tap: {id: open_cart}\n")
    person = visit()
    person.phone.launch()
    person.page.set_viewport_size({"width": 860, "height": 700})
    person.press("Open")
    expect(person.steps.nth(2)).to_contain_text("Check that the search is enabled")
    person.sees("Continue as guest")
    person.select("{id: guest}")
    person.press("Is visible")
    person.expect_notice("not where step 4 leaves it")
    person.press("Record")
    person.expect_notice("not where step 4 leaves it")
    person.expect_mode("Not recording")
    person.page.evaluate("scrollTo(0, 0)")
    expect(person.page.get_by_role("status")).to_be_in_viewport(ratio=1)

    person.page.set_viewport_size({"width": 1440, "height": 900})
    person.choose(2)
    person.page.get_by_role("button", name="Delete: step 2").dblclick(delay=200)
    person.expect_notice("Deleted step 2")
    person.wait()
    assert [step.key for step in load_scenario(path).steps] == ["launch", "assert_state", "tap"]


def test_letters_and_quick_clicks_all_reach_the_phone_and_none_runs_a_shortcut(visit, path):
    person = visit()
    keys = person.page.keyboard
    person.begin("flow")
    person.sees("Continue as guest")
    person.select("{id: open_cart}")
    person.page.set_viewport_size({"width": 860, "height": 700})
    person.page.evaluate("scrollTo(0, 0)")
    person.tap("guest")
    expect(person.page.locator(".tree .matched")).to_have_count(1)
    assert person.page.evaluate("scrollY") == 0, "neither a new step nor a match moves the phone out of view"
    for spot in [person.spot("add:Desk Lamp")] * 2:
        person.page.mouse.click(*spot)
    person.expect_steps(4)
    assert person.phone.cart == {"Desk Lamp": 2}

    person.click("search")
    keys.type("lamp")
    person.page.get_by_role("button", name="Type + ↵").click()
    person.expect_steps(5)
    person.click("search")
    keys.type("mug/it\n")
    person.expect_steps(6)
    assert [step.text for step in load_scenario(path).steps[4:]] == ["lamp", "mug/it"]
    expect(person.page.get_by_label("Selector")).to_have_value("{id: open_cart}")


def test_is_secret_takes_the_value_out_and_a_wrong_password_before_the_right_one_replays(visit, settings, path):
    person = visit("phone")
    keys = person.page.keyboard
    person.begin("flow")
    person.sees("Continue as guest")
    person.click("login-email")
    keys.type(f"{EMAIL}\n")
    expect(person.steps.last).to_contain_text(EMAIL)
    person.select(f"{{text: {EMAIL}}}")
    person.press("Is secret")
    person.expect_notice("Step 2 now types ${env:SECRET_")
    for passwords in (("wrong", "not/the/right/one"), (PASSWORD,)):
        for password in passwords:
            person.wait()
            person.click("password")
            keys.type(f"{password}\n")
            expect(person.page.get_by_label("Text for the focused field")).to_have_value("")
            person.wait()
            assert person.phone.shop.fields["password"] == password
        expect(person.page.get_by_label("Selector")).not_to_have_value(re.compile("right"))
        person.tap("sign-in")
    assert person.phone.page == "catalog"
    for secret in (EMAIL, PASSWORD, "right/one"):
        assert secret not in stored_text(settings, path) + person.page.content()

    person.press("Run")
    person.expect_verdict("Passed")


def test_a_mask_stores_nothing_of_what_it_hides_and_can_be_undone_or_removed(visit, settings, path, connect):
    person = visit()
    person.begin("flow")
    person.sees("Continue as guest")
    person.tap("guest", "add:Desk Lamp")
    unmasked = stored_text(settings, path)
    person.select("Desk Lamp")
    person.press("Mask")
    person.expect_notice("Step 3 now does without that text")
    assert "Desk Lamp" not in stored_text(settings, path)
    device, other = connect("phone")
    assert Player(device, load_settings(settings.root)).play(load_scenario(path)).failure is None
    assert other.cart == {"Desk Lamp": 1}

    person.press("Undo")
    person.expect_notice("Took back the mask")
    person.expect_mode("Recording")
    assert stored_text(settings, path).count("Desk Lamp") == unmasked.count("Desk Lamp")
    assert not load_settings(settings.root).privacy.mask
    person.press("Redo")
    person.page.get_by_role("button", name="Remove {id:").click()
    person.sees("Desk Lamp")
    assert not load_settings(settings.root).privacy.mask and person.steps.count() == 3


def test_a_click_on_a_covered_control_is_marked_and_replays_as_a_conflict(visit, path):
    to_cart = "  - tap: {text: Add, row: Desk Lamp}\n  - tap: {id: open_cart}\n  - set: {id: gift_wrap}\n    to: on\n"
    path.write_text(GUEST + to_cart)
    person = visit("phone+overlay")
    person.press("Open")
    person.press("Replay to step 5")
    person.expect_mode("Recording")
    person.tap("checkout")
    expect(person.steps.last).to_contain_text("Needs review: conflict")
    path.write_text(path.read_text() + "    timeout: 2\n")
    person.press("Run")
    person.expect_verdict("Failed at step 6: {id: checkout, text: Checkout}")


def test_a_replay_asks_only_for_the_secrets_of_its_steps(visit, path):
    path.write_text(
        "app: com.example.shop\nsteps:\n  - launch: clear\n  - type: ${env:PASSWORD}\n    into: {id: password}\n"
    )
    person = visit()
    person.press("Open")
    person.on_step(1, "Replay to here")
    person.expect_notice("Replayed to step 1")
    person.press("Run")
    person.expect_notice("need PASSWORD")
    person.page.get_by_label("Value of PASSWORD").fill(PASSWORD)
    person.press("Set")
    person.press("Run")
    person.expect_verdict("Passed")
    assert person.phone.shop.fields["password"] == PASSWORD


def test_a_tap_that_a_pulled_cable_cut_off_stops_the_recording_and_so_does_the_end_of_the_studio(visit, path):
    person = visit(timeouts=Timeouts(recovery=2))
    person.begin("flow")
    person.sees("Continue as guest")
    person.phone.wire.arm("unplug-during", back_after=None)
    person.click("guest")
    expect(person.page.get_by_role("alert")).to_contain_text("The device has gone away")
    person.phone.wire.plug()
    expect(person.page.locator(".out-of-step")).to_contain_text("an action may have reached it")
    person.expect_mode("Not recording")
    assert (person.phone.page, len(load_scenario(path).steps)) == ("catalog", 1)
    person.press("Replay to step 1")
    person.expect_mode("Recording")
    person.sees("Continue as guest")
    person.tap("guest")

    person.press("Close")
    person.page.get_by_label("Name").fill("flow")
    person.press("Start recording")
    person.expect_notice("exists; open it, or choose another name")
    person.press("Open")
    person.press("It is there now: record")
    person.expect_mode("Recording")
    person.studio.__exit__()
    person.expect_mode("Not recording")

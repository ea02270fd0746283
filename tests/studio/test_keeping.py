"""Changing and running a test in a browser. The app is scripted, so that one visit can do many jobs quickly."""

import os
from types import SimpleNamespace

import pytest

from replay.device import actions
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.studio.server import Studio
from replay.studio.session import StudioSession
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)
from tests.record.notes import APP
from tests.rig import eventually
from tests.studio.greeter import Greeter

pytest.importorskip("playwright.sync_api")
from playwright.sync_api import expect

from tests.studio.tester import Person


@pytest.fixture
def app():
    return Greeter()


@pytest.fixture
def person(page, app, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if name != "PASSWORD"})
    (tmp_path / "pyproject.toml").write_text('[tool.android-replay]\npixels = "never"\ntimeout = 0.3\n')
    phone = SimpleNamespace(
        where=lambda id: SimpleNamespace(centre=app.centre_of(id)),
        profile=SimpleNamespace(size=app.read(pixels=False).size),
        wait_idle=lambda: None,
    )
    with Studio(StudioSession(app, load_settings(tmp_path), app=APP)) as studio:
        person = Person(page, studio, phone)
        person.begin("flow")
        yield person


def sentences(person):
    return [text.strip() for text in person.page.locator(".step .words > span").all_text_contents()]


def test_typed_text_is_never_lost_and_a_value_can_be_generated_and_read(person, app, tmp_path):
    keys, path = person.page.keyboard, tmp_path / "scenarios" / "flow.yaml"
    for name, text in (("search", "tea"), ("password", "s3same-Door\n\n")):
        person.click(name)
        keys.type(text)
    person.expect_steps(3)
    person.click("title")
    keys.type("stray")
    expect(person.page.locator(".unsent")).to_contain_text("Not typed: 5 hidden characters")
    person.press("Undo")
    person.press("Replay to step 3")
    person.expect_mode("Recording")
    assert [step.text for step in load_scenario(path).steps[1:]] == ["tea", "${env:PASSWORD}"]

    person.tap("email")
    person.page.get_by_label("Type a generated value").select_option(label="Generated email")
    person.expect_steps(5)
    person.tap("open")
    person.select("{id: code}")
    person.press("Read this value")
    person.expect_steps(7)
    person.tap("answer")
    person.page.get_by_label("Type a generated value").select_option(label="${code}")
    expect(person.steps.last).to_contain_text("Type “${code}”")
    assert sentences(person)[3:5] == ["Generate a new email as ${email}", "Type “${email}” into the email"]
    person.press("Run")
    person.expect_verdict("Passed")
    assert len(set(app.greeted)) == 2


def test_steps_and_outcomes_are_edited_and_a_change_in_the_middle_is_renewed(person, app, tmp_path):
    page, path = person.page, tmp_path / "scenarios" / "flow.yaml"  # noqa: F811
    person.click("search")
    page.keyboard.type("tea")
    person.click("open")
    person.expect_steps(3)
    person.tap("milk", "wipe")
    person.press("Add a step")
    person.fill_in("Do it and add it", Target="{id: title")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    expect(page.get_by_label("Target", exact=True)).to_have_value("{id: title")
    person.fill_in("Do it and add it", Target="{id: title}")
    person.expect_steps(6)
    person.on_step(6, "Up")
    expect(person.steps.nth(4)).to_contain_text("Wait until the title shows")
    person.on_step(2, "Edit")
    person.fill_in("Save", Text="no: 1", Timeout="2")
    expect(page.locator(".run")).to_contain_text("Steps 2 to 6 were recorded before this change")
    assert (load_scenario(path).steps[1].text, load_scenario(path).steps[1].timeout) == ("no: 1", 2)

    person.on_step(4, "Edit")
    person.fill_in("Save", Timeout="1")
    person.on_step(4, "Record again")
    person.expect_notice("Do step 4 on the phone now")
    person.tap("eggs")
    assert sentences(person)[2:4] == ["Tap “Open notes”", "Tap “Add eggs”"]
    assert load_scenario(path).steps[3].timeout == 1
    person.on_step(4, "Outcome")
    page.get_by_label("Text of Remember eggs").fill("Remember ham")
    person.press("Save")
    expect(person.steps.nth(3)).to_contain_text("Then: Remember ham")

    person.press("Run and renew")
    person.press("Do not take it")
    person.expect_verdict("Step 4")
    assert "Delete all" not in app.tapped[app.tapped.index("Add eggs") :]
    while (accept := page.get_by_role("button", name="This is right now")).count():
        accept.first.click()
        person.wait()
    person.press("Run")
    person.press("Take this step")
    person.expect_verdict("Passed")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the report").click()
    expect(opened.value.locator("body")).to_contain_text("passed")
    assert page.request.get(opened.value.url.partition("?")[0]).status == 403


def test_the_set_up_a_group_data_rows_and_an_offer_need_no_yaml(person, app, tmp_path):
    page, path = person.page, tmp_path / "scenarios" / "flow.yaml"  # noqa: F811
    person.tap("open", "milk", "eggs")
    steps = path.read_text().split("  - ")
    (other := path.with_name("other.yaml")).write_text("  - ".join(steps[:3] + steps[4:]))
    person.on_step(3, "Offer to others")
    expect(page.get_by_label("scenarios/other.yaml")).to_be_checked()
    person.press("Add it to these")
    person.expect_notice("Added it to 1 scenario")
    assert load_scenario(other).steps == load_scenario(path).steps

    for number, last, into in ((3, "4", "group"), (1, "1", "setup")):
        person.on_step(number, "Move into")
        page.get_by_label("Into", exact=True).select_option(into)
        person.fill_in("Move", **{"Up to step": last})
        person.expect_steps(3 if into == "group" else 2)
    page.get_by_role("button", name="Tap “Add eggs”").click()
    person.press("Delete: step 2.2")
    expect(page.get_by_role("button", name="Tap “Add eggs”")).to_have_count(0)
    page.get_by_role("region", name="Set-up").get_by_role("button", name="Start the app").click()
    person.press("Add after: step setup.1")
    page.get_by_label("Kind of step").select_option("type")
    person.fill_in("Add it", Text="${who}", Into="{id: email}")
    person.wait()
    person.press("Data rows")
    person.press("Add a row")
    person.fill_in("Save", **{"Name of column 1": "who", "Row 1, column 1": "no: 1", "Row 2, column 1": "007"})
    expect(page.get_by_role("button", name="2 data rows")).to_be_visible()
    person.press("Run")
    person.expect_verdict("Failed at step 1")
    assert app.greeted == ["no: 1", "007"]
    page.get_by_role("button", name="This may vary").first.click()
    expect(page.locator(".verdict")).to_contain_text("Accepted")
    person.on_step(2, "Unpack")
    person.wait()
    person.press("Unpack: Set-up")
    person.expect_steps(4)
    person.on_step(4, "Risky")
    person.press("YAML")
    expect(page.locator(".source")).to_contain_text("risky: true")
    person.press("Run")
    person.press("Stop")
    person.wait()
    path.with_name("later.yaml").write_text("steps: [stop]\n")
    person.press("Close")
    expect(page.get_by_label("Or go on with")).to_contain_text("later.yaml")


def test_each_gesture_and_key_reaches_the_phone_and_a_pause_records_none(person, app):
    page, (x, y) = person.page, person.spot("title")  # noqa: F811
    person.press("Pause")
    person.expect_mode("Not recording")

    def stroke(*, hold, by):
        page.mouse.move(x, y)
        page.mouse.down()
        page.wait_for_timeout(hold)
        page.mouse.move(x, y + by)
        page.mouse.up()

    def holding(key, act):
        page.keyboard.down(key)
        act()
        page.keyboard.up(key)

    for kind, act in (
        (actions.DoubleTap, lambda: holding("Shift", lambda: page.mouse.click(x, y))),
        (actions.LongPress, lambda: stroke(hold=600, by=0)),
        (actions.Drag, lambda: stroke(hold=600, by=80)),
        (actions.Pinch, lambda: holding("Control", lambda: page.mouse.wheel(0, 50))),
        (actions.Swipe, lambda: page.mouse.wheel(0, 50)),
        (actions.PressKey, lambda: person.press("Back")),
        (actions.Rotate, lambda: person.press("Rotate")),
    ):
        app.performed.clear()
        act()
        assert eventually(lambda: app.performed) and type(app.performed[0]) is kind
        person.wait()
    person.expect_steps(1)

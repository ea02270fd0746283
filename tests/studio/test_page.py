"""The studio's page in a browser, on virtual phones."""

import pytest

from replay.device.timeouts import Timeouts
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.virtual.shop.data import PASSWORD
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)

pytest.importorskip("playwright.sync_api")
from playwright.sync_api import expect

from tests.studio.tester import Person

HOSTILE = '<img src=x onerror="alert(1)"><b id=injected>'


@pytest.fixture
def visit(page, serve):  # noqa: F811
    return lambda spec="phone", **options: Person(page, *serve(spec, **options))


def test_a_flow_with_an_assertion_is_recorded_and_replays_on_another_profile(visit, settings, connect):
    person = visit()
    person.begin("lamp")
    person.sees("Continue as guest")
    person.click("guest")
    person.expect_steps(2)
    person.sees("Desk Lamp")
    person.page.mouse.move(*person.spot("add:Desk Lamp"))
    expect(person.page.locator(".hovered")).to_have_text("{text: Add, row: Desk Lamp}fair")
    person.click("add:Desk Lamp")
    person.expect_steps(3)
    person.press("Inspect")
    person.click("cart-count")
    person.press("Has this text")
    person.expect_steps(4)

    scenario = load_scenario(settings.scenarios / "lamp.yaml")
    assert [step.key for step in scenario.steps] == ["launch", "tap", "tap", "assert_text"]
    assert person.phone.cart == {"Desk Lamp": 1}, "inspecting touches nothing"
    device, small = connect("small")
    assert Player(device, settings).play(scenario).status == "passed"
    assert (small.cart, small.strays) == ({"Desk Lamp": 1}, [])


def test_recording_goes_on_from_a_replayed_step_and_keeps_the_rest(visit, settings):
    path = settings.scenarios / "old.yaml"
    path.parent.mkdir()
    rest = "  # Keep me.\n  - tap: {id: open_cart}\n"
    path.write_text("app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: {id: guest}\n" + rest)
    person = visit()
    person.press("Open")
    person.expect_steps(3)
    person.on_step(2, "Replay to here")
    expect(person.page.get_by_role("status")).to_contain_text("Replayed to step 2")
    person.sees("Desk Lamp")
    person.click("add:Desk Lamp")
    person.expect_steps(4)
    assert load_scenario(path).steps[2].target.row == "Desk Lamp"
    recorded = path.read_text()
    assert recorded.endswith(rest)

    person.on_step(3, "Delete")
    person.expect_steps(3)
    person.press("Undo")
    person.expect_steps(4)
    assert path.read_text() == recorded


def test_the_keyboard_alone_records_and_a_password_never_reaches_the_page(visit, settings, monkeypatch):
    monkeypatch.setenv("PASSWORD", "")
    person = visit()
    keys = person.page.keyboard
    person.begin("sign-in")
    person.sees("Continue as guest")
    keys.press("Escape")
    keys.press("/")
    keys.type("{id: password}")
    person.page.get_by_role("button", name="Tap", exact=True).press("Enter")
    person.expect_steps(2)
    box = person.page.get_by_label("Text for the focused field")
    expect(box).to_be_focused()
    expect(box).to_have_attribute("type", "password")
    keys.type(PASSWORD)
    keys.press("Enter")
    expect(person.steps.last).to_contain_text("${env:PASSWORD}")
    expect(box).to_have_value("")
    assert person.phone.shop.fields["password"] == PASSWORD
    assert PASSWORD not in person.page.content() + (settings.scenarios / "sign-in.yaml").read_text()


def test_text_from_the_app_stays_text_and_a_conflict_is_marked(visit):
    person = visit("phone+invisible-text")
    person.phone.launch(banner=HOSTILE)
    person.sees(HOSTILE)
    person.page.get_by_role("option").filter(has_text=HOSTILE).click()
    expect(person.page.locator(".answer")).to_contain_text("<b id=injected>")
    assert person.page.locator("#injected, img:not(.thumbnail)").count() == 0
    expect(person.page.locator(".clashes")).to_contain_text('"Continue as guest" is in the tree, but is not drawn')
    expect(person.page.locator(".glass .mark.conflict")).to_have_count(1)


def test_the_page_says_when_the_device_goes_away_and_when_it_is_back(visit):
    person = visit(timeouts=Timeouts(recovery=0.5))
    person.sees("Shop")
    person.phone.wire.unplug()
    expect(person.page.get_by_role("alert")).to_contain_text("The device has gone away")
    person.phone.wire.plug()
    expect(person.page.get_by_role("alert")).to_be_hidden()


def test_the_person_is_asked_about_a_pad_that_may_take_a_pin(visit, settings):
    person = visit()
    person.begin("pad")
    person.phone.launch("shop://pad/bare")
    person.sees("Erase")
    person.tap("key-7")
    expect(person.page.get_by_role("alert").filter(has_text="such as a PIN")).to_be_visible()
    path = settings.scenarios / "pad.yaml"
    assert load_scenario(path).steps[1].text == "${env:PIN}"
    person.press("It is no secret")
    expect(person.page.get_by_text("such as a PIN")).to_have_count(0)
    assert load_scenario(path).steps[1].text == "7"

import re

import pytest

from replay.cli.main import main
from replay.report import page as report_page
from replay.report.page import write_report
from tests.browser import browser, page  # noqa: F401
from tests.report.events import conflict, play

HOSTILE = '</script><img src=x onerror="alert(1)"><b id=injected>{{script}}<!--'


@pytest.fixture
def visit(page, writer):  # noqa: F811
    def open_report():
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(write_report(writer.folder).as_uri())
        return page, requests

    return open_report


def test_a_conflict_from_overview_to_evidence(visit, writer, settings):
    play(writer, settings, "passed", name="a-pass")
    for device in ("phone", "tablet"):
        play(writer, settings, "passed", "failed", device=device)
    tab, requests = visit()
    assert tab.inner_text("h1") == "2 failed, 1 passed"
    assert tab.locator(".problem").count() == 1, "one cause is one entry"
    assert tab.locator(".matrix tbody th").all_inner_texts() == ["checkout", "a-pass"]

    tab.click(".problem h3 a")
    assert "a user could not see or reach it" in tab.inner_text(".verdict")
    assert re.search(r'THE TREE CLAIMS\s+button "Pay"\s+THE SCREEN SHOWS\s+a banner', tab.inner_text(".facts"))
    assert tab.locator(".shot figcaption").all_text_contents() == ["Recorded", "Actual · phone"]
    assert tab.locator(".shot .mark.target, .shot .mark.touch, .shot .mark.conflict").count() == 3
    assert "replay run scenarios/checkout.yaml --device phone" in tab.inner_text(".facts")
    for name, content in {"Tree changes": "Pay now", "Waiting": "covered (× 4)", "Logcat": "E/Shop"}.items():
        tab.get_by_role("tab", name=name).click()
        assert content in tab.get_by_role("tabpanel").inner_text()
    tab.locator(".shot button").last.hover(position={"x": 130, "y": 350})
    assert tab.inner_text(".readout") == 'button "Back"'
    assert [url for url in requests if not url.startswith("data:")] == [tab.url.partition("#")[0]]


def test_app_text_stays_text(visit, writer, settings):
    play(writer, settings, "drift", "failed", text=HOSTILE, name="<i id=injected>", device="<u id=injected>")
    tab, _ = visit()
    assert HOSTILE in tab.inner_text(".verdict")
    for button in tab.get_by_role("tab").all():
        button.click()
        assert "<b id=injected>" in tab.get_by_role("tabpanel").inner_text()
        assert tab.locator("#injected, img").count() == 0
    tab.keyboard.press("Escape")
    assert HOSTILE in tab.inner_text(".problem")
    assert tab.locator("#injected, img").count() == 0


def test_the_keyboard_reaches_everything_in_both_themes(visit, writer, settings):
    play(writer, settings, "passed", "failed")
    play(writer, settings, "drift", name="search")
    tab, _ = visit()
    for key, headline in [("n", "could not see"), ("k", "Passed"), ("j", "could not see"), ("n", "has changed")]:
        tab.keyboard.press(key)
        tab.locator(".verdict h2", has_text=headline).wait_for()
    tab.keyboard.press("/")
    tab.keyboard.type("check")
    assert tab.locator(".matrix tbody tr:visible th").all_inner_texts() == ["checkout"]

    background = "getComputedStyle(document.body).backgroundColor"
    light = tab.evaluate(background)
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(background) != light
    tab.get_by_role("button", name="Light / dark").press("Enter")
    assert tab.evaluate(background) == light


def test_flaky_killed_and_lost_tries_and_missing_screens(visit, writer, settings):
    play(writer, settings, "failed", superseded=True)
    play(writer, settings, "passed", earlier_failures=(conflict(),))
    play(writer, settings, "passed", name="killed", finish=False)
    play(writer, settings, name="lost", status="device trouble", failure=conflict())
    next(writer.folder.glob("screens/*.png")).write_bytes(b"damaged")
    tab, _ = visit()
    assert tab.inner_text("h1") == "1 device trouble, 1 interrupted, 1 passed (1 flaky)"
    tab.locator(".matrix").get_by_text("flaky").click()
    tab.get_by_text("earlier try").click()
    tab.get_by_text("This screen is missing").wait_for()
    tab.keyboard.press("Escape")
    tab.locator(".matrix").get_by_text("interrupted").click()
    assert "The process was killed" in tab.inner_text(".verdict")


def test_pictures_beyond_the_budget_load_from_the_folder(visit, writer, settings, monkeypatch):
    monkeypatch.setattr(report_page, "EMBEDDED_BYTES", 0)
    play(writer, settings, "failed")
    tab, _ = visit()
    address = tab.locator(".shot image").first.get_attribute("href")
    assert address.startswith("screens/")
    load = "async (src) => { const image = new Image(); image.src = src; await image.decode(); return image.width; }"
    assert tab.evaluate(load, address) == 400


def test_the_command_rebuilds_the_page_of_a_killed_run(writer, settings, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    play(writer, settings, "passed", finish=False)
    assert main(["report"]) == 0
    assert opened == [(writer.folder / "report.html").as_uri()]
    assert '"cut_short":true' in (writer.folder / "report.html").read_text(encoding="utf-8")
    assert main(["report", "nowhere"]) == 2
    assert "not a saved run" in capsys.readouterr().err

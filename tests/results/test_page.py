import re
from dataclasses import replace

import pytest

from replay.cli.main import main
from replay.repairs.proposal import Proposal, save_proposal
from replay.results import page as report_page
from replay.results.page import write_report
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)
from tests.results.events import conflict, play
from tests.results.samples import screen_of

HOSTILE = '</script><img src=x onerror="alert(1)"><b id=injected>{{script}}<!--'


@pytest.fixture
def visit(page, writer):  # noqa: F811
    def open_report(address=""):
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(write_report(writer.folder).as_uri() + address)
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
    assert "replay run scenarios/checkout.yaml --device phone" in tab.inner_text(".verdict")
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
    assert "earlier try" in tab.inner_text("[aria-current=page]"), "the try that failed is the one worth seeing"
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
    assert main(["report", "--no-open", "--reporter", "html=sent.html"]) == 0
    assert '"picture":"data:' in (settings.root / "sent.html").read_text(encoding="utf-8")
    tab.goto((writer.folder / "report.html").rename(settings.root / "moved.html").as_uri())
    tab.get_by_text("This picture is in the run's folder.").first.wait_for()


def test_the_command_rebuilds_the_page_of_a_killed_run(writer, settings, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    play(writer, settings, "passed", finish=False)
    assert main(["report"]) == 0
    assert opened == [(writer.folder / "report.html").as_uri()]
    assert '"cut_short":true' in (writer.folder / "report.html").read_text(encoding="utf-8")
    assert main(["report", "nowhere"]) == 2
    assert "not a saved run" in capsys.readouterr().err


def test_two_causes_at_one_step_are_two_entries(visit, writer, settings):
    for device, reason in {"a": "the app crashed 1 time", "b": "the app crashed 2 time", "c": "it hangs"}.items():
        play(writer, settings, "failed", device=device, failure=replace(conflict(), category="app", reason=reason))
    tab, _ = visit()
    assert [card.locator(".chip").count() for card in tab.locator(".problem").all()] == [2, 1]


def test_the_changes_are_those_of_the_review_and_its_links_open_them(visit, writer, settings):
    held = {"status": "failed", "failure": replace(conflict(), category="not approved")}
    play(writer, settings, "passed", "drift", {"drift": ("target",), **held})
    for line in (4, 5):
        fields = {"old": {"target": f"old {line}"}, "new": {"target": f"new {line}"}, "drift": ("target",)}
        proposal = Proposal(path="scenarios/checkout.yaml", line=line, key="tap", device="phone", **fields)
        save_proposal(writer.folder, proposal)
    tab, _ = visit("#all")
    assert tab.locator(".problem .badge").all_inner_texts() == ["not approved", "change 1", "change 2"]
    tab, _ = visit("#change-2")
    tab.get_by_text("+ tap: new 5").wait_for()
    assert "Step 3" in tab.inner_text(".verdict") and "--accept 2" in tab.inner_text(".facts")


def test_an_interrupted_run_says_where_it_stopped_what_never_ran_and_how_to_go_on(visit, writer, settings):
    play(writer, settings, "unchecked", "interrupted", status="interrupted", resume="replay run a --from 3")
    play(writer, settings, name="later", status="not run", rerun="replay run later")
    tab, _ = visit()
    assert tab.inner_text("h1") == "1 interrupted, 1 not run"
    tab.keyboard.press("n")
    assert re.search(r"(?s)interrupted in this step.*not verified.*Step 2.*--from 3", tab.inner_text(".verdict"))
    tab.keyboard.press("n")
    tab.locator(".verdict", has_text="before this scenario began").get_by_text("replay run later").wait_for()


def test_keys_scroll_a_failure_reach_its_command_and_leave_the_filter(visit, writer, settings, page):  # noqa: F811
    play(writer, settings, *["passed"] * 20, "failed")
    page.set_viewport_size({"width": 1000, "height": 500})
    tab, _ = visit()
    tab.keyboard.press("PageDown")
    tab.wait_for_function("() => document.querySelector('.step').scrollTop > 0")
    tab.keyboard.press("Tab")
    assert tab.locator(":focus").get_attribute("aria-label").startswith("Copy replay run")
    tab.keyboard.press("Enter")
    tab.wait_for_function("() => document.activeElement.textContent !== 'Copy'")
    tab.wait_for_function("() => document.activeElement.textContent === 'Copy'")
    for key in ("/", "Escape", "n"):
        tab.keyboard.press(key)
    tab.locator(".verdict").wait_for()


def test_a_mismatch_shows_its_three_pictures_at_once(visit, writer, settings):
    png = screen_of().pixels.encoded
    play(writer, settings, "failed", pictures=dict.fromkeys(["actual", "baseline", "difference"], png))
    tab, _ = visit()
    assert tab.locator(".shot figcaption").all_text_contents() == ["baseline", "actual", "difference"]
    assert all(box["y"] + box["height"] <= 900 for box in (one.bounding_box() for one in tab.locator(".shot").all()))


def test_a_dead_button_opens_on_its_touch_which_leaves_its_label_readable(visit, writer, settings):
    failure = replace(conflict(), category="unverified", candidates=(), reason="com.example.shop did nothing")
    play(
        writer, settings, {"status": "failed", "failure": failure}, logcat="1700000000.250 1 1 E Shop: oops", dead=True
    )
    tab, _ = visit()
    assert tab.inner_text(".verdict h2") == "Nothing happened after tap Pay"
    assert tab.inner_text(".reason") == "com.example.shop did nothing"
    on_label = "(mark) => mark.isPointInFill(new DOMPoint(200, 330))"
    assert tab.locator(".shot").last.locator(".mark.touch").evaluate(on_label) is False
    tab.get_by_role("tab", name="Logcat").click()
    assert re.match(r"\d\d:\d\d:20.250 ", tab.get_by_role("tabpanel").inner_text())


def test_namesakes_the_filter_the_theme_and_going_back(visit, writer, settings):
    for folder, device in (("admin", "phone"), ("shop", "tablet")):
        play(writer, settings, "failed", name="login", file=f"{folder}/login.yaml", device=device)
    tab, _ = visit()
    rows = tab.locator(".matrix tbody tr:visible th")
    assert rows.all_inner_texts() == ["login (admin/login.yaml)", "login (shop/login.yaml)"]
    for text, row in (("TABLET", "shop"), ("scenarios/admin", "admin")):
        tab.get_by_role("searchbox").fill(text)
        assert rows.all_inner_texts() == [f"login ({row}/login.yaml)"]
    tab.get_by_role("button", name="Light / dark").click()
    tab.reload()
    assert tab.get_attribute("html", "data-theme") == "dark"
    tab.click(".problem h3 a")
    tab.click(".shot button")
    tab.locator("dialog").wait_for()
    tab.go_back()
    tab.locator("dialog").wait_for(state="detached")


def test_a_green_run_shows_its_steps_and_a_red_one_opens_on_the_failure_that_counts(visit, writer, settings):
    play(writer, settings, "passed", {"status": "drift", "drift": ("target",), "unchecked": True}, name="green")
    first, last = conflict("Retried"), conflict()
    failure = replace(last, message=f"{last.message}\n  random data has the seed 7")
    crash = "1.0 1 1 E AndroidRuntime: FATAL EXCEPTION\n" + "2.0 1 1 I Busy: chatter\n" * 2000
    play(writer, settings, {"status": "failed", "failure": first}, "passed", "failed", failure=failure, logcat=crash)
    tab, _ = visit()
    assert tab.inner_text("h1") == "1 failed, 1 passed (1 with drift, 1 with unchecked steps)"
    assert "1 verified, 1 unchecked" in tab.inner_text(".story") and tab.locator(".story image").count() == 2
    tab.locator(".problem h3 a").first.click()
    assert re.search(r"(?s)Step 3.*the seed 7", tab.inner_text(".verdict"))
    tab.get_by_role("tab", name="Logcat").click()
    assert "FATAL EXCEPTION" in tab.get_by_role("tabpanel").inner_text()
    tab.locator(".steps a").first.click()
    tab.get_by_text("This failed, and the test went on").wait_for()

"""The review in a real browser, on a run that has been moved as a download from CI would be."""

import http.client
import shutil
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from replay.cli.main import main
from replay.repairs.proposal import load_proposals, save_proposal
from replay.results.folders import find_run
from replay.results.reader import read_run
from replay.review.server import ReviewServer
from tests.browser import (
    browser,  # noqa: F401
    page,  # noqa: F401
)
from tests.playback.scripted import label
from tests.repairs.test_renewals import (
    device,  # noqa: F401
    project,  # noqa: F401
    run,  # noqa: F401
    settings,  # noqa: F401
    write,  # noqa: F401
)

HOSTILE = "<img src=x onerror=alert(1)> Sit down"


@pytest.fixture
def serve(project):  # noqa: F811
    def serve(**release):
        project.play(renew=True, **release)
        downloaded = shutil.move(find_run(project.settings, None), project.settings.root / "downloaded")
        return ReviewServer(read_run(downloaded), project.settings)

    return serve


def decide(tab, line, key):
    tab.locator("nav a", has_text=line).click()
    tab.keyboard.press(key)
    tab.locator("nav a", has_text=line).filter(has_not_text="to decide").wait_for()


def test_each_key_decides_a_change_and_the_wrong_sum_stays_red(project, serve, page):  # noqa: F811
    release = {"heading": HOSTILE, "driver": "Your driver is Bo", "extra": [label("Enjoy the ride")]}
    with serve(total="Total $480.00", **release) as server:
        page.goto(server.address)
        page.get_by_text("4 of 4 to decide").wait_for()
        page.locator("nav a", has_text="$480").click()
        assert "a sum of money has changed" in page.inner_text(".remark.bad")
        page.locator(".shot .mark.new").wait_for(state="attached")
        marked = """(mark) => [...mark.ownerSVGElement.querySelectorAll("svg")]
            .filter((node) => mark.isPointInFill(new DOMPoint(500, node.y.baseVal.value + 60)))
            .map((node) => node.textContent).join()"""
        assert [page.locator(f".shot .mark.{side}").evaluate(marked) for side in ("old", "new")] == [
            "Total $48.00",
            "Total $480.00",
        ]
        for line, key in {"$480": "r", "Sit down": "a", "Bo": "m", "Enjoy": "l"}.items():
            decide(page, line, key)
        page.reload()
        page.get_by_text("Nothing is left to decide").wait_for()
        assert page.locator("img").count() == 0
    release["driver"] = "Your driver is Cy"
    assert "language: en" in project.path.read_text()
    assert project.play(**release).status == "passed"
    assert project.play(total="Total $480.00", **release).status == "failed"


def test_a_change_for_one_device_and_one_whose_step_has_been_edited_since(project, serve, page):  # noqa: F811
    with serve(heading="Sit down", driver="Ana will drive") as server:
        page.goto(server.address)
        decide(page, "Ana will drive", "d")
        assert "model: Scripted" in project.path.read_text()
        for path in project.settings.snapshots.rglob("*.yaml"):
            path.write_text(path.read_text().replace("Choose a seat", "Pick a seat"))
        written = project.outcomes
        page.get_by_role("button", name="This is right").click()
        page.get_by_role("status").get_by_text("Not applied").wait_for()
        assert project.outcomes == written


def test_keys_move_between_changes_and_keep_one_to_a_version_or_out_of_a_file(project, page, monkeypatch):  # noqa: F811
    monkeypatch.setattr("replay.playback.builds.app_version", lambda *_: "2.1")
    project.play(renew=True, heading="Sit down", driver="Ana will drive")
    folder, twin = find_run(project.settings, None), shutil.copy(project.path, project.path.with_name("twin.yaml"))
    for proposal in load_proposals(folder):
        save_proposal(folder, replace(proposal, path="scenarios/twin.yaml"))
    written = twin.read_text()
    with ReviewServer(read_run(folder), project.settings) as server:
        page.goto(server.address)
        for key, number in (("", 1), ("j", 2), ("k", 1)):
            page.keyboard.type(key)
            page.get_by_role("heading", name=f"{number}. The outcome").wait_for()
        page.get_by_label("scenarios/twin.yaml").uncheck()
        page.keyboard.press("n")
        page.get_by_text("1 of 2 to decide").wait_for()
    assert 'app_version: "2.1"' in project.path.read_text() and twin.read_text() == written


def test_only_its_own_page_with_the_token_may_decide(project, serve):  # noqa: F811
    with serve(heading="Sit down") as server:
        address, written = urlsplit(server.address), project.outcomes
        token = {"authorization": f"Bearer {address.query.removeprefix('token=')}"}

        def status(headers, body='{"number": 1, "choice": "right"}'):
            connection = http.client.HTTPConnection(address.netloc)
            connection.request("POST", "/api/choose", body, headers)
            with connection.getresponse() as response:
                connection.close()
                return response.status

        strangers = {}, token | {"host": "example.com"}, token | {"origin": "http://example.com"}
        assert list(map(status, strangers)) == [403] * 3
        mistakes = "[", '{"number": "all", "choice": "right"}', '{"number": 9, "choice": "right"}'
        assert [status(token, body) for body in mistakes] == [400] * 3
        assert project.outcomes == written
        assert status(token) == 200 and project.outcomes != written


def test_the_command_serves_until_it_is_interrupted(project, monkeypatch, capsys):  # noqa: F811
    def interrupt(address):
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", interrupt)
    assert main(["review", "--browser"]) == 0 and "http://127.0.0.1:" in capsys.readouterr().out
    assert main(["review", "--browser", "--accept", "all"]) == 2

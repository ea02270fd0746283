import json

import pytest

from replay.base.errors import BadFile
from replay.device.adb.link import Output
from replay.device.failures import NoAnswer
from replay.device.webview.devtools import ListedPage, parse_pages, sockets_of
from replay.device.webview.pages import WebPages, page_at
from replay.scenario.settings import load_settings
from replay.screen import Node, Rect

BOX = Rect(0, 100, 720, 900)
SOCKETS = """Num       RefCount Protocol Flags    Type St Inode Path
00000000: 00000002 00000000 00010000 0001 01 2451 @webview_devtools_remote_41
00000000: 00000003 00000000 00000000 0001 03 2452 @webview_devtools_remote_41
00000000: 00000002 00000000 00010000 0001 01 2453 @webview_devtools_remote_42
00000000: 00000002 00000000 00010000 0001 01 2454 @webview_devtools_remote_43
00000000: 00000002 00000000 00010000 0001 01 2455 @chrome_devtools_remote
"""


class Shell:
    """A link that can only read files."""

    def __init__(self, sockets=SOCKETS):
        self.asked = []
        self._files = {"net": sockets, "41": "com.app\0\0", "42": "com.app:web\0", "43": "com.app.other\0"}

    def run_once(self, words):
        self.asked.append(words)
        return Output(self._files[words[1].split("/")[2]].encode(), "", 0)

    def channel(self, _seconds):
        raise NoAnswer("closed")


def view(*children):
    return Node(BOX, "android.webkit.WebView", "com.app", children=list(children))


def test_only_the_sockets_of_the_apps_own_processes_are_used():
    assert sockets_of(Shell(), "com.app") == ["webview_devtools_remote_41", "webview_devtools_remote_42"]


def test_only_a_view_that_is_shown_in_a_window_is_listed():
    shown = {"attached": True, "visible": True, "screenX": 0, "screenY": 100, "width": 720, "height": 800}
    views = [shown, shown | {"attached": False}, shown | {"visible": False}, {"attached": True, "visible": True}]
    targets = [{"id": f"A{at}", "description": json.dumps(one)} for at, one in enumerate(views)]
    assert parse_pages("s", [*targets, {"id": "W", "description": ""}, None]) == [ListedPage("s", "A0", BOX)]


def test_a_page_is_known_by_its_place_and_twins_by_nothing():
    own, twin, taller = (
        ListedPage("s", "a", BOX),
        ListedPage("s", "b", BOX),
        ListedPage("s", "c", BOX._replace(bottom=3000)),
    )
    assert page_at(BOX, [taller, own]) == own
    assert page_at(BOX, [taller]) == taller
    assert page_at(BOX, [own, twin]) is None
    assert page_at(BOX._replace(top=0), [own]) is None


def test_a_screen_with_no_gap_costs_no_call_and_an_app_without_devtools_is_not_asked_each_time():
    link = Shell(sockets="")
    pages = WebPages(link)
    pages.fill([Node(BOX, "android.widget.TextView", text="Native"), view(view(Node(BOX, text="Published")))])
    assert link.asked == []
    for _ in range(3):
        pages.fill([view(view())])
    assert len(link.asked) == 1


def test_a_webview_stays_a_gap_if_devtools_does_not_answer():
    WebPages(Shell()).fill([gap := view()])
    assert (gap.web, gap.children) == (None, [])


def test_a_mask_cannot_depend_on_devtools(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.android-replay.privacy]\nmask = [{within = {css = ".card"}}]\n')
    with pytest.raises(BadFile, match="cannot use `css`"):
        load_settings(tmp_path)

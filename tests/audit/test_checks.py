from typing import get_args

from replay.audit.checks import CHECKS, examine
from replay.audit.findings import KINDS
from replay.audit.view import View
from replay.scenario.steps import AuditCheck
from tests.audit.pages import found
from tests.evidence.drawing import node, screen, text


def test_each_kind_has_a_check_and_all_that_need_no_recording_can_be_asserted():
    assert list(CHECKS) == list(KINDS)
    assert set(KINDS) - set(get_args(AuditCheck)) == {"cut-off", "overlap", "out-of-view"}


def inbox(*names):
    def row(top, name):
        star = node("ImageButton", (600, top + 10, 700, top + 110), clickable=True)
        return node("LinearLayout", (0, top, 720, top + 120), text(name, (20, top + 30, 500, top + 90)), star)

    rows = (row(120 * (at + 2), name) for at, name in enumerate(names))
    return screen(text("Inbox", (20, 30, 700, 90)), node("ListView", (0, 120, 720, 1280), *rows, scrollable=True))


def test_the_rows_of_a_list_are_one_cause_whatever_data_they_hold():
    names = [list(found("no-label", inbox(*rows))) for rows in (("Tea", "Milk", "Jam"), ("Rent", "Bills"))]
    assert names == [['button 1 in a row of list after "Inbox"']] * 2


def test_words_are_scrubbed_before_they_are_shortened():
    secret = "k3y-" + "abcdefgh" * 8
    [sighting] = examine(View(screen(text(f"Hi %s, your key is {secret}", (20, 30, 700, 90)))))
    assert sighting.finding(lambda words: words.replace(secret, "••••")).element == '"Hi %s, your key is ••••"'


def test_the_dots_of_a_pager_are_one_cause():
    dots = (node("ImageView", (left, 600, left + 30, 630), clickable=True) for left in range(100, 400, 40))
    shown = screen(text("Welcome", (20, 30, 700, 90)), node("LinearLayout", (0, 600, 720, 630), *dots))
    assert list(found("small-target", shown)) == list(found("no-label", shown)) == ['each image after "Welcome"']

"""What counts as another page: on one device, and between a recording and its replay."""

import pytest

from replay.evidence.effects.comparison import is_navigation
from replay.evidence.effects.conditions import Conditions
from replay.evidence.effects.effect import Transition
from replay.evidence.effects.resemblance import Resemblance
from replay.evidence.matching.screen_pair import ScreenPair
from tests.evidence.drawing import screen, text


def page(name, *lines):
    boxes = [(40, 100 + at * 90, 680, 170 + at * 90) for at in range(len(lines))]
    return screen(*(text(line, boxes[at], id=f"{name}_{'abcde'[at]}") for at, line in enumerate(lines)))


HOME = page("home", "Welcome", "Offers", "Your orders", "Find a shop", "Account")
SHOP = page("shop", "Harbour Books", "Quay Street", "Closed today", "Novels and maps", "Free parking")
OTHER_SHOP = page("shop", "Green Grocer", "Market Square", "Open late", "Fruit or bread", "Dogs allowed")
HELP = page("help", "Questions", "Write to us", "Returns", "Delivery times", "Gift cards")


def test_a_device_has_left_a_page_once_much_of_what_it_named_is_gone():
    assert is_navigation(HOME, SHOP) and is_navigation(SHOP, OTHER_SHOP)
    assert not is_navigation(SHOP, page("shop", "Harbour Books", "Quay Street", "Open late", "Novels and maps"))


@pytest.mark.parametrize(("live", "is_other"), [(OTHER_SHOP, False), (HELP, True)])
def test_other_words_alone_do_not_make_a_replays_page_another(live, is_other):
    assert ScreenPair(SHOP, live).has_other_words
    assert Resemblance(Conditions(Transition(HOME, SHOP), Transition(HOME, live))).is_other_page() == is_other

import pytest

from replay.screen import Rect, Window
from tests.audit.pages import found, page
from tests.evidence.drawing import button, node, text

WORDS = "Save the delivery address"


def label(words=WORDS, box=(40, 300, 680, 350), drawn=None, **look):
    return page(text(words, box, id="save"), looks={words: {"words": drawn or words, **look}})


@pytest.mark.parametrize(
    ("live", "how"),
    [
        (label(box=(40, 300, 280, 350), drawn="Save the deliv…"), "it ends in an ellipsis"),
        (label("Lieferadresse speichern", (40, 300, 320, 350), drawn="Lieferadresse sp…"), "it ends in an ellipsis"),
        (label(down=22), "the edge of its box runs through its letters"),
        (label(box=(40, 300, 240, 350), drawn="Save the"), "its end is missing"),
        (label(dp=20), None),
        (label("Save"), None),
        (label("Save as…"), None),
        (label(box=(40, 311, 680, 341)), None),
    ],
)
def test_a_text_is_cut_off_only_where_the_recording_shows_it_whole(live, how):
    assert found("cut-off", live, label()) == ({"text save": f"{how}; the recording shows it whole"} if how else {})
    assert found("cut-off", live, live) == found("cut-off", live) == {}


def test_a_line_at_the_edge_of_a_list_is_not_cut_off():
    row = text(WORDS, (40, 300, 680, 350), id="save")
    scrolled = page(node("ListView", (0, 0, 720, 350), row, scrollable=True), looks={WORDS: {"down": 22}})
    assert found("cut-off", scrolled, label()) == {}


@pytest.mark.parametrize(
    ("name", "price", "look", "is_found"),
    [
        ((40, 300, 400, 350), (300, 300, 500, 350), {}, True),
        ((40, 300, 680, 350), (250, 300, 390, 350), {}, True),
        ((40, 300, 400, 340), (40, 314, 400, 354), {}, True),
        ((40, 300, 680, 350), (500, 300, 680, 350), {}, False),
        ((40, 290, 400, 350), (40, 335, 400, 395), {}, False),
        ((40, 300, 680, 350), (250, 300, 390, 350), {"words": ""}, False),
    ],
)
def test_texts_overlap_where_their_ink_does(name, price, look, is_found):
    shown = page(text(WORDS, name, id="name"), text("120 euros", price), looks={"120 euros": look})
    apart = page(text(WORDS, (40, 100, 400, 150), id="name"), text("120 euros", (500, 100, 680, 150)))
    assert found("overlap", shown, apart) == ({"text name": 'it runs into "120 euros"'} if is_found else {})
    assert found("overlap", shown, shown) == found("overlap", shown) == {}


def test_a_control_is_out_of_view_under_a_bar_or_past_an_edge_that_does_not_scroll():
    def pay(box, holder="FrameLayout", **facts):
        return page(
            node(holder, (0, 0, 720, 800), button("Pay now", box, id="pay"), scrollable="Scroll" in holder), **facts
        )

    def lost(live, recorded=None):
        return found("out-of-view", live, recorded or pay((400, 500, 640, 600))).get("button pay", "").partition(";")[0]

    bar = [Window("NavigationBar", "com.android.systemui", Rect(0, 704, 720, 800), "navigation bar")]
    under = pay((400, 660, 640, 760), windows=bar)
    assert lost(under) == "the navigation bar lies over it"
    assert lost(pay((620, 500, 720, 600))) == "it runs off the right of the screen"
    assert lost(pay((620, 500, 720, 600), "ScrollView")) == "it runs off the right of the screen"
    assert lost(under, under) == lost(pay((400, 620, 640, 720), windows=bar)) == ""
    assert (
        lost(pay((400, 770, 640, 800), "ScrollView")) == lost(pay((620, 500, 720, 600), "HorizontalScrollView")) == ""
    )
    assert lost(pay((480, 500, 720, 600))) == ""
    assert lost(pay((600, 500, 720, 600), looks={"Pay now": {"words": "Pay"}})) == "", "it is narrower, and whole"

from PIL import ImageFont

from replay import Target
from replay.evidence.absence import is_bare, sightings, unready
from replay.evidence.visible import visible
from tests.evidence.drawing import button, node, repainted, screen, text

CLOSE = button("Close", (40, 1100, 680, 1200))


def test_a_spinner_in_the_middle_keeps_a_page_unready_and_a_bar_does_not():
    assert unready(screen(node("ProgressBar", (320, 600, 400, 680)), CLOSE)) == "the page shows a spinner"
    assert unready(screen(node("ProgressBar", (40, 600, 680, 620)), CLOSE)) is None


def test_words_are_read_where_the_tree_has_a_gap():
    page = screen(node("WebView", (0, 160, 720, 1000)), CLOSE, drawn=True)
    page = repainted(page, lambda pen: pen.text((40, 400), "Wrong password", "red", ImageFont.load_default(36)))
    assert sightings(Target(text="Wrong password"), page)
    assert not sightings(Target(text="Server error"), page)


def test_a_sliver_of_a_control_is_not_visible():
    for height, shows in ((6, False), (40, True)):
        assert bool(visible(Target(text="Book"), screen(text("Book", (40, 300, 680, 300 + height))))) == shows


def test_a_page_with_a_few_words_and_nothing_to_touch_may_be_a_splash_screen():
    lines = [
        text(words, (40, 300 + 90 * at, 680, 380 + 90 * at)) for at, words in enumerate(["Tea", "Shop", "By", "Us"])
    ]
    assert is_bare(screen(*lines[:3]))
    assert not is_bare(screen(*lines))

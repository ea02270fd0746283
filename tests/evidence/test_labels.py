"""Whether the text that is drawn is the text that the tree claims, in any script and toolkit."""

import pytest
from PIL import ImageFont

from replay import Conflict, Target, describe, locate
from replay.evidence.compare import compare
from replay.evidence.vision.ocr import as_read, can_read
from replay.screen import Rect
from tests.evidence.drawing import button, node, repainted, screen, text

BUTTON, TITLE = Rect(80, 700, 640, 796), Rect(40, 80, 680, 160)
TOOLKITS = ["views", "compose", "flutter"]
# A face, a title, a button, its opposite, and what a list of suggestions draws over it.
SCRIPTS = {
    "russian": ("NotoSans-Regular.ttf", "Новости", "Подписаться", "Отписаться", "улица Лесная, Омск"),
    "korean": ("NotoSansCJK-Regular.ttc", "소식 보기", "알림 켜기", "구독 취소", "부산 해운대구 우동"),
    "arabic": ("NotoSansArabic-Regular.ttf", "عنوان التوصيل", "متابعة", "إلغاء", "شارع التحلية في جدة"),
    "thai": ("NotoSansThai-Regular.ttf", "ที่อยู่จัดส่ง", "ดำเนินการต่อ", "ยกเลิก", "ถนนนิมมาน เชียงใหม่"),
    "hindi": ("NotoSansDevanagari-Regular.ttf", "डिलीवरी का पता", "जारी रखें", "रद्द करें", "नेहरू नगर भोपाल"),
}


def page(toolkit, claimed, drawn=None, *, face=None, title="Newsletter", size=32, fill="#2f4fd0", cover=None):
    try:
        font = ImageFont.truetype(face, size) if face else ImageFont.load_default(size)
    except OSError:
        pytest.skip(f"the font {face} is not installed")

    def draw(pen):
        pen.text((44, TITLE.centre[1]), title, "black", font, anchor="lm")
        pen.rounded_rectangle(BUTTON.grow(-1), 14, fill)
        pen.text(BUTTON.centre, drawn or claimed, "white", font, anchor="mm")
        if cover:
            pen.rectangle((40, 600, 680, 900), "#fbfbfe", "#cccccc")
            pen.text((100, BUTTON.centre[1]), cover, "black", font, anchor="lm")

    (x, y), half = BUTTON.centre, min(270, int(font.getlength(claimed)) // 2 + 2)
    nodes = {
        "views": [text(title, TITLE), button(claimed, BUTTON)],
        "compose": [
            text(title, TITLE),
            node("View", BUTTON, text(claimed, (x - half, y - size, x + half, y + size)), clickable=True),
        ],
        "flutter": [node("View", TITLE, desc=title), node("Button", BUTTON, desc=claimed, clickable=True)],
    }
    if toolkit == "react":  # Its button repeats the words of its label.
        toolkit, nodes["compose"][1].desc = "compose", claimed
    return screen(*nodes[toolkit]).with_pixels(repainted(screen(drawn=True), draw).pixels)


@pytest.mark.parametrize(
    ("claimed", "read", "verdict"),
    [
        ("Größe 10", "GROSSE l0", "same"),
        ("Checkout", "Checkovt", "unknown"),
        ("Title", "Fritle", "unknown"),
        ("Checkout", "Check in later", "different"),
        ("Add", "Adopt", "different"),
        ("+", "×", "different"),
        ("Delivery within three days", "Deli…", "same"),
        ("Delivery within three days", "Deliv..days", "same"),
        ("Delivery within three days", "…within three…", "same"),
        ("Delivery within three days", "D…", "different"),
        ("Sending…", "Sending failed", "different"),
    ],
)
def test_a_reading_may_slip_or_be_cut_short(claimed, read, verdict):
    assert compare(claimed, read, drawn=True).verdict == verdict


def test_a_text_is_readable_if_most_of_its_letters_are_known():
    assert can_read("Größe wählen")
    assert not can_read("ชำระเงินด้วย QR")
    assert as_read("Tiếp tục") == "Tip tc"


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize(
    "labels",
    ["Lock/Unlock", "Follow/Following", "Allow/Don't allow", "Aktivieren/Deaktivieren", "Pay 25/Pay 250", "Yes/No"],
)
def test_a_stale_label_is_a_conflict_however_near_it_is(toolkit, labels):
    one, other = labels.split("/")
    for claimed, drawn in (one, other), (other, one):
        assert locate(Target(label=claimed), page(toolkit, claimed))
        with pytest.raises(Conflict, match="other text"):
            locate(Target(label=claimed), page(toolkit, claimed, drawn))


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize("drawn", ["Tenancy agree...", "Tenancy...copy.pdf", "...signed copy.pdf"])
def test_a_text_that_an_ellipsis_cuts_anywhere_is_that_text(toolkit, drawn):
    name = "Tenancy agreement second floor signed copy.pdf"
    assert locate(Target(label=name), page(toolkit, name, drawn))
    with pytest.raises(Conflict, match="other text"):
        locate(Target(label=name), page(toolkit, name, "Holiday...day.jpg"))


@pytest.mark.parametrize("claimed", ["Settings, 1 of 4 in list", "Tab, Settings", "Settings for Anna"])
def test_a_node_may_say_more_than_it_draws(claimed):
    assert locate(Target(text=claimed), page("views", claimed, "Settings"))


@pytest.mark.parametrize("toolkit", TOOLKITS)
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_label_that_cannot_be_read_is_found_in_another_look_and_refused_under_a_cover(toolkit, script):
    face, title, label, _, cover = SCRIPTS[script]
    recorded = describe(page(toolkit, label, face=face, title=title), *BUTTON.centre)
    for target in recorded, Target(label=label):
        assert locate(target, page(toolkit, label, face=face, title=title, size=40, fill="#903010"))
        with pytest.raises(Conflict):
            locate(target, page(toolkit, label, face=face, title=title, cover=cover))


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("toolkit", [*TOOLKITS, "react"])
def test_the_recorded_picture_tells_a_stale_label_that_cannot_be_read(toolkit, script):
    face, title, label, opposite, _ = SCRIPTS[script]
    target = describe(page(toolkit, label, face=face, title=title), *BUTTON.centre)
    with pytest.raises(Conflict, match="other text"):
        locate(target, page(toolkit, label, opposite, face=face, title=title))


def test_another_face_on_the_whole_page_is_no_other_label():
    face, title, label, *_ = SCRIPTS["russian"]
    target = describe(page("views", label, face=face, title=title), *BUTTON.centre)
    assert locate(target, page("views", label, face="NotoSerif-Italic.ttf", title=title))


def test_legible_words_in_the_place_of_a_label_that_cannot_be_read_are_a_conflict():
    with pytest.raises(Conflict, match="Newsletter"):
        locate(Target(text="Продолжить"), page("views", "Продолжить", "Newsletter"))


def test_lines_that_the_side_of_the_screen_cuts_are_no_other_words():
    def cut(*lines):
        def draw(pen):
            pen.rectangle((560, 600, 720, 740), "#2f4fd0")
            for at, line in enumerate(lines):
                pen.text((590, 640 + 60 * at), line, "white", ImageFont.load_default(36), anchor="lm")

        shown = screen(text("Payments", TITLE), button("Registered settlements", (560, 600, 720, 740)))
        return shown.with_pixels(repainted(screen(text("Payments", TITLE), drawn=True), draw).pixels)

    assert locate(Target(text="Registered settlements"), cut("Registered", "settlements"))
    with pytest.raises(Conflict):
        locate(Target(text="Registered settlements"), cut("Withdraw", "everything"))


def test_the_name_of_an_icon_button_is_not_compared_as_letters():
    def with_icon(bars):
        titled, box = page("views", label, face=face, title=title), Rect(300, 300, 400, 400)

        def draw(pen):
            for at in range(bars):
                pen.rectangle((325 + 20 * at, 325, 335 + 20 * at, 375), "black")

        return screen(text(title, TITLE), button("Меню", box)).with_pixels(repainted(titled, draw).pixels)

    face, title, label, *_ = SCRIPTS["russian"]
    assert locate(describe(with_icon(3), 350, 350), with_icon(2)).node.text == "Меню"


@pytest.mark.parametrize("script", ["latin", "korean"])
def test_a_touch_is_on_the_label_that_is_read_there_and_not_on_a_smaller_link_of_the_page_behind(script):
    face, title, label, *_ = SCRIPTS.get(script, (None, "News", "Reports"))
    drawer = page("views", label, face=face, title=title)
    # Its box holds the lower ends of the drawer's letters.
    behind = button("Ferry times", (290, 752, 440, 790))
    both = screen(text(title, TITLE), button(label, BUTTON), behind).with_pixels(drawer.pixels)
    assert describe(both, 360, 760).text == label

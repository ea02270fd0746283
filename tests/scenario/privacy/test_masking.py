import pytest

from replay.base.errors import BadFile
from replay.evidence.selectors.target import Target
from replay.scenario.privacy.masking import (
    LEFT_OUT_COLOUR,
    MASK_COLOUR,
    hidden_texts,
    kept_pixels,
    mask_screen,
    scrub_text,
)
from replay.scenario.privacy.secrets import MASK, Secrets
from replay.scenario.settings import Privacy
from replay.screen import Rect, Screen
from replay.screen.hierarchy import write_hierarchy
from replay.screen.pixels import Pixels
from tests.results.samples import button, element, screen_of

BOX = (10, 100, 390, 150)
KEYS = Rect(0, 500, 400, 800)
SYSTEM = {"package": "com.android.systemui"}


def masked(screen, secrets=(), **privacy):
    return mask_screen(screen, Privacy(**privacy), Secrets(secrets))


def tree(screen):
    return write_hierarchy(screen.roots, 0).decode()


def colours(screen, box):
    return {colour for _, colour in screen.pixels.image.crop(box).getcolors(10**6)}


def test_a_secret_field_loses_its_content_and_keeps_its_names():
    field = element("EditText", BOX, id="pw", hint="Password", desc="Your password", text="hunter2")
    live = screen_of(field, button("Sign in", 200))
    stored = masked(live)
    node = stored.nodes[1]
    assert (node.text, node.id, node.hint, node.desc) == (MASK, "pw", "Password", "Your password")
    assert colours(stored, BOX) == {MASK_COLOUR}
    assert colours(stored, (40, 200, 360, 260)) == colours(live, (40, 200, 360, 260))
    assert stored.pixels.encoded is None
    assert live.nodes[1].text == "hunter2" and len(colours(live, BOX)) > 1


def test_an_empty_secret_field_is_masked_only_while_it_has_focus():
    empty = {"hint": "Password", "text": "Password", "password": "true"}
    assert MASK_COLOUR not in colours(masked(screen_of(element("EditText", BOX, **empty))), BOX)
    assert colours(masked(screen_of(element("EditText", BOX, focused="true", **empty))), BOX) == {MASK_COLOUR}


@pytest.mark.parametrize(("hint", "hidden"), [("Password", True), ("Search", False)])
def test_the_keyboard_is_masked_while_a_secret_field_has_focus(hint, hidden):
    suggestion = element("TextView", (0, 500, 400, 560), text="hunte")
    keyboard = element("FrameLayout", KEYS, suggestion, package="com.google.android.inputmethod.latin")
    stored = masked(screen_of(element("EditText", BOX, hint=hint, focused="true"), others=keyboard, keyboard=KEYS))
    assert (colours(stored, KEYS) == {MASK_COLOUR}) is hidden
    assert ("hunte" not in tree(stored)) is hidden


def test_any_node_or_toast_that_shows_a_secret_is_masked():
    live = screen_of(element("TextView", BOX, text="Paid with 4111 1111 1111 1111"), toast="4111111111111111 saved")
    stored = masked(live, ["4111111111111111"])
    assert "4111" not in tree(stored) + stored.toast
    assert colours(stored, BOX) == colours(stored, (0, 650, 400, 750)) == {MASK_COLOUR}


def test_the_status_bar_and_notifications_are_left_out_unless_kept():
    bar = element("FrameLayout", (0, 0, 400, 30), element("TextView", (0, 0, 90, 30), text="12:41"), **SYSTEM)
    row = element("FrameLayout", BOX, element("TextView", BOX, text="Call the clinic"))
    stack = element("ScrollView", (0, 0, 400, 800), row, id="com.android.systemui:id/notification_stack_scroller")
    live = screen_of(others=bar + element("FrameLayout", (0, 0, 400, 800), stack, **SYSTEM))
    stored = masked(live)
    assert "12:41" not in tree(stored) and "clinic" not in tree(stored)
    assert len(colours(stored, (0, 0, 400, 30))) == len(colours(stored, BOX)) == 1
    assert hidden_texts(live, Privacy()) == ["Call the clinic"]
    assert tree(masked(live, status_bar=True)) == tree(live)


def test_masks_by_selector_and_by_pattern():
    card = element("LinearLayout", BOX, element("TextView", BOX, text="Ada Lovelace"), id="account")
    live = screen_of(element("View", (0, 90, 400, 160), card, desc="Ada Lovelace, member"), button("Order 99812", 200))
    stored = masked(live, mask=(Target(id="account"),), mask_text=(r"\d{5}",))
    assert "Ada" not in tree(stored) and "99812" not in tree(stored)
    assert colours(stored, BOX) == colours(stored, (40, 200, 360, 260)) == {MASK_COLOUR}


def test_a_bad_pattern_is_named():
    with pytest.raises(BadFile, match="not a regular expression"):
        scrub_text("text", Privacy(mask_text=("(",)), Secrets())


def test_pixels_are_not_drawn_until_someone_looks():
    def draw():
        raise AssertionError("drawn")

    assert masked(screen_of(button("Go", 200)).with_pixels(Pixels((400, 800), draw))).pixels.size == (400, 800)


def test_keep_crops_or_none():
    live = screen_of(button("Keep", 100), button("Drop", 400))
    cropped = kept_pixels(live, Privacy(keep="crops"), (40, 100, 360, 160))
    assert colours(cropped, (40, 100, 360, 160)) == colours(live, (40, 100, 360, 160))
    assert colours(cropped, (0, 200, 400, 800)) == {LEFT_OUT_COLOUR}
    assert kept_pixels(live, Privacy(keep="crops"), None).pixels is None
    assert masked(live, keep="none").pixels is None


def test_masking_twice_changes_nothing_more():
    once = masked(screen_of(element("EditText", BOX, password="true", text="•••x")))
    assert tree(masked(once)) == tree(once)


def test_real_status_bars_are_left_out(shared):
    trees = [
        path for path in sorted((shared / "screens" / "captures").glob("*.xml")) if b"id/clock" in path.read_bytes()
    ]
    screens = [Screen.load(path) for path in trees]
    with_bar = [screen for screen in screens if "com.android.systemui:id/clock" in tree(screen)]
    assert len(with_bar) > 20
    assert not any("com.android.systemui:id/clock" in tree(masked(screen)) for screen in with_bar)

"""The clipboard is the owner's, and Android shows each new clip on the screen."""

import pytest

from replay.virtual.android.core import Clip
from tests.rig import eventually

PASSWORD = Clip("the owner's", sensitive=True)


@pytest.fixture
def owned(on):
    play, phone = on()
    phone.shop.system.clip = PASSWORD
    return play, phone


def test_it_is_set_and_read_and_put_back_whole_with_no_preview(owned):
    play, phone = owned
    result, _ = play("""
        - set_clipboard: héllo $(id)
        - read_clipboard: copied
        - set_clipboard: another
        - assert_true: {variables: {copied: héllo $(id)}}
    """)
    assert result.failure is None and phone.shop.system.clip == PASSWORD
    assert "owner" not in phone.capture()[0]


@pytest.mark.parametrize(
    "copy",
    ["- set_clipboard: shop://product/teapot", "- long_press: {id: picture}\n  expect: {appears: Link copied}"],
    ids=["the test", "the app"],
)
def test_no_assertion_passes_on_the_preview(on, copy):
    play, phone = on()
    looks = "- assert_visible: shop://product/teapot\n  timeout: 0"
    result, _ = play(f"- open_link: shop://product/teapot\n{copy}\n{looks}")
    assert (result.status, result.steps[-1].number, phone.clipboard is not None) == ("failed", "3", True)


def test_the_preview_is_waited_out_where_closing_it_would_close_the_shade_too(on, monkeypatch):
    monkeypatch.setattr("replay.virtual.android.prompts.PREVIEW_SECONDS", 0.5)
    play, _ = on()
    steps = "- notifications: open\n- set_clipboard: Tea\n- assert_visible: No notifications\n- assert_visible: Tea"
    result, _ = play(steps, timeout=1)
    assert (result.status, result.steps[-1].number) == ("failed", "4")


def test_the_phone_puts_it_back_by_itself_when_the_run_is_killed(owned):
    play, phone = owned
    play.device.controls.set_clipboard("a token")
    play.device.link.close()
    assert eventually(lambda: phone.shop.system.clip == PASSWORD)


def test_the_owners_clip_is_never_pasted_after_a_lost_connection(owned):
    play, phone = owned

    def pull_the_cable():
        if phone.clipboard == "Tea":
            phone.wire.unplug(0.05)
            assert eventually(lambda: phone.shop.system.clip == PASSWORD)

    for step in ("press: enter", "read_clipboard: copied"):
        result, _ = play(f"- set_clipboard: Tea\n- {step}", pull_the_cable)
        assert (result.status, phone.actions) == ("device trouble", []) and "clipboard" in result.failure.reason
    assert play("- set_clipboard: Tea\n- read_clipboard: copied")[0].failure is None

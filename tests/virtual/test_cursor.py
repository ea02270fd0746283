import pytest

from replay import virtual
from replay.virtual.android.system import System


@pytest.mark.parametrize(("options", "looks"), [({}, [0, 0, 0, 0]), ({"blink": True}, [0, 1, 0, 1])])
def test_the_cursor_blinks_only_if_asked_to_and_the_tree_does_not_show_it(monkeypatch, options, looks):
    with virtual.start("small", **options) as phone:
        phone.launch()
        phone.finger.tap_on("login-email")
        phone.wait_idle()
        trees, pictures = set(), []
        monkeypatch.setattr("replay.virtual.android.bars.time.strftime", lambda *_: "12:00")
        for half_seconds in range(4):
            monkeypatch.setattr(System, "uptime", lambda _, now=100_000.25 + half_seconds / 2: now)
            tree, picture = phone.capture()
            trees.add(tree)
            pictures.append(picture.tobytes())
    assert (len(trees), [pictures.index(picture) for picture in pictures]) == (1, looks)

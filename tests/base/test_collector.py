import weakref

from PIL import Image

from replay.base.collector import collector_paused
from replay.screen.pixels import Pixels


def test_a_picture_in_a_cycle_is_freed_after_many_others_have_been_drawn():
    small = Image.new("RGB", (1, 1))
    with collector_paused():
        old = Pixels.of(small)
        old.owner, remains = old, weakref.ref(old)
        del old
        assert remains() is not None
        assert all(Pixels((1080, 2400), lambda: small).image for _ in range(21))
        assert remains() is None

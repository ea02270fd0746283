"""As live_subject.py, but each page is read by the product's own DevTools script, into a bare WebView.

    LIVE_SUBJECT=benchmarks/live_webview.py python ../shared/live/score.py todo dashboard weui admin ionic

Flutter's flows are left out: they draw on a canvas. The benchmark's own connection to Chromium is borrowed.
"""

import time
from contextlib import suppress

from playwright.sync_api import Error

from benchmarks import live_subject
from benchmarks.live_subject import APP, Recording, replay
from replay.device.webview.pages import page_script, parse_frame
from replay.device.webview.tree import fill
from replay.screen import Node, Rect, Screen
from replay.screen.pixels import Pixels

__all__ = ["Recording", "replay"]
_TRIES = 50


class DevToolsDevice(live_subject.BrowserDevice):
    def read(self, *, pixels):
        size = self.traits.size
        root = Node(Rect(0, 0, *size), "android.widget.FrameLayout", APP)
        root.children = [view := Node(root.bounds, "android.webkit.WebView", APP, parent=root)]
        fill(view, view.bounds, "page", {(): self._top_frame()}, frozenset())
        screenshot = Pixels.decode(self._browser.screenshot()) if pixels else None
        return Screen([root], size, 0, screenshot, self.traits.density, package=APP)

    def _top_frame(self):
        """A reading fails while one page gives way to the next."""
        for _ in range(_TRIES):
            with suppress(Error):
                if frame := parse_frame(self._browser._devtools.send(*page_script(None, frozenset())), None):
                    return frame
            time.sleep(0.1)
        raise LookupError("the page cannot be read")


live_subject.BrowserDevice = DevToolsDevice

"""Recording the ferry's flow by finger, and replaying a scenario, on phones with Chromium behind them."""

from dataclasses import replace

from replay.playback.player import Player
from replay.record.live.recording import LiveRecording
from replay.scenario.load import load_scenario
from tests.device.webview.rig import PACKAGE

PASSWORD = "tide7table"
BOOKED = ["Ada", PASSWORD, True, "Gull Rock"]


def place_of(phone, selector):
    """Where the element's centre is on the screen, by Chromium's layout and not by the product's reading."""
    page, rect = phone.web.pages[0], f"document.querySelector({selector!r}).getBoundingClientRect()"
    x, y = page.evaluate(f"(r => [r.x + r.width / 2, r.y + r.height / 2])({rect})")
    box, scale = phone.web.boxes[page], phone.web.system.config.scale
    return round(box.left + x * scale), round(box.top + y * scale)


def record_booking(device, phone, settings, path):
    with LiveRecording.start(device, settings, path, PACKAGE) as live:
        for selector, text in (
            ("#name", "Ada"),
            ("#password", PASSWORD),
            ("[name=bicycle]", ""),
            ("#next", ""),
            ("[data-to^=Gull]", ""),
        ):
            live.wait_until_ready()
            phone.finger.tap(*place_of(phone, selector))
            if text:
                live.wait_until_ready()
                phone.finger.type(text)
        live.wait_until_ready()


def play(device, settings, path, **changes):
    return Player(device, replace(settings, **changes)).play(load_scenario(path))

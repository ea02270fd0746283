"""The screen that an action led to, for recorders that send the action themselves."""

import time

from replay.device.actions import Action
from replay.device.protocol import Device
from replay.record.live.timeline import RESTLESS_SECONDS, TimedScreen, Timeline, has_answered
from replay.scenario.settings import Settings
from replay.screen import Screen

_PAUSE_SECONDS = 0.1


def read_timed(device: Device, *, pixels: bool) -> TimedScreen:
    began = time.monotonic()
    screen = device.read(pixels=pixels)
    return TimedScreen(screen, began, time.monotonic())


def read_settled(device: Device, settings: Settings, before: Screen | None = None) -> Screen:
    return readings_until_still(device, settings, before)[-1]


def readings_until_still(device: Device, settings: Settings, before: Screen | None = None) -> list[Screen]:
    """The readings until the screen rests. Given the screen `before` the action, the app first gets time to answer."""
    pixels = settings.pixels != "never"
    timeline = Timeline(first := read_timed(device, pixels=pixels))
    earlier = TimedScreen(before, first.began, first.began) if before else None
    passed: dict[int, Screen] = {}
    while True:
        latest = timeline.latest
        waited = latest.began - first.began
        answered = earlier is None or has_answered(earlier, latest, waited)
        if answered and (timeline.is_still(first.began) or waited >= RESTLESS_SECONDS):
            return [*passed.values(), latest.screen]
        passed[latest.screen.fingerprint] = latest.screen.with_pixels(None)
        time.sleep(_PAUSE_SECONDS)
        timeline.add(read_timed(device, pixels=pixels))
        timeline.trim(finger_down=False)


def perform(device: Device, settings: Settings, action: Action, before: Screen) -> Screen:
    device.perform(action)
    return read_settled(device, settings, before)

"""Follow every input device in a stream of events, and give each gesture as it ends."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from replay.record.touch import codes
from replay.record.touch.contacts import Contacts, ContactTracker
from replay.record.touch.events import UNKNOWN, Event
from replay.record.touch.gestures import LONG_PRESS_SECONDS, Gesture, Sample, Stroke, recognise
from replay.record.touch.listing import InputDevice

Scale = Callable[[InputDevice], tuple[float, float]]
"""How many dp one raw unit of a panel is, across and down."""


class Decoder:
    def __init__(self, devices: Iterable[InputDevice], scale: Scale, long_press: float = LONG_PRESS_SECONDS) -> None:
        self._scale = scale
        self._long_press = long_press
        self._sources = {device.path: _Source(device) for device in devices}

    @property
    def touching(self) -> bool:
        return any(source.strokes for source in self._sources.values())

    def feed(self, event: Event) -> Gesture | None:
        if event.device not in self._sources:
            self._sources[event.device] = _Source(InputDevice(path=event.device))
        source = self._sources[event.device]
        source.time = event.time
        if event.type == codes.EV_SYN and event.code == codes.SYN_DROPPED:
            source.dropping = True
            source.tracker.reset()
            source.follow({})
            source.cancelled = True
            return self._end(source)
        if event.type == codes.EV_SYN and event.code == codes.SYN_REPORT:
            return self._end_frame(source)
        if source.dropping:
            return None
        source.tracker.feed(event)
        source.mid_frame = True
        return source.key(event) if event.type == codes.EV_KEY else None

    def finish(self) -> list[Gesture]:
        """The gestures that the end of the stream cut short."""
        gestures = []
        for source in self._sources.values():
            if source.mid_frame and not source.strokes:
                source.follow(source.tracker.commit())
            source.follow({})
            if gesture := self._end(source, complete=False):
                gestures.append(gesture)
        return gestures

    def _end_frame(self, source: "_Source") -> Gesture | None:
        source.mid_frame = False
        if source.dropping:
            source.dropping = False
            return None
        contacts = source.tracker.commit()
        # A panel can lift one finger and land the next in a single frame.
        replaced = bool(source.active and contacts) and source.active.keys().isdisjoint(contacts)
        if contacts and not replaced:
            source.follow(contacts)
            source.cancelled |= source.tracker.doubtful
            return None
        source.follow({})
        source.cancelled |= source.tracker.doubtful
        gesture = self._end(source)
        source.follow(contacts)
        return gesture

    def _end(self, source: "_Source", *, complete: bool = True) -> Gesture | None:
        strokes, cancelled, fingers = source.strokes, source.cancelled, source.fingers
        source.strokes, source.cancelled, source.fingers = [], False, 0
        if not strokes or not source.device.is_panel:
            return None
        gesture = recognise(strokes, source.device, self._scale(source.device), self._long_press, complete=complete)
        return replace(gesture, kind="cancelled" if cancelled else gesture.kind, fingers=fingers)


class _Source:
    """One input device, and the gesture under way on it."""

    def __init__(self, device: InputDevice) -> None:
        self.device = device
        self.tracker = ContactTracker(device)
        self.time: float | None = None
        self.strokes: list[Stroke] = []
        self.active: dict[int, Stroke] = {}
        self.fingers = 0
        self.cancelled = self.dropping = self.mid_frame = False
        self._shifts: set[int] = set()
        self._caps_lock = False

    def follow(self, contacts: Contacts) -> None:
        for serial in self.active.keys() - contacts.keys():
            stroke = self.active.pop(serial)
            stroke.append(Sample(self.time, stroke[-1].position))
        self.fingers = max(self.fingers, len(contacts))
        for serial, position in contacts.items():
            if serial not in self.active:
                self.active[serial] = []
                self.strokes.append(self.active[serial])
            self.active[serial].append(Sample(self.time, position))

    def key(self, event: Event) -> Gesture | None:
        if event.code in codes.SHIFTS:
            (self._shifts.discard if event.value == codes.UP else self._shifts.add)(event.code)
        if event.value != codes.DOWN:
            return None
        self._caps_lock ^= event.code == codes.CAPS_LOCK
        is_key = event.label.startswith("KEY_") if event.code == UNKNOWN else not codes.is_button(event.code)
        if not is_key or event.code in codes.MODIFIERS:
            return None
        plain, shifted = codes.CHARACTERS.get(event.code, ("", ""))
        text = shifted if bool(self._shifts) != (self._caps_lock and plain.isalpha()) else plain
        name = codes.KEY_NAMES.get(event.code) or plain or event.label.removeprefix("KEY_").lower()
        return Gesture(kind="key", device=self.device, began=event.time, ended=event.time, key=name, text=text)

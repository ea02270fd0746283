"""Which fingers are on one panel after each frame, in multi-touch protocols A and B and single-touch."""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from replay.record.touch import codes
from replay.record.touch.events import Event
from replay.record.touch.listing import InputDevice

Position = tuple[int | None, int | None]
"""An axis is None while the panel has never sent it."""
Contacts = dict[int, Position]
"""By a number that no other contact shares, unlike tracking ids."""

_MOST_CONTACTS = 32
_SINGLE_TOUCH_AXES = {codes.ABS_X: codes.MT_X, codes.ABS_Y: codes.MT_Y, codes.ABS_PRESSURE: codes.MT_PRESSURE}


@dataclass
class _Slot:
    values: dict[int, int] = field(default_factory=dict)
    serial: int | None = None
    released: bool = False
    doubtful: bool = False

    @property
    def position(self) -> Position:
        return self.values.get(codes.MT_X), self.values.get(codes.MT_Y)


class ContactTracker:
    def __init__(self, device: InputDevice) -> None:
        self.doubtful = False
        """The last frame held a palm, or a finger that landed while events were being lost."""
        self._lost_events = False
        self._serials = itertools.count()
        self._multi_touch = device.multi_touch
        self._has_slots = codes.MT_SLOT in device.axes
        self._anonymous = False
        self._button = device.touch_button_down if device.has_touch_button else None
        pressure = codes.MT_PRESSURE if device.multi_touch else codes.ABS_PRESSURE
        self._measured = {codes.MT_PRESSURE} if pressure in device.axes else set()
        self._current = device.values.get(codes.MT_SLOT, 0)
        self._slots: defaultdict[int, _Slot] = defaultdict(_Slot)
        self._slots[self._current].values |= device.values
        known = _SINGLE_TOUCH_AXES.keys() & device.values.keys()
        self._single = _Slot({_SINGLE_TOUCH_AXES[axis]: device.values[axis] for axis in known})
        self._packets: list[_Slot] = []
        self._packet = _Slot()
        self._previous: list[_Slot] = []

    def feed(self, event: Event) -> None:
        if event.type == codes.EV_KEY and event.code == codes.BTN_TOUCH:
            self._button = event.value != codes.UP
        elif event.type == codes.EV_SYN and event.code == codes.SYN_MT_REPORT:
            self._anonymous = not self._has_slots
            if len(self._packets) < _MOST_CONTACTS:
                self._packets.append(self._packet)
            self._packet = _Slot()
        elif event.type == codes.EV_ABS and event.code in _SINGLE_TOUCH_AXES:
            self._single.values[_SINGLE_TOUCH_AXES[event.code]] = event.value
        elif event.type == codes.EV_ABS and codes.MT_SLOT <= event.code <= codes.MT_PRESSURE:
            self._multi_touch = True
            self._feed_contact(event.code, event.value)

    def commit(self) -> Contacts:
        """End the frame, and give the contacts that press on the glass."""
        if self._anonymous:
            present = self._identify_packets()
        elif self._multi_touch:
            present = [slot for slot in self._slots.values() if slot.serial is not None]
        else:
            present = self._single_contact()
        self._packets, self._packet = [], _Slot()
        self.doubtful = any(slot.doubtful or slot.values.get(codes.MT_TOOL) == codes.TOOL_PALM for slot in present)
        self._lost_events &= not self._anonymous
        if self._button is False:
            return {}
        return {slot.serial: slot.position for slot in present if slot.serial is not None and self._presses(slot)}

    def reset(self) -> None:
        """Forget all contacts after lost events, and the positions that later events may leave out."""
        self._lost_events = True
        self._slots.clear()
        self._single = _Slot()
        self._button = None
        self._packets, self._packet, self._previous = [], _Slot(), []

    def _feed_contact(self, code: int, value: int) -> None:
        if code == codes.MT_SLOT:
            self._has_slots, self._anonymous = True, False
            self._current = value % _MOST_CONTACTS
            return
        if code in (codes.MT_PRESSURE, codes.MT_TOUCH_MAJOR) and value > 0:
            self._measured.add(code)
        self._packet.values[code] = value
        slot = self._slots[self._current]
        if code == codes.MT_TRACKING_ID:
            if value < 0:
                slot.serial, slot.released = None, True
            elif slot.serial is None or slot.values.get(code, value) != value:
                slot.serial, slot.doubtful = next(self._serials), False
        elif code in (codes.MT_X, codes.MT_Y) and slot.serial is None and not slot.released:
            # This finger was not seen to land: the log began, or events were lost, while it was down.
            slot.serial, slot.doubtful = next(self._serials), self._lost_events
        slot.values[code] = value

    def _presses(self, slot: _Slot) -> bool:
        if codes.MT_PRESSURE in self._measured:
            return slot.values.get(codes.MT_PRESSURE, 1) > 0
        # The first protocol A drivers report a lifted finger once more, with no size.
        return not (self._anonymous and self._measured and slot.values.get(codes.MT_TOUCH_MAJOR) == 0)

    def _single_contact(self) -> list[_Slot]:
        if not self._button:
            self._single.serial = None
        elif self._single.serial is None:
            self._single.serial = next(self._serials)
        return [self._single]

    def _identify_packets(self) -> list[_Slot]:
        """This frame's contacts in protocol A. Each continues the nearest contact of the last frame that has its id."""
        packets = [
            packet
            for packet in (*self._packets, self._packet)
            if None not in packet.position and packet.values.get(codes.MT_TRACKING_ID, 0) >= 0
        ]
        pairs = sorted(itertools.product(packets, self._previous), key=lambda pair: _distance(*pair))
        for packet, earlier in pairs:
            same_id = packet.values.get(codes.MT_TRACKING_ID) == earlier.values.get(codes.MT_TRACKING_ID)
            if same_id and packet.serial is None:
                packet.serial, earlier.serial = earlier.serial, None
        for packet in packets:
            if packet.serial is None:
                packet.serial, packet.doubtful = next(self._serials), self._lost_events
        self._previous = packets
        return packets


def _distance(one: _Slot, other: _Slot) -> int:
    return sum(abs(one.values[axis] - other.values[axis]) for axis in (codes.MT_X, codes.MT_Y))

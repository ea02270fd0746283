"""A simulated phone behind the adb wire protocol. It shares no code with the rest of `replay`."""

from importlib import import_module
from typing import TYPE_CHECKING

from replay.virtual.faults import FAULTS, parse_spec
from replay.virtual.profiles import PROFILES

if TYPE_CHECKING:
    from replay.virtual.adb.wire import LATENCIES, MISHAPS
    from replay.virtual.android.core import Action
    from replay.virtual.checkout import CHECKOUT
    from replay.virtual.phone import VirtualPhone, start, start_tape
    from replay.virtual.shop.app import PACKAGE

__all__ = [
    "CHECKOUT",
    "FAULTS",
    "LATENCIES",
    "MISHAPS",
    "PACKAGE",
    "PROFILES",
    "Action",
    "VirtualPhone",
    "parse_spec",
    "start",
    "start_tape",
]
_HOMES = {"CHECKOUT": "checkout", "LATENCIES": "adb.wire", "MISHAPS": "adb.wire"}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that listing the profiles does not load Pillow."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'phone')}"), name)

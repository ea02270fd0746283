"""How long the driver waits, and for what."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Timeouts:
    """The limit on each kind of wait, in seconds."""

    call: float = 15
    """For one answer. The tree of a large web page can take several seconds."""
    recovery: float = 30
    """For a reading to succeed, across a pulled cable or a restarted server."""
    start: float = 30
    """For the on-device server to come up."""
    boot: float = 180
    """For Android to finish starting, once adb answers."""
    install: float = 300
    lease: float = 600
    """For another worker or process to finish with the device."""

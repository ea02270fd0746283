"""Failures that another try may cure. They differ in what the device may have received."""

from collections.abc import Iterator
from contextlib import contextmanager

from replay.base.errors import DeliveryUnknown, DeviceError


class NoAnswer(DeviceError):
    """A request got no usable answer. It may have been carried out."""


class Silence(NoAnswer):
    """The deadline passed, so the request may even be carried out later."""


class NotSent(NoAnswer):
    """The request certainly did not reach the device, so sending it again is safe."""


class Unreachable(NotSent):
    """The adb server, or the device behind it, is not there."""


@contextmanager
def at_most_once() -> Iterator[None]:
    """Wrap the request that starts an action: no answer becomes DeliveryUnknown. Only NotSent allows a retry."""
    try:
        yield
    except NotSent:
        raise
    except NoAnswer as failure:
        raise DeliveryUnknown(f"the device did not confirm the action: {failure}") from None

"""Python's garbage collector, while a tree is built, indexed or compared."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector.

    Little that is made here is garbage, and the collector would go over all of it again each time that it grew.
    """
    # Only the caller that stops it starts it again, or another thread's pause could leave it off for good.
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

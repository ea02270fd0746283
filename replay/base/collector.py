"""When Python's garbage collector runs: not while a tree is worked on, and soon after many pictures."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_BYTES_BETWEEN_COLLECTIONS = 200_000_000
_bytes_since_collection = 0


def note_allocation(size: int) -> None:
    """Count these bytes, and collect garbage when they have added up.

    Python counts objects and not bytes. An old screen is part of a cycle, so its picture would be freed far too late.
    """
    global _bytes_since_collection
    _bytes_since_collection += size
    if _bytes_since_collection > _BYTES_BETWEEN_COLLECTIONS:
        _bytes_since_collection = 0
        gc.collect()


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

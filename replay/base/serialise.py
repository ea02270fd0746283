"""Our JSON files and requests as typed values."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes

T = TypeVar("T")


def convert(value: object, shape: type[T]) -> T:
    """The JSON value as this type. Raises a ValueError that names the key at fault.

    Unknown keys are ignored, since a later release may add some.
    """
    return msgspec.convert(value, shape, dec_hook=lambda kind, text: kind(text))


def read_document(path: Path, shape: type[T], kind: str, newest: int) -> T:
    """A file that names its `kind`, as in "android-replay snapshot", and its `format`."""
    try:
        # msgspec's own parser refuses half of a surrogate pair, which Android's texts can hold.
        document = json.loads(read_bytes(path, limits.SCENARIO_BYTES))
        heading = convert(document, _Heading)
        if heading.kind not in (None, f"android-replay {kind}"):
            raise ValueError("it is some other file")
        if heading.format > newest:
            problem = f"{kind} format {heading.format} is newer than this release reads ({newest})"
            raise BadFile(f"{problem}; upgrade android-replay", Place(path))
        return convert(document, shape)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is not a {kind} that can be read: {error}", Place(path)) from None


class _Heading(msgspec.Struct):
    format: int
    kind: str | None = None

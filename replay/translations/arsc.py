"""The strings, plurals and string arrays of an APK's resources.arsc, as Android's ResourceTypes.h lays it out.

pyaxmlparser decodes every resource of every locale first, and misreads the sparse and compact tables of recent builds.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from replay.base.errors import BadFile
from replay.translations.catalogue import Catalogue, Forms, Strings
from replay.translations.links import link_to

_POOL, _TABLE, _PACKAGE, _TYPE = 0x0001, 0x0002, 0x0200, 0x0201
_UTF8 = 0x100
_SPARSE, _SHORT_OFFSETS = 1, 2
_COMPLEX, _COMPACT = 1, 8
_REFERENCE, _STRING_VALUE = 1, 3
_QUANTITIES = dict(enumerate(("other", "zero", "one", "two", "few", "many"), start=0x01000004))
_KINDS = ("string", "plurals", "array")
_DAMAGED = "its resources.arsc is damaged"


@dataclass(frozen=True)
class _Chunk:
    table: bytes
    start: int

    def read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{layout}", self.table, self.start + offset)

    def at(self, offset: int) -> "_Chunk":
        return _Chunk(self.table, self.start + offset)

    def raw(self, offset: int, length: int) -> bytes:
        return self.table[self.start + offset : self.start + offset + length]

    def children(self, wanted: int) -> Iterator["_Chunk"]:
        offset, end = self.read("HI", 2)
        while offset < end:
            kind, _, size = self.read("HHI", offset)
            if size < 8 or self.start + offset + size > len(self.table):
                raise BadFile(_DAMAGED)
            if kind == wanted:
                yield self.at(offset)
            offset += size


def add_resources(catalogue: Catalogue, table: bytes) -> None:
    """Add the table's strings. Raises BadFile, now or when a locale is first read, if it is damaged."""
    try:
        top = _Chunk(table, 0)
        if top.read("H", 0) != (_TABLE,):
            raise BadFile(_DAMAGED)
        for package in top.children(_PACKAGE):
            values = next(top.children(_POOL))
            kinds, names = (package.at(offset) for offset in package.read("I4xI", 268))
            # A feature split numbers its types on from those of the base.
            first_kind = 1 + (package.read("I", 284)[0] if package.read("H", 2)[0] > 284 else 0)
            # Of a locale's variants, such as one for tablets, the plainest comes first and so is added last.
            chunks = list(package.children(_TYPE))
            name_of = cache(partial(_names_by_id, package.read("I", 8)[0], chunks, kinds, first_kind, names))
            for chunk in reversed(chunks):
                kind = _string(kinds, chunk.read("B", 8)[0] - first_kind)
                if kind in _KINDS:
                    catalogue.add(_locale(chunk), partial(_strings, chunk, kind, names, values, name_of))
    except (struct.error, StopIteration):
        raise BadFile(_DAMAGED) from None


def _names_by_id(package: int, chunks: list[_Chunk], kinds: _Chunk, first_kind: int, names: _Chunk) -> dict[int, str]:
    """The name of each string by its resource id, for the strings that refer to another."""
    found = {}
    for chunk in (one for one in chunks if _string(kinds, one.read("B", 8)[0] - first_kind) == "string"):
        for index, entry in _entries(chunk):
            if (number := package << 24 | chunk.read("B", 8)[0] << 16 | index) not in found:
                size, flags, key = entry.read("HHI", 0)
                found[number] = f"string/{_string(names, size if flags & _COMPACT else key)}"
    return found


def _strings(chunk: _Chunk, kind: str, names: _Chunk, values: _Chunk, name_of: Callable[[], dict[int, str]]) -> Strings:
    strings: dict[str, Forms] = {}
    try:
        for _, entry in _entries(chunk):
            size, flags, key = entry.read("HHI", 0)
            if flags & _COMPACT:
                key, items = size, [(0, flags >> 8, key)]
            elif flags & _COMPLEX:
                places = range(size, size + 12 * entry.read("I", 12)[0], 12)
                items = [entry.read("I3xBI", place) for place in places]  # type: ignore[misc]
            else:
                items = [(0, *entry.read("3xBI", size))]  # type: ignore[list-item]
            name = f"{kind}/{_string(names, key)}"
            for position, (quantity, value_type, value) in enumerate(items):
                if value_type == _STRING_VALUE or (value_type == _REFERENCE and value in name_of()):
                    text = _string(values, value) if value_type == _STRING_VALUE else link_to(name_of()[value])
                    forms = strings.setdefault(f"{name}[{position}]" if kind == "array" else name, {})
                    forms[_QUANTITIES.get(quantity, "") if kind == "plurals" else ""] = text
    except struct.error:
        raise BadFile(_DAMAGED) from None
    return strings


def _entries(chunk: _Chunk) -> Iterator[tuple[int, _Chunk]]:
    """Each entry of the chunk with its number, which is the low half of its resource id."""
    header, flags, count, start = chunk.read("H5xB2xII", 2)
    if flags & _SPARSE:
        pairs = chunk.read(f"{2 * count}H", header)
        offsets = {index: 4 * offset for index, offset in zip(pairs[::2], pairs[1::2], strict=True)}
    elif flags & _SHORT_OFFSETS:
        offsets = {
            index: 4 * offset for index, offset in enumerate(chunk.read(f"{count}H", header)) if offset != 0xFFFF
        }
    else:
        offsets = {index: at for index, at in enumerate(chunk.read(f"{count}I", header)) if at != 0xFFFFFFFF}
    return ((index, chunk.at(start + offset)) for index, offset in offsets.items())


def _locale(chunk: _Chunk) -> str:
    config = chunk.raw(20, chunk.read("I", 20)[0]).ljust(56, b"\0")
    script = "" if config[52] else config[36:40].rstrip(b"\0").decode("latin-1")  # unless it was only inferred
    return "-".join(filter(None, (_code(config[8:10], "a"), script, _code(config[10:12], "0"))))


def _code(pair: bytes, first_letter: str) -> str:
    """Two letters as they are, or three packed into five bits each."""
    packed = int.from_bytes(pair)
    if packed & 0x8000:
        return "".join(chr(ord(first_letter) + (packed >> shift & 0x1F)) for shift in (0, 5, 10))
    return pair.rstrip(b"\0").decode("latin-1")


def _modified_utf8(content: bytes) -> str:
    """The decoded text. aapt2 writes an emoji as its two UTF-16 surrogates, of three bytes each."""
    try:
        return content.decode(errors="surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except UnicodeDecodeError:
        return content.decode(errors="replace")


def _string(pool: _Chunk, index: int) -> str:
    header, flags, start = pool.read("H12xII", 2)
    offset = start + pool.read("I", header + 4 * index)[0]
    if flags & _UTF8:
        offset += 2 if pool.read("B", offset)[0] & 0x80 else 1  # past its length in UTF-16
        high, low = pool.read("BB", offset)
        offset, length = (offset + 2, (high & 0x7F) << 8 | low) if high & 0x80 else (offset + 1, high)
        return _modified_utf8(pool.raw(offset, length))
    high, low = pool.read("HH", offset)
    offset, length = (offset + 4, (high & 0x7FFF) << 16 | low) if high & 0x8000 else (offset + 2, high)
    return pool.raw(offset, 2 * length).decode("utf-16-le", errors="replace")

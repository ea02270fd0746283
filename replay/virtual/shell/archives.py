"""`unzip`, for reading an installed APK, and the resources.arsc that it gives."""

import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate, count

from replay.virtual.shell.call import Call, Failure, command

_MISSING = 0xFFFFFFFF


@command("unzip")
def unzip(call: Call) -> bytes:
    if not call.flag("-p") or call.args[1:] != ["resources.arsc"]:
        call.refuse("usage: unzip [-d DIR] [-lnopqv] ZIP [FILE...] [-x FILE...]", 1)
    for app in call.system.apps.values():
        if app.installed and call.args[0] == f"/data/app/{app.package}-1/base.apk":
            return resource_table(app.package, app.translations)
    raise Failure(f"unzip: couldn't open {call.args[0]}: I/O error")


def resource_table(package: str, translations: Mapping[str, Mapping[str, str]]) -> bytes:
    """The bytes of resources.arsc. English is the default, and names each string: "Sign in" is @string/sign_in."""
    english = list(dict.fromkeys(text for words in translations.values() for text in words))
    names = ["_".join("".join(c if c.isalnum() else " " for c in text.lower()).split()) for text in english]
    values: list[str] = []
    types = b""
    for language, words in {"": dict(zip(english, english, strict=True)), **translations}.items():
        offsets, entries = [], b""
        for key, text in enumerate(english):
            offsets.append(len(entries) if text in words else _MISSING)
            if text in words:
                entries += struct.pack("<HHIHBBI", 8, 0, key, 8, 0, 3, len(values))
                values.append(_as_format(words[text]))
        config = struct.pack("<I4x2s54x", 64, language.encode())
        header = struct.pack("<B3xII", 1, len(english), 20 + len(config) + 4 * len(english)) + config
        types += _chunk(0x201, header, struct.pack(f"<{len(offsets)}I", *offsets) + entries)
    spec = _chunk(0x202, struct.pack("<B3xI", 1, len(english)), struct.pack("<I", 4) * len(english))
    kinds, keys = _pool(["string"]), _pool(names)
    header = struct.pack("<I256s5I", 0x7F, package.encode("utf-16-le"), 288, 0, 288 + len(kinds), 0, 0)
    return _chunk(0x2, struct.pack("<I", 1), _pool(values) + _chunk(0x200, header, kinds + keys + spec + types))


def _as_format(text: str) -> str:
    first, *rest = text.replace("%", "%%").split("{}") if "{}" in text else [text]
    return first + "".join(f"%{number}$s{piece}" for number, piece in zip(count(1), rest))


def _pool(strings: Sequence[str]) -> bytes:
    encoded = [struct.pack("<H", len(text)) + text.encode("utf-16-le") + b"\0\0" for text in strings]
    offsets = struct.pack(f"<{len(strings)}I", *list(accumulate(map(len, encoded), initial=0))[:-1])
    body = b"".join(encoded)
    header = struct.pack("<5I", len(strings), 0, 0, 28 + len(offsets), 0)
    return _chunk(0x1, header, offsets + body + bytes(-len(body) % 4))


def _chunk(kind: int, header: bytes, body: bytes) -> bytes:
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body

"""Text files as editors and spreadsheets save them."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class TextFile:
    """A file's text, line ends untouched, and what it takes to save it in the same form."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def read(cls, path: Path, limit: int) -> "TextFile":
        content = read_bytes(path, limit)
        mark, encoding = _sniff(content)
        body = content[len(mark) :]
        try:
            text = body.decode(encoding)
        except UnicodeDecodeError as error:
            lines = _LINE_END.split(body[: error.start].decode(encoding, "replace"))
            # Guessing a code page would type the wrong letters without a word.
            problem = f"is not {encoding.upper()} text (byte 0x{body[error.start]:02X}); save the file as UTF-8"
            raise BadFile(problem, Place(path, len(lines), len(lines[-1]) + 1)) from None
        if text.startswith("```"):
            raise BadFile("starts with a Markdown code fence; delete both lines of ```", Place(path, 1, 1))
        return cls(text, encoding, mark)

    @property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found.group() if found else "\n"

    @property
    def unix_text(self) -> str:
        return _LINE_END.sub("\n", self.text)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def _sniff(content: bytes) -> tuple[bytes, str]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return mark, encoding
    # Without a mark, UTF-16 shows by the zero half of its spaces, punctuation and line ends.
    even, odd = content[0:2000:2].count(0), content[1:2000:2].count(0)
    if len(content) % 2 == 0 and max(even, odd) > min(len(content), 2000) / 20:
        return b"", "utf-16-be" if even > odd else "utf-16-le"
    return b"", "utf-8"

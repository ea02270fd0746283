"""Text files as editors and spreadsheets save them."""

import re
from dataclasses import dataclass
from pathlib import Path

from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes
from replay.base.text import encoding_of

_BYTE_ORDER_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class TextFile:
    """A file's text, line ends untouched, and what it takes to save it in the same form."""

    text: str
    encoding: str = "utf-8"
    mark: str = ""

    @classmethod
    def read(cls, path: Path, limit: int) -> "TextFile":
        content = read_bytes(path, limit)
        encoding = encoding_of(content)
        try:
            marked = content.decode(encoding)
        except UnicodeDecodeError as error:
            lines = _LINE_END.split(content[: error.start].decode("utf-8-sig"))
            # Guessing a code page would type the wrong letters without a word.
            problem = f"is not UTF-8 text (byte 0x{content[error.start]:02X}); save the file as UTF-8"
            raise BadFile(problem, Place(path, len(lines), len(lines[-1]) + 1)) from None
        text = marked.removeprefix(_BYTE_ORDER_MARK)
        if text.startswith("```"):
            raise BadFile("starts with a Markdown code fence; delete both lines of ```", Place(path, 1, 1))
        return cls(text, encoding, marked.removesuffix(text))

    @property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found.group() if found else "\n"

    @property
    def unix_text(self) -> str:
        return _LINE_END.sub("\n", self.text)

    def encode(self, text: str) -> bytes:
        return (self.mark + text).encode(self.encoding)

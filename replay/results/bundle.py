"""A page in one piece, with its styles and its script inside. Its policy lets nothing else run.

The report and the studio are both built this way, on the same base of styles and scripts.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

_SHARED_STYLES = ("base.css", "parts.css")
_SHARED_SCRIPTS = ("dom.js", "marks.js")


@dataclass(frozen=True)
class Page:
    html: str
    policy: str


def assets(package: str, names: Iterable[str]) -> list[str]:
    return [files(package).joinpath("assets", name).read_text(encoding="utf-8") for name in names]


def bundle(template: str, *, styles: list[str], scripts: list[str], sources: str, data: object = None) -> Page:
    """A page with its styles, scripts and data inside. `sources` are the policy's directives for what it may load."""
    style = "\n".join([*assets("replay.results", _SHARED_STYLES), *styles])
    script = "\n".join(['"use strict";', *assets("replay.results", _SHARED_SCRIPTS), *scripts])
    policy = (
        f"default-src 'none'; {sources}; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    encoded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    parts = {"policy": policy, "style": style, "data": encoded, "script": script}
    return Page(re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], template), policy)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

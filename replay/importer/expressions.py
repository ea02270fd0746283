"""The `${...}` in Maestro's texts. A plain variable stays one, and anything else is left to a `script` step."""

import json
import re
from collections.abc import Iterator

COPIED_TEXT = "maestro.copiedText"

# As Maestro finds them: up to the last `}` before the next `$`, unless a backslash comes first. It does not see one
# that holds a `$` itself, which is taken here up to the end of the text.
_SCRIPT = re.compile(r"(\\?)\$\{([^$]*|.*(?=\}\s*\Z))\}", re.DOTALL)
_NOT_VARIABLES = r"(true|false|null|undefined|NaN|Infinity|output|MAESTRO_(SHARD_ID|SHARD_INDEX|DEVICE_UDID))\Z"
_VARIABLE = re.compile(rf"(?!{_NOT_VARIABLES})[A-Za-z_]\w*|output(\.\w+|\[\d+\])+(?<!\.length)|maestro\.copiedText")
_DEFAULT = re.compile(
    r"""\$\{\s*([A-Za-z_]\w*)\s*(?:\|\||\?\?)\s*(?:"([^"\\]*)"|'([^'\\]*)'|(0|[1-9]\d*|true|false))\s*\}"""
)
_PLATFORM = re.compile(r"""\$\{\s*maestro\.platform\s*([=!])==?\s*["'](\w+)["']\s*\}""")


def pieces(written: str) -> Iterator[tuple[str, str]]:
    """Each stretch of plain text, with the script that follows it or with nothing."""
    end = 0
    for found in _SCRIPT.finditer(written):
        plain, end = written[end : found.start()], found.end()
        yield (plain + found.group()[1:], "") if found[1] else (plain, found[2].strip())
    yield written[end:], ""


def is_variable(script: str) -> bool:
    return bool(_VARIABLE.fullmatch(script))


def as_code(written: str) -> str:
    """JavaScript whose value is the text, or that of its script if it has nothing else."""
    parts = [(plain, script) for plain, script in pieces(written.strip()) if plain or script]
    if len(parts) == 1 and not parts[0][0]:
        return parts[0][1]
    terms = (
        f"{json.dumps(plain)} + eval({json.dumps(script)})" if script else json.dumps(plain) for plain, script in parts
    )
    return " + ".join(terms) or '""'


def default_in(written: str) -> tuple[str, str] | None:
    """The name and the default of `${NAME || "default"}`."""
    found = _DEFAULT.fullmatch(written.strip())
    return (found[1], found[2] or found[3] or found[4] or "") if found else None


def holds_on_android(written: str) -> bool | None:
    """The value on Android of a condition that is `true`, `false` or a test of the platform; None for any other."""
    if found := _PLATFORM.fullmatch(written.strip()):
        return (found[2] == "android") == (found[1] == "=")
    return {"true": True, "false": False}.get(written.strip().lower())

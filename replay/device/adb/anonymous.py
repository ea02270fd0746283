"""A device's answers without their private text, and still in the form that the driver parses."""

import base64
import io
import json
import re
from collections.abc import Callable
from html import unescape

from PIL import Image

from replay.device.adb.outputs import parse_properties
from replay.device.android.automator.exposure import listening_rows
from replay.scenario.privacy.personal import without_personal

PROBE_TEXT = "Zoë's 7 € <a&b> 日本"
"""The one text that stays, since a check types it and reads it back."""

_PROPERTIES = (
    *("ro.product.model", "ro.product.manufacturer", "ro.product.locale", "persist.sys.locale"),
    *("ro.build.version.sdk", "ro.build.version.release", "ro.kernel.qemu", "ro.boot.qemu"),
)
_ATTRIBUTE = re.compile(r"""([\w-]+)=("[^"]*"|'[^']*')""")
_STRUCTURE = {"class", "package", "resource-id", "bounds", "index", "drawing-order", "display-id", "rotation"}
_XML_HEAD = {"version", "encoding", "standalone"}
_TITLE = re.compile(r"Window\{\w+ u\d+ ([^\n]*?)(?: type=\d+ ?| EXITING)?\}")
_IMPERSONAL_TITLE = re.compile(
    r"(?:Splash Screen )?[a-z]\w*(?:\.\w+){2,}(?:/[\w.$]+)?|[\w.]+/[\w$]*\.[\w.$]+|PopupWindow:\w+"
    r"|StatusBar|NavigationBar\d*|Taskbar|InputMethod|NotificationShade|ScreenDecorOverlay\w*|Toast"
)
_LOG_HEAD = re.compile(r" *[\d.-]+(?: [\d:.]+)? +\d+ +\d+ [VDIWEF] |-+ beginning of \w+")
_EXCEPTION = re.compile(r"\b(?:[a-z]\w*\.)+\w+(?:Exception|Error)\b|\bINJECT_EVENTS\b")


def anonymous(request: str, answer: str) -> str:
    """The answer without its private text. If the request is not known here, only the answer's length is kept."""
    clean = next((clean for pattern, clean in _CLEANERS if re.match(pattern, request)), _blank)
    return clean(answer)


def anonymous_tree(xml: str) -> str:
    """The XML with every text replaced by x's.

    Settings shows the owner's name and network, and no pattern could pick those out.
    """

    def clean(found: re.Match[str]) -> str:
        name, value = found[1], unescape(found[2][1:-1])
        stays = name in _STRUCTURE | _XML_HEAD or value in ("true", "false", PROBE_TEXT)
        return found[0] if stays else f'{name}="{"x" * len(value)}"'

    return _ATTRIBUTE.sub(clean, xml)


def _blank(text: str) -> str:
    return re.sub(r"\S", "x", text)


def _properties(text: str) -> str:
    return "".join(f"[{name}]: [{value}]\n" for name, value in parse_properties(text).items() if name in _PROPERTIES)


def _without_carrier(text: str) -> str:
    return re.sub(r"\d+(?=mcc|mnc)|(?<=mcc|mnc)\d+", "0", text)


def _windows(dump: str) -> str:
    """The window dump without titles and links: a dialog's title is its headline, and a task names its link."""
    titles = {title for title in _TITLE.findall(dump) if title and not _IMPERSONAL_TITLE.fullmatch(title)}
    for title in sorted(titles, key=len, reverse=True):
        dump = re.sub(rf"(?<![\w.$]){re.escape(title)}(?![\w.$=])", _blank(title), dump)
    return without_personal(_without_carrier(re.sub(r"\bdat=\S+", "dat=x", dump)))


def _input_state(dump: str) -> str:
    """Only the viewports and the kinds and ages of recent events.

    A debuggable build lists the code of each recent key, which could spell a PIN.
    """
    viewports = re.findall(r"(?m)^ *Viewport INTERNAL.*\n", dump)
    queues = re.search(r" *RecentQueue:.*?InboundQueue:[^\n]*\n?", dump, re.DOTALL)
    return "".join(viewports) + re.sub(
        r"(?m)^( *\w+)\b(?!:).*?((?:, age=[\d.]+ms)?)$", r"\1\2", queues[0] if queues else ""
    )


def _input_devices(listing: str) -> str:
    """The listing with only touchscreens named. Headphones and keyboards are often named after their owner."""
    devices = re.split(r"(?m)^(?=add device)", listing)
    return "".join(one if "ABS_MT" in one else re.sub(r'(name: +)".*"', r'\1"x"', one) for one in devices)


def _log(text: str) -> str:
    def clean(line: str) -> str:
        head = found[0] if (found := _LOG_HEAD.match(line)) else ""
        return head + ":".join(map(_blank, line[len(head) :].split(":", 1)))

    return "\n".join(map(clean, text.split("\n")))


def _server_answer(body: str) -> str:
    try:
        parsed = json.loads(body)
    except ValueError:
        return _blank(body)
    return json.dumps(_result(parsed), ensure_ascii=False)


def _result(value: object, key: str = "") -> object:
    match value:
        case dict():
            return {name: _result(part, name) for name, part in value.items()}
        case list():
            return [_result(part) for part in value]
        case str() if key in ("message", "data"):
            return " ".join(_EXCEPTION.findall(value))
        case str() if value.startswith("<?xml"):
            return anonymous_tree(value)
        case str() if key != "jsonrpc":
            return _black_picture(value) or _blank(value)
    return value


def _black_picture(encoded: str) -> str | None:
    try:
        size = Image.open(io.BytesIO(base64.b64decode(encoded))).size
    except (ValueError, OSError):
        return None
    black = io.BytesIO()
    Image.new("L", size).save(black, "JPEG", optimize=True)
    return base64.b64encode(black.getvalue()).decode()


_CLEANERS: tuple[tuple[str, Callable[[str], str]], ...] = (
    (r"[\[{]", _server_answer),
    (r"getprop$", _properties),
    (r"dumpsys window", _windows),
    (r"dumpsys input$", _input_state),
    (r"getevent -lp$", _input_devices),
    (r"logcat ", _log),
    (r"cat /proc/net/tcp", lambda sockets: "".join(f"{found[0]}\n" for found in listening_rows(sockets))),
    (r"am get-config$", _without_carrier),
    # The driver's own settings, and commands that only repeat what it said or name a part of the system.
    (r"GET /ping|getprop (sys\.boot|log\.tag)|setprop |settings (get|put|delete) (?!.*android_id)", str),
    (r"(wm|am|pm|cmd|echo|pgrep|pidof|toybox md5sum|dumpsys SurfaceFlinger) ", str),
)

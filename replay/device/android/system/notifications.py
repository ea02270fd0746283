"""The notifications that are posted, from `dumpsys notification --noredact`."""

import re
from dataclasses import dataclass

# The dump goes on to list snoozed and past notifications, which no longer show.
_POSTED = re.compile(r"^( *)Notification List:\n(.*?)(?=^\1(?:[A-Z][\w ]+:$|m[A-Z]\w+=)|\Z)", re.MULTILINE | re.DOTALL)
_RECORD = re.compile(r"^ *NotificationRecord\(\w+: pkg=(\S+)", re.MULTILINE)
_TEXT = re.compile(
    r"^ +android\.(?:title|text|bigText|subText)=\w*String\w* \((.*?)\)$(?=\n +(?:[\w.]+=|\}))",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Notification:
    package: str
    texts: tuple[str, ...]


def parse_notifications(dump: str) -> list[Notification]:
    posted = _POSTED.search(dump.replace("\r", ""))
    parts = _RECORD.split(posted[2] if posted else "")[1:]
    records = zip(parts[::2], parts[1::2], strict=True)
    return [Notification(package, tuple(dict.fromkeys(_TEXT.findall(body)))) for package, body in records]

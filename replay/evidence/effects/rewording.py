"""Whether a label that differs from the recorded one may still mean the same."""

import re

_WORD = re.compile(r"[^\W\d_]{3,}")
_TROUBLE = re.compile(
    r"\b(?:no|not|never|cannot|\w+n[’']t|un\w{4,}|dis\w{4,}|in(?:valid|correct|complete|active)|fail\w*|error\w*"
    r"|denied|declined|rejected|cancell?ed|expired|wrong|problem|sorry|oops|off|offline|pending)\b"
)


def is_rewording(recorded: str, live: str) -> bool:
    """They share half of the shorter one's words: "Light theme" and "Light", but not "Cart" and "Wish list"."""
    was, now = (set(_WORD.findall(label.casefold())) for label in (recorded, live))
    return bool(was & now) and 2 * len(was & now) >= min(len(was), len(now)) and not turns_meaning(recorded, live)


def turns_meaning(recorded: str, live: str) -> bool:
    """One of them tells of a failure or a denial that the other does not, as far as English words show it."""
    return set(_TROUBLE.findall(recorded.casefold())) != set(_TROUBLE.findall(live.casefold()))

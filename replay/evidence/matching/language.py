"""A rough guess at the language of some labels: enough to tell a translation from another page of the same app."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from replay.evidence.text import words
from replay.evidence.thresholds import locating as thresholds

LATIN = "LATIN"
ENGLISH = "ENGLISH"
RIGHT_TO_LEFT = ("ARABIC", "HEBREW")

# Common in English interfaces, and neither a word nor a usual loan in other languages.
_ENGLISH_WORDS = frozenset(
    """
    the and of to for with from your you this that these are be been have not now new all any more less about at by
    or if it when what how can could would should please yes out up off only again here there my our their
    add allow apply back cancel change choose clear close confirm continue copy create delete deny discard done edit
    enable disable enter find finish forward get go help hide keep later learn leave navigate next open pay previous
    remove rename reply retry save search see select send settings share show sign skip submit sure try turn use view
    want day days week month year today time first last item items order other password current
    """.split()  # noqa: SIM905
)


def language_of(labels: Iterable[str]) -> str:
    """ENGLISH, or else the script that most of the words are in. Empty if there are no words."""
    found = [word for label in labels for word in words(label) if len(word) > 1 or not word.isascii()]
    scripts = Counter(unicodedata.name(word[0], "").partition(" ")[0] for word in found)
    if not scripts:
        return ""
    script = scripts.most_common(1)[0][0]
    english = sum(word in _ENGLISH_WORDS for word in found)
    return ENGLISH if script == LATIN and english >= thresholds.ENGLISH_SHARE * len(found) else script

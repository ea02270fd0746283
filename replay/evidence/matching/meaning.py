"""Whether two labels in one language mean different things, however alike they and their controls are."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from replay.evidence.matching.language import ENGLISH, language_of
from replay.evidence.risk import is_command
from replay.evidence.stability import amounts, is_ticking
from replay.evidence.text import contrary, numbers, words
from replay.evidence.thresholds import signals
from replay.evidence.thresholds.signals import Signal

# Each line is one meaning. A copy editor may swap its phrases, and the first stands for them all.
_SYNONYMS = """
    login, log in, sign in, log on
    logout, log out, sign out, log off
    register, sign up, create account, create an account
    continue, next, proceed
    back, previous
    ok, okay, got it
    cancel, close, dismiss
    buy, purchase, pay, place order, order now
    delete, remove
    create, new
    edit, change, modify
    cart, basket, bag
    settings, preferences, options
"""
_STANDS_FOR = {
    phrase.strip(): line.split(",")[0].strip() for line in _SYNONYMS.strip().splitlines() for phrase in line.split(",")
}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(sorted(_STANDS_FOR, key=len, reverse=True))})\b")
# Verbs that only lead somewhere, and so may stand for each other if they lead to the same thing.
_LEADING = frozenset({"browse", "continue", "explore", "go", "see", "show", "view", "visit"})
# Verbs that do something.
_VERBS = frozenset(
    """
    accept activate add allow apply approve archive block book buy call cancel clear confirm connect copy create
    decline delete deny disable discard download duplicate edit enable erase export follow forward import install
    invite join keep leave like lock login logout move mute pause pin play post print publish register reject rename
    renew reply report request reset restore resume save sell send share start stop submit subscribe transfer update
    upload withdraw
    """.split()  # noqa: SIM905
)
_REACH = frozenset({"everywhere", "everyone", "everything", "forever", "permanently", "both", "only"})
_BADGE = re.compile(r"\(\d+\)$")
_CHOSEN_PERIOD = re.compile(r"\b\d+ (?:minute|hour|day|week|month|year)s?\b(?! ago| left)")
# Opposites that are made with a prefix share at least this many letters.
_ENDING = 5
_FILLERS = frozenset({"a", "an", "the", "this", "my", "your", "now", "please", "to", "securely", "safely"})


@lru_cache(maxsize=4096)
def plain_words(label: str) -> tuple[str, ...]:
    """The words of a folded English label, with one word for each meaning."""
    return tuple(
        word for word in words(_SYNONYM.sub(lambda found: _STANDS_FOR[found[0]], label)) if word not in _FILLERS
    )


def are_synonyms(one: str, other: str) -> bool:
    return plain_words(one) == plain_words(other) != () and numbers(one) == numbers(other)


def other_amount(one: str, other: str) -> bool:
    """Both name a sum of money, and not the same."""
    signs = [{sign for sign in text if unicodedata.category(sign) == "Sc"} for text in (one, other)]
    other_currency = all(signs) and signs[0] != signs[1]
    return bool(amounts(one) and amounts(other)) and (amounts(one) != amounts(other) or other_currency)


def follows_the_clock(label: str) -> bool:
    """It shows a time, a date or a countdown. "Mute for 1 hour" names a choice."""
    return is_ticking(label) and not (_CHOSEN_PERIOD.search(label) and _is_order(label))


def other_meaning(one: str, other: str, *, english: bool, button: bool) -> Signal | None:
    """The veto that two folded labels call for, if any. None does not say that they mean the same.

    A button's words say what it does, so none may be swapped. Other controls may show a value, such as a chosen city.
    """
    if are_synonyms(one, other) or _is_foreign(one, other) or _is_foreign(other, one):
        return None
    if contrary(one, other):
        return signals.CONTRARY_LABEL
    mine, theirs = set(plain_words(one)), set(plain_words(other))
    is_order = _is_order(one) or _is_order(other)
    if bool(amounts(one)) != bool(amounts(other)) and (is_order or button):
        return signals.OTHER_AMOUNT
    if mine == theirs:
        # "Inbox (3)" has a badge, but "Delete 3 photos" says what will be done.
        counts = is_order or (button and not _BADGE.search(one))
        return signals.OTHER_COUNT if counts and numbers(one) and numbers(other) else None
    english = english or language_of([one]) == language_of([other]) == ENGLISH
    if not (english and one.isascii() and other.isascii()) and (button or _share_a_stem(one, other)):
        return signals.MAYBE_NEGATED
    if mine < theirs or theirs < mine:
        return signals.OTHER_COMMAND if adds_meaning(one, other) else None
    if mine & theirs and mine ^ theirs <= _LEADING:
        return None
    if is_order or button:
        return signals.OTHER_COMMAND
    return signals.OTHER_WORD if _differ_in_a_part(mine, theirs) else None


def adds_meaning(one: str, other: str) -> bool:
    """The words that only one of them has are a second verb, a wider reach, or the object of a risky command."""
    added = set(plain_words(one)) ^ set(plain_words(other))
    return bool(added) and (not added.isdisjoint(_VERBS | _REACH) or is_command(one) or is_command(other))


def _is_order(label: str) -> bool:
    return not _VERBS.isdisjoint(plain_words(label)[:1]) or is_command(label)


def _differ_in_a_part(mine: set[str], theirs: set[str]) -> bool:
    """One word stands in the place of another: "Monthly plan" and "Yearly plan", or "Upgrade" and "Downgrade"."""
    lost, gained = mine - theirs, theirs - mine
    if len(lost) != 1 or len(gained) != 1:
        return False
    one, other = lost.pop(), gained.pop()
    same_ending = one[-_ENDING:] == other[-_ENDING:]
    return same_ending or (len(mine) > 1 and not (one.startswith(other) or other.startswith(one)))


def _is_foreign(one: str, other: str) -> bool:
    """An app may be translated in part. One word alone does not show its language, unless by its script."""
    mine, theirs = set(words(one)), set(words(other))
    is_english = language_of([other]) == ENGLISH and language_of([one]) != ENGLISH and mine.isdisjoint(theirs | _VERBS)
    return is_english and (len(mine) > 1 or not one.isascii())


def _share_a_stem(one: str, other: str) -> bool:
    """Most of the shorter label is in the longer, in order. Most languages negate with a particle or an ending."""
    shorter, longer = sorted(("".join(words(label)) for label in (one, other)), key=len)
    return 2 * LCSseq.similarity(shorter, longer) >= len(shorter)

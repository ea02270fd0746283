"""Which fields hold secrets."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from replay.base.text import normalise
from replay.evidence.selectors.select import find_all
from replay.evidence.selectors.target import Target
from replay.scenario.settings import Privacy
from replay.screen import Node, Screen

# By the variable that such a field gets. The first that fits wins: "card security code" is no card number.
_NAMES = {
    "CVV": r"\b(cvv|cvc|cvn|csc)\b|\bcard (security|verification)\b|\bsecurity code\b|prüfnummer|cryptogramme"
    r"|código de seguridad|código de segurança|安全码|セキュリティコード",
    "ONE_TIME_CODE": r"\b(t?otp|mfa|2 fa)\b|\bone time\b|\bdigit code\b"
    r"|\b(verif\w*|sms|auth\w*|confirm\w*|login|recovery|backup|access) code\b"
    r"|bestätigungscode|einmalcode|código de verifica|code de vérification|код подтверждения|验证码|驗證碼|認証コード"
    r"|確認コード|인증번호",
    "CARD_NUMBER": r"\b(card|cc) ?(number|num|no)\b|\b(credit|debit) ?card$|kartennummer|número de (la )?tarjeta"
    r"|número do cartão|numéro de (la )?carte|номер карты|卡号|卡號|カード番号|카드 ?번호",
    "PIN": r"\bm?pin\b(?! code| name| title)",
    "PASSWORD": r"\b(pass ?(word|code|phrase)|passwd|pwd)\b|passwort|kennwort|contraseña|senha|mot de passe"
    r"|wachtwoord|hasło|şifre|пароль|密码|密碼|パスワード|비밀번호|كلمة (المرور|السر)|पासवर्ड",
    "TOKEN": r"\b(api|secret|private|access) key\b|\b(api|access|auth) token\b|\bclient secret\b",
}
_PATTERNS = {variable: re.compile(pattern) for variable, pattern in _NAMES.items()}
_ABOUT_A_SECRET = re.compile(r" (error|message|label|hint|title|prompt|field|button|length)$")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])|[\W_]+")
_CARD_NUMBER = re.compile(r"[2-6](?:[ -]?[0-9]){12,18}")
_BULLETS = re.compile(r"[•●]{2,}.?")
# Longer text is a sentence that happens to be near, and names nothing.
_LONGEST_LABEL = 40


def is_secret_field(node: Node, screen: Screen, privacy: Privacy) -> bool:
    """Whether the field is declared secret, or takes a password, card number or code by its name or content."""
    return node in picked(privacy.secret_fields, screen) or (_takes_text(node) and _kind(node) is not None)


def secret_fields(screen: Screen, privacy: Privacy) -> set[Node]:
    recognised = {node for node in screen.nodes if _takes_text(node) and _kind(node)}
    return recognised | picked(privacy.secret_fields, screen)


def variable_name(node: Node) -> str:
    """A name for the environment variable that stands for what is typed into this secret field."""
    if kind := _kind(node):
        return kind
    name = re.sub(r"[^A-Z0-9]+", "_", _words(node.id or node.hint).upper()).strip("_")[:40]
    # The prefix keeps a field called "user" or "path" from reading a variable of the shell's.
    return f"SECRET_{name}" if name else "SECRET"


@lru_cache(maxsize=4096)
def sounds_secret(name: str) -> bool:
    """Whether a variable's name is a secret's, as `db_password` and `apiToken` are, but not `password_error`."""
    words = _words(name)
    is_named = _named_kind(name) or re.search(r"\b(pw|pass|token|secret|key|credentials?)\b", words)
    return bool(is_named) and not _ABOUT_A_SECRET.search(words)


def secret_values(values: Mapping[str, object]) -> list[str]:
    """Of these variables or arguments, the values that have a secret's name."""
    return [str(value) for name, value in values.items() if sounds_secret(name)]


def names_a_secret(node: Node) -> bool:
    """Whether the node's words or id speak of a PIN, a password or a code, as "Enter your PIN" does."""
    return any(_named_kind(name) for name in (node.text, node.desc, node.hint, node.id) if name)


def is_card_number(text: str) -> bool:
    """Whether the text has the length, first digit and Luhn check digit of a payment card."""
    if not _CARD_NUMBER.fullmatch(normalise(text)):
        return False
    digits = [int(character) for character in reversed(text) if character.isdecimal()]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def shows_hint(node: Node) -> bool:
    """Whether the field's text is its hint, as an empty field's is.

    Before API 26 the tree has no hints, so there a text such as "Password" is taken for one.
    """
    if node.hint:
        return node.text == node.hint
    is_a_name = any(pattern.fullmatch(normalise(node.text).casefold()) for pattern in _PATTERNS.values())
    return is_a_name and not node.text.islower()


def picked(targets: Iterable[Target], screen: Screen) -> set[Node]:
    """Every node that one of the selectors fits, reachable or not."""
    return {node for target in targets for node in find_all(target, screen)}


def _takes_text(node: Node) -> bool:
    return node.password or node.role == "field"


def _kind(node: Node) -> str | None:
    for name in _own_names(node):
        if kind := _named_kind(name):
            return kind
    if node.password or (_BULLETS.fullmatch(node.text) and not shows_hint(node)):
        return next(filter(None, map(_named_kind, _labels(node))), "PASSWORD")
    if is_card_number(node.text):
        return "CARD_NUMBER"
    return next(filter(None, map(_named_kind, _labels(node))), None)


def _named_kind(name: str) -> str | None:
    spellings = _words(name), normalise(name).casefold()
    return next((kind for kind, pattern in _PATTERNS.items() if any(map(pattern.search, spellings))), None)


def _words(name: str) -> str:
    return " ".join(_WORD_BREAK.sub(" ", name).casefold().split())


def _own_names(node: Node) -> list[str]:
    names = [node.hint, node.id, node.desc, node.text if shows_hint(node) else ""]
    return [name for name in names if name]


def _labels(node: Node) -> Iterator[str]:
    """What names the field from outside: text within it (Compose), its wrappers (Material), the text before it."""
    yield from (inner.text for inner in node.walk() if inner is not node and 0 < len(inner.text) <= _LONGEST_LABEL)
    inner = node
    for _ in range(3):
        outer = inner.parent
        if outer is None:
            return
        label = _text_before(inner, outer)
        # A field with a hint is named by it, and the text before it may be a heading or "Forgot password?".
        if label and not node.hint:
            yield label
        fields = sum(map(_takes_text, outer.children[:12]))
        # The boxes of a one-time code share one wrapper; the fields of a "reset_password" form do not share its name.
        if label or (fields > 1 and len(node.text) > 1) or outer.bounds.height > 3 * node.bounds.height:
            return
        yield from (outer.hint, outer.id, outer.desc[:_LONGEST_LABEL])
        inner = outer


def _text_before(node: Node, parent: Node) -> str:
    siblings = parent.children
    at_index = 0 <= node.index < len(siblings) and siblings[node.index] is node
    position = node.index if at_index else siblings.index(node)
    before = siblings[position - 1] if position else None
    if before and before.role in ("text", "view") and not before.clickable and len(before.text) <= _LONGEST_LABEL:
        return before.text
    return ""

"""The files that the `translations` setting names: APKs, `res` folders, and gettext, ARB and JSON catalogues."""

import gettext
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lxml import etree

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes
from replay.base.text import encoding_of, quoted
from replay.base.traits import modern_tag
from replay.translations.arsc import add_resources
from replay.translations.catalogue import DEFAULT, Catalogue, Forms
from replay.translations.links import link_to, with_links

_Found = Iterator[tuple[str, dict[str, Forms]]]

_TAG = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?"
_QUALIFIERS = re.compile(r"values(?:-([a-z]{2,3})(?:-r([A-Z]{2}))?|-b\+([A-Za-z0-9+]+))?")
_ESCAPE = re.compile(r'\\u([0-9a-fA-F]{4})|\\(.)|"')
_ALIAS = re.compile(r"@\*?((?:[\w.]+:)?string/[\w.]+)")
_CHOICE = re.compile(r"\{\s*(\w+)\s*,\s*(?:plural|select)\s*,((?:[^{}]*\{(?:[^{}]|\{[^{}]*\})*\})+)\s*\}")
_BRANCH = re.compile(r"(=?\w+)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_PLURAL_KEY = re.compile(r"(.+)[_.](zero|one|two|few|many|other)")
_EXACTLY = {"=0": "zero", "=1": "one", "=2": "two"}


def read_catalogue(paths: Sequence[Path]) -> Catalogue:
    """The strings of these files, and of every catalogue at any depth in these folders. Raises BadFile."""
    catalogue = Catalogue()
    for path in paths:
        files = sorted(filter(_is_catalogue, path.rglob("*"))) if path.is_dir() else [path]
        if not files:
            raise BadFile("holds no values/*.xml, .po, .arb or JSON file with a locale in its path", Place(path))
        has_strings = False
        for file in files:
            try:
                has_strings |= _add_file(catalogue, file)
            except BadFile as error:
                raise BadFile(error.problem, error.place or Place(file)) from None
        if not has_strings:
            raise BadFile("holds no strings", Place(path))
    return catalogue


def _is_catalogue(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return _QUALIFIERS.fullmatch(path.parent.name) is not None
    return suffix in (".po", ".arb") or (suffix == ".json" and _locale_in(path) is not None)


def _add_file(catalogue: Catalogue, path: Path) -> bool:
    """Add the file's strings. False if it has none, as most files in a `values` folder have not."""
    suffix = path.suffix.lower()
    if suffix == ".apk":
        add_resources(catalogue, _resources_of(path))
        return True
    content = read_bytes(path, limits.STRINGS_BYTES)
    if suffix not in _READERS:
        raise BadFile("is no APK, and no .xml, .po, .arb or .json catalogue")
    found = list(_READERS[suffix](content, path))
    for locale, strings in found:
        # Two gettext catalogues may translate one text in two ways, and only the app knows which it asks first.
        catalogue.add(locale, strings.copy, overrides=suffix != ".po")
    return any(strings for _, strings in found)


def _resources_of(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as apk:
            if apk.getinfo("resources.arsc").file_size > limits.STRINGS_BYTES:
                raise BadFile(f"its resources.arsc is larger than the limit of {limits.STRINGS_BYTES:,} bytes")
            return apk.read("resources.arsc")
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
        read_bytes(path, limits.STRINGS_BYTES)  # names a missing file or a Git LFS pointer
        raise BadFile("is not an APK with a resources.arsc") from None


def _android_xml(content: bytes, path: Path) -> _Found:
    folder = _QUALIFIERS.fullmatch(path.parent.name)
    if folder is None:
        raise BadFile("is in no folder such as values or values-de, so its language is unknown")
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities="internal", remove_comments=True))  # type: ignore[arg-type]
    except etree.XMLSyntaxError as error:
        raise BadFile(f"is not valid XML: {error.msg}", Place(path, error.lineno or 0)) from None
    plain = (*root.iterfind("string"), *root.iterfind("item[@type='string']"))
    strings = {f"string/{one.get('name')}": {"": _unescaped(one)} for one in plain}
    for plural in root.iterfind("plurals"):
        strings[f"plurals/{plural.get('name')}"] = {item.get("quantity", ""): _unescaped(item) for item in plural}
    for array in root.iterfind("string-array"):
        strings |= {f"array/{array.get('name')}[{at}]": {"": _unescaped(item)} for at, item in enumerate(array)}
    yield "-".join(filter(None, folder.groups())).replace("+", "-"), strings


def _unescaped(element: etree._Element) -> str:
    def plain(found: re.Match[str]) -> str:
        return chr(int(found[1], 16)) if found[1] else " " if found[2] in ("n", "t") else found[2] or ""

    text = "".join(map(str, element.itertext()))
    alias = _ALIAS.fullmatch(text.strip())
    return link_to(alias[1]) if alias else _ESCAPE.sub(plain, text)


def _gettext(content: bytes, path: Path) -> _Found:
    import polib

    try:
        # polib takes a single line for the name of a file.
        entries = polib.pofile(_text(content) + "\n")
        rule = re.search(r"plural=([^;]+)", entries.metadata.get("Plural-Forms", ""))
        quantities = _quantities(gettext.c2py(rule[1] if rule else "n != 1"))
    except (OSError, ValueError) as error:
        raise BadFile(f"is not a valid .po file: {error}") from None
    sources, strings = {}, {}
    for entry in entries:
        name = "/".join(filter(None, ("string", entry.msgctxt, entry.msgid)))
        sources[name] = {"one": entry.msgid, "other": entry.msgid_plural} if entry.msgid_plural else {"": entry.msgid}
        if entry.translated():
            forms = {quantities.get(at, f"form {at}"): text for at, text in entry.msgstr_plural.items()}
            strings[name] = forms or {"": entry.msgstr}
    yield DEFAULT, sources
    yield _required(entries.metadata.get("Language") or _locale_in(path)), strings


def _quantities(form_for: Callable[[int], int]) -> dict[int, str]:
    """The plural forms that stand for a single small number."""
    forms = [form_for(number) for number in range(20)]
    return {form: name for form, name in zip(forms, _EXACTLY.values(), strict=False) if forms.count(form) == 1}


def _json(content: bytes, path: Path) -> _Found:
    try:
        document = json.loads(_text(content))
        if not isinstance(document, dict):
            raise BadFile("must hold one JSON object, of names and their texts")
        texts = dict(_flattened(document, ""))
    except json.JSONDecodeError as error:
        before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
        is_comma = re.match(r",\s*[\]}]", before[-1:] + rest)
        cause = "a comma follows the last entry" if is_comma else f"{error.msg}, at {quoted(rest, 20)}"
        raise BadFile(f"is not valid JSON: {cause}", Place(path, error.lineno, error.colno)) from None
    except RecursionError:
        raise BadFile("is nested too deeply") from None
    locale = _required(str(document.get("@@locale", "")) or _locale_in(path))
    # In de/cart.json and de/account.json, the same name may stand for two strings.
    is_arb = path.suffix.lower() == ".arb"
    namespace = f"{path.stem}:" if _locale_of_folder(path) and not is_arb else ""
    texts = texts if is_arb else {name: with_links(text, namespace) for name, text in texts.items()}
    strings: dict[str, Forms] = {}
    for name, text in texts.items():
        plural = _PLURAL_KEY.fullmatch(name)
        if plural and f"{name.removesuffix(plural[2])}other" in texts:
            strings.setdefault(plural[1], {})[plural[2]] = text
        else:
            strings |= _choices(name, text)
    yield locale, {f"string/{namespace}{name}": forms for name, forms in strings.items()}


def _flattened(document: dict[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in document.items():
        if isinstance(value, str) and value and not name.startswith("@"):
            yield prefix + name, value
        elif isinstance(value, dict) and not name.startswith("@"):
            yield from _flattened(value, f"{prefix}{name}.")


def _choices(name: str, text: str) -> dict[str, Forms]:
    """The strings that the text stands for: ICU's `plural` gives the forms of one, and its `select` several."""
    choice = _CHOICE.search(text)
    if choice is None:
        return {name: {"": text}}
    branches = {
        _EXACTLY.get(key, key): text.replace(choice[0], branch.replace("#", f"{{{choice[1]}}}"))
        for key, branch in _BRANCH.findall(choice[2])
    }
    if re.match(r"[^,]*,\s*plural", choice[0]):
        return {name: branches}
    return {f"{name}[{key}]": {"": branch} for key, branch in branches.items()}


def _text(content: bytes) -> str:
    try:
        return content.decode(encoding_of(content)).removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise BadFile("is not UTF-8; save it in that encoding") from None


def _locale_in(path: Path) -> str | None:
    """The locale that the path names, as in de.json, app_pt_BR.arb, de/common.json or de/LC_MESSAGES/app.po."""
    return _locale_of_folder(path) or _locale_of_name(path)


def _locale_of_folder(path: Path) -> str | None:
    """The locale that the file's folder names. None if its own name tells the language, as in de/de.json."""
    folder, named = path.parent.parent if path.parent.name == "LC_MESSAGES" else path.parent, _locale_of_name(path)
    if not (re.fullmatch(_TAG, folder.name) and _is_language(folder.name)):
        return None
    return None if named and re.split("[-_]", named)[0] == re.split("[-_]", folder.name)[0] else folder.name


def _locale_of_name(path: Path) -> str | None:
    named = re.search(rf"(?:^|[-_.])({_TAG})$", path.stem)
    return named[1] if named and _is_language(named[1]) else None


def _language(tag: str) -> str:
    return modern_tag(tag).partition("-")[0]


def _is_language(tag: str) -> bool:
    """Whether CLDR knows the tag's language. Two or three letters may be a word, such as "ui", "app" or "res"."""
    from babel.localedata import exists

    return exists(_language(tag)) or _language(tag) == "tl"  # CLDR has Tagalog as Filipino.


def _required(locale: str | None) -> str:
    if not locale:
        raise BadFile("does not tell its language; put that in its name, as in de.json or app_pt_BR.arb")
    if not re.match(r"[A-Za-z]{2,3}($|[-_@])", locale := locale.strip()):
        raise BadFile(f"its language {quoted(locale)} is no code such as de or pt_BR")
    return locale


_READERS = {".xml": _android_xml, ".po": _gettext, ".arb": _json, ".json": _json}

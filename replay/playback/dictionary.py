"""The app's dictionary during a run, and the string resources that a step names."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from replay.base.errors import BadFile, UsageError
from replay.device.protocol import ApkDevice, Device
from replay.evidence.selectors.target import Regex, Text
from replay.scenario.settings import Settings
from replay.scenario.steps import ActionStep, Step
from replay.scenario.wordings import read_wordings
from replay.translations.arsc import add_resources
from replay.translations.catalogue import Catalogue, Dictionary
from replay.translations.files import read_catalogue
from replay.translations.templates import parse_template
from replay.translations.wordings import Wordings

T = TypeVar("T")

_RESOURCE = re.compile(r"@(android:)?((?:string|plurals)/\S+)")
_COMPARED_KEYS = ("text", "desc", "hint", "label", "row", "toast", "equals")
_BUILDS_KEPT = 4
_builds: dict[tuple[str, tuple[str, ...]], Catalogue] = {}


def dictionary_of(device: Device, settings: Settings, app: Callable[[], str | None]) -> Dictionary:
    """The app's strings, from the files that the settings name, or else from the device."""

    @cache
    def installed(package: str | None, locale: str) -> Catalogue:  # a new locale may bring a new split
        return installed_strings(device, package) if package else Catalogue()

    def locale() -> str:
        return device.traits.locale

    def own() -> Catalogue:
        return _read_files(settings.translations) if settings.translations else installed(app(), locale())

    accepted = read_wordings(settings)

    @cache
    def wordings() -> Wordings:
        return [*accepted, *(own().rewordings() if len(settings.translations) > 1 else ())]

    return Dictionary(locale, own, lambda: installed("android", ""), wordings)


def with_resources(value: T, dictionary: Dictionary) -> T:
    """The step, with the present text of each `@string/name` that it compares. Steps inside it wait for their turn."""
    if isinstance(value, tuple):
        return tuple(item if isinstance(item, Step) else with_resources(item, dictionary) for item in value)  # type: ignore[return-value]
    if not is_dataclass(value) or isinstance(value, type):
        return value
    changes: dict[str, Any] = {}
    for key in (field.name for field in fields(value) if field.compare):
        old = getattr(value, key)
        is_text = isinstance(old, str) and key in _COMPARED_KEYS and (key != "text" or _compares_text(value))
        if (new := _resource(old, dictionary) if is_text else with_resources(old, dictionary)) != old:
            changes[key] = new
    return replace(value, **changes) if changes else value


def _compares_text(holder: object) -> bool:
    """Whether `text` is compared with the screen. An action's `text` is typed instead."""
    return not isinstance(holder, ActionStep)


def _resource(text: str, dictionary: Dictionary) -> Text:
    named = _RESOURCE.fullmatch(text)
    if named is None:
        return text
    catalogue = dictionary.android() if named[1] else dictionary.app()
    forms = catalogue.forms(named[2], dictionary.locale())
    if not forms:
        why = f"for {dictionary.locale()}" if catalogue.locales else "that could be read; set `translations`"
        raise UsageError(f"{text} is not among the strings {why}")
    # A theme may put a label in capitals, and the tree then has those.
    return Regex("(?i)" + "|".join(dict.fromkeys(_pattern(form) for form in forms.values())))


def _pattern(form: str) -> str:
    return ".+".join(re.escape(literal).replace("\\ ", " ") for literal in parse_template(form).literals)


@lru_cache(maxsize=2)
def _read_files(paths: tuple[Path, ...]) -> Catalogue:

    return read_catalogue(paths)


def installed_strings(device: Device, package: str) -> Catalogue:
    if not isinstance(device, ApkDevice):
        return Catalogue()
    build = device.name, device.apk_paths(package)
    if (catalogue := _builds.get(build)) is None:
        catalogue = Catalogue()
        for apk in build[1]:
            # A packer may spoil the table on purpose. The app is then one without a dictionary.
            with suppress(BadFile):
                add_resources(catalogue, device.resource_table(apk))
        if len(_builds) >= _BUILDS_KEPT:
            _builds.clear()
        _builds[build] = catalogue
    return catalogue

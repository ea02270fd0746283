"""From a step as it is written to the step to take on this device, now."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from replay.base import limits
from replay.base.errors import BadFile, Place, UsageError
from replay.base.text import normalise, quoted
from replay.base.traits import DeviceInfo, modern_tag
from replay.evidence.effects.written import written_parts
from replay.evidence.selectors.authorship import part_digests
from replay.evidence.selectors.select import text_fits
from replay.evidence.selectors.target import Recording, Regex, Text
from replay.scenario.model import Scenario
from replay.scenario.paths import find_moved
from replay.scenario.privacy.redact import screens_of
from replay.scenario.settings import Settings
from replay.scenario.snapshots.authorship import load_snapshot, recorders_digests
from replay.scenario.snapshots.outcomes import filled, filled_digests, regions_of
from replay.scenario.snapshots.store import SnapshotStore
from replay.scenario.steps import ActionStep, AssertColor, Assign, Condition, DeviceFilter, Popup, RunFlow, Step
from replay.scenario.values import COLOR
from replay.scenario.variables import fill, look_up, map_leaves, spelling
from replay.screen import Screen

T = TypeVar("T")
AnyStep = TypeVar("AnyStep", bound=Step)


def prepare_step(step: Step, *, variables: Mapping[str, str], traits: DeviceInfo, settings: Settings) -> Step:
    """The first matching override or the step itself, with its variables, absolute paths and recordings.

    The steps inside a `group` or `repeat` are left for their own turn.
    """
    base = step
    for override in step.overrides:
        device, values = fill((override.device, override.variables), variables, step.place)
        values_fit = all(text_fits(text, look_up(name, variables)) for name, text in values.items())
        if values_fit and device_matches(device, traits):
            step = replace(override.step, place=override.step.place or step.place)
            break
    written = step
    step = _respell(fill(replace(step, overrides=()), variables, step.place), variables)
    step = anchor_paths(step, step.place.path.parent if step.place else Path())
    if isinstance(step, AssertColor) and not re.fullmatch(COLOR.pattern, step.equals):
        raise BadFile(f"`equals` takes a colour such as #1a73e8, not {quoted(step.equals)}", step.place)
    if not (isinstance(step, ActionStep) and isinstance(written, ActionStep) and step.snapshot and step.place):
        return step
    step = attach_snapshot(step, SnapshotStore.of(settings, step.place.path), written, variables)
    if step.recording and isinstance(base, ActionStep) and base.snapshot == step.snapshot:
        # An override that expects something else shows another page than the snapshot that it inherits.
        return step if base.expect == written.expect else replace(step, recording=replace(step.recording, outcome=None))
    return step


def prepare_popups(scenario: Scenario, variables: Mapping[str, str], settings: Settings) -> tuple[Popup, ...]:
    """The scenario's pop-ups, then the project's."""
    own = anchor_paths(fill(scenario.popups, variables, Place(scenario.path)), scenario.path.parent)
    shared = anchor_paths(fill(settings.popups, variables, Place(settings.root / "pyproject.toml")), settings.root)
    return (*own, *shared)


def attach_snapshot(
    step: AnyStep, store: SnapshotStore, written: ActionStep | None = None, variables: Mapping[str, str] | None = None
) -> AnyStep:
    """The step with its snapshot's screens and outcome attached.

    `written` is the step before its variables were filled in. With no `variables`, each stands for any text.
    """
    assert isinstance(step, ActionStep)
    written = written or step
    snapshot = load_snapshot(written, store)
    derived = recorders_digests(written, snapshot)
    changes: dict[str, Any] = {}
    for (name, target), touched in zip(step.targets.items(), snapshot.points, strict=False):
        # The recorder's digests also show that a person deleted a label. A key that holds a variable counts as a
        # person's, whatever its value.
        keys = (snapshot.derived or derived) if written.targets[name] == target else derived
        changes[name] = replace(target, recording=Recording(snapshot.before, touched, keys, snapshot.after))
    if take := snapshot.transition:
        outcome = None if snapshot.outcome is None else filled(snapshot.outcome, variables)
        if outcome and written.expect is not None and not written.expect and not part_digests(written.expect) & derived:
            outcome = None  # A person has written `expect: nothing`.
        if outcome is not None and written.expect and step.expect:
            outcome = replace(outcome, any=(*outcome.any, *regions_of(written_parts(written.expect, derived))))
            derived = filled_digests(written.expect, step.expect, derived)
        pages = partial(_recorded_pages, store)
        changes["recording"] = replace(take, outcome=outcome, derived=derived, other_pages=pages)
    return replace(step, **changes)


def _recorded_pages(store: SnapshotStore) -> Iterator[Screen]:
    for reference in store.references():
        with suppress(BadFile):
            yield from screens_of(store, reference)


def anchor_paths(value: T, folder: Path) -> T:
    """A step or selector whose paths no longer depend on the file that it came from."""

    def anchored(item: object) -> object:
        if not isinstance(item, Path):
            return item
        return find_moved(folder, item) or Path(os.path.normpath(folder.absolute() / item))

    return map_leaves(value, anchored)


def device_matches(wanted: DeviceFilter, traits: DeviceInfo) -> bool:
    return (
        _name_matches(wanted.model, traits.model)
        and _name_matches(wanted.manufacturer, traits.manufacturer)
        and wanted.form in (None, "tablet" if traits.tablet else "phone")
        and (wanted.language is None or _language_matches(wanted.language, traits.locale))
        and wanted.dark in (None, traits.dark)
        and (wanted.min_sdk is None or traits.sdk >= wanted.min_sdk)
        and (wanted.max_sdk is None or traits.sdk <= wanted.max_sdk)
        and _version_matches(wanted, traits.app_version)
    )


def _version_matches(wanted: DeviceFilter, version: str) -> bool:
    lowest, highest = wanted.min_app_version, wanted.max_app_version
    if (wanted.app_version and not version) or ((lowest or highest) and not _number_of(version)):
        found = f"its version is {quoted(version)}" if version else "it has none or is not installed"
        raise UsageError(f"this depends on the number of the app's version, but {found}")
    return (
        _name_matches(wanted.app_version, version)
        and (lowest is None or _at_least(version, lowest))
        and (highest is None or _at_most(version, highest))
    )


def _name_matches(wanted: Text | None, name: str) -> bool:
    if isinstance(wanted, Regex):
        import regex

        try:
            return bool(regex.fullmatch(wanted.pattern, name, regex.IGNORECASE, timeout=limits.REGEX_SECONDS))
        except TimeoutError:
            raise BadFile(f"the regular expression {quoted(wanted.pattern)} takes too long") from None
    return wanted is None or _plain_name(wanted) == _plain_name(name)


def _plain_name(name: str) -> str:
    """The name in the form in which it is compared. adb lists `Pixel 8` as `Pixel_8`."""
    return normalise(name.replace("_", " ")).casefold()


def _language_matches(wanted: str, locale: str) -> bool:
    language, *narrower = modern_tag(wanted).lower().split("-")
    spoken, *details = modern_tag(locale).lower().split("-")
    return language == spoken and set(narrower) <= set(details)


def _respell(step: Step, variables: Mapping[str, str]) -> Step:
    """Variables that the step names outside `${}`, spelled as they are known, so that a plain look-up finds them."""

    def known(values: Mapping[str, T]) -> dict[str, T]:
        return {spelling(name, variables) or name: value for name, value in values.items()}

    def respelled(condition: Condition) -> Condition:
        parts = {key: tuple(map(respelled, getattr(condition, key))) for key in ("any_of", "none_of")}
        return replace(condition, variables=known(condition.variables), **parts)  # type: ignore[arg-type]

    changes: dict[str, Any] = {key: respelled(held) for key, held in vars(step).items() if isinstance(held, Condition)}
    for key in ("into", "variable"):
        if isinstance(name := getattr(step, key, None), str):
            changes[key] = spelling(name, variables) or name
    if isinstance(step, RunFlow):
        changes["arguments"] = known(step.arguments)
    elif isinstance(step, Assign):
        changes["values"] = known(step.values)
    return replace(step, **changes)


def _at_least(version: str, lowest: str) -> bool:
    wanted = _numbers(lowest)
    return _numbers(version) + (0,) * len(wanted) >= wanted


def _at_most(version: str, highest: str) -> bool:
    """Whether the version is no higher than `highest`. `2` takes in `2.9`."""
    wanted = _numbers(highest)
    return _numbers(version)[: len(wanted)] <= wanted


def _number_of(version: str) -> str:
    """`2.10` of `v2.10-beta`; empty if it has none."""
    found = re.search(r"[0-9]{1,18}(\.[0-9]{1,18})*", version)
    return found[0] if found else ""


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, _number_of(version).split(".")))

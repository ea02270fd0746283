"""What a step can ask about the screen, the device and the variables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from replay.evidence.selectors.target import Target, Text
from replay.scenario.values import Code, Language, Sdk, Seconds, VariableName, Version


@dataclass(frozen=True, kw_only=True)
class DeviceFilter:
    """Traits that a device must all have."""

    model: Text | None = None
    """As `replay devices` shows it, in any letter case."""
    manufacturer: Text | None = None
    """In any letter case."""
    form: Literal["phone", "tablet"] | None = None
    """A tablet is at least 600 dp on its short side."""
    language: Language | None = None
    """`de` matches `de-AT` too; `pt-BR` matches only itself."""
    dark: bool | None = None
    """Whether dark mode is on."""
    min_sdk: Sdk | None = None
    """The lowest API level."""
    max_sdk: Sdk | None = None
    """The highest API level."""
    app_version: Text | None = None
    """The whole `versionName` of the installed app."""
    min_app_version: Version | None = None
    """The lowest version of the app. The numbers are compared, so `2.10-beta` is above `2.9`."""
    max_app_version: Version | None = None
    """The highest version of the app. `2` takes in `2.9`."""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """Limits on a number. Each is a number or a variable."""

    above: str | None = None
    at_least: str | None = None
    below: str | None = None
    at_most: str | None = None


@dataclass(frozen=True, kw_only=True)
class Condition:
    """Everything given must hold, on the screen as it is now."""

    visible: Target | None = None
    """This control shows."""
    not_visible: Target | None = None
    """No such control shows."""
    device: DeviceFilter | None = None
    """The device has these traits."""
    variables: Mapping[VariableName, Text] = field(default_factory=dict)
    """Each of these variables has this value."""
    numbers: Mapping[VariableName, Bounds] = field(default_factory=dict)
    """Each of these variables is a number within these bounds. One that is no number fails the step."""
    script: Code | None = None
    """Its value is none of `false`, 0, `NaN`, `null`, `undefined` and an empty text, nor the text of one of them."""
    any_of: "tuple[Condition, ...]" = ()
    """At least one of these holds."""
    none_of: "tuple[Condition, ...]" = ()
    """None of these holds."""
    wait: Seconds = 0
    """Give `visible` and `not_visible` this long after the last action to come true."""

    def parts(self) -> "Iterator[Condition]":
        yield self
        for part in (*self.any_of, *self.none_of):
            yield from part.parts()

"""What adb and Android's small commands print. Any text parses: what it does not say comes out as unknown."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_DEVICE = re.compile(
    r"(.+?)\s+(device|offline|unauthorized|authorizing|connecting|no permissions|bootloader|recovery|rescue|sideload"
    r"|detached|host|unknown)(?:\s+(.*))?"
)
_PROPERTY = re.compile(r"^\[([^\]\n]+)\]: \[(.*)\]\s*$", re.MULTILINE)
_COMPONENT = re.compile(r"^[ \t]*([\w.]+/[\w.$]+)[ \t\r]*$", re.MULTILINE)
_CONFIG_LOCALE = re.compile(
    r"config: (?:mcc\d+-)?(?:mnc\d+-)?(?:b\+([a-zA-Z0-9+]+)|([a-z]{2,3})(?:-r([A-Z]{2}|\d{3}))?)[-,]"
)


@dataclass(frozen=True, slots=True)
class ListedDevice:
    """A line of `adb devices -l`."""

    serial: str
    state: str
    model: str = ""


class Keyguard(NamedTuple):
    asleep: bool
    showing: bool
    secure: bool


def parse_devices(text: str) -> list[ListedDevice]:
    devices = []
    for line in text.splitlines():
        if found := _DEVICE.fullmatch(line.strip()):
            model = re.search(r"\bmodel:(\S+)", found[3] or "")
            devices.append(ListedDevice(found[1], found[2], model[1].replace("_", " ") if model else ""))
    return devices


def parse_properties(text: str) -> dict[str, str]:
    return dict(_PROPERTY.findall(text))


def parse_size(text: str) -> tuple[int, int] | None:
    """The size in effect, from `wm size`. An override is printed after the physical size."""
    sizes = re.findall(r"(?:Physical|Override) size: (\d{1,5})x(\d{1,5})", text)
    return (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None


def parse_density(text: str) -> tuple[int | None, int | None]:
    """`wm density`: the physical one, and the override."""
    densities = {kind: int(value) for kind, value in re.findall(r"(Physical|Override) density: (\d{1,4})", text)}
    return densities.get("Physical"), densities.get("Override")


def parse_locale(config: str) -> str:
    """The first locale in `am get-config`, as a BCP 47 tag."""
    found = _CONFIG_LOCALE.search(config)
    return "-".join(filter(None, found.groups())).replace("+", "-") if found else ""


def parse_dark(config: str) -> bool:
    """Whether `am get-config` shows night mode. The setting would not tell, since it may be `auto`."""
    return "-night-" in config


def parse_components(text: str) -> list[str]:
    """The activities in the output of `cmd package resolve-activity --brief` or `query-activities`."""
    return _COMPONENT.findall(text)


def parse_keyguard(policy: str) -> Keyguard:
    """The lock screen's state, from `dumpsys window policy`. Android 7 prints numbers in place of names."""
    delegate = policy.partition("KeyguardServiceDelegate")[2]

    def flag(name: str) -> bool:
        found = re.search(rf"^[ \t]*{name}=(\w+)", delegate, re.MULTILINE)
        return bool(found and found[1] == "true")

    asleep = re.search(r"mAwake=false|interactiveState=INTERACTIVE_STATE_(?:GOING_TO_)?SLEEP", policy)
    # A screen saver counts as awake, and goes with the same key.
    return Keyguard(bool(asleep) or flag("dreaming"), flag("showing") and not flag("occluded"), flag("secure"))


def parse_panels(text: str) -> list[str]:
    """`dumpsys SurfaceFlinger --display-id`: the physical displays, in order."""
    return re.findall(r"(?m)^Display (\d+) \(HWC display", text)


def parse_lit_panel(text: str) -> str | None:
    """`dumpsys input`: the physical display that shows the main one."""
    found = re.search(r"Viewport INTERNAL: displayId=0, uniqueId=local:(\d+)", text)
    return found[1] if found else None


def parse_number(text: str, default: float) -> float:
    """A setting as a positive number; the default if it is 0 or unset, which prints as `null`."""
    found = re.fullmatch(r"[0-9]{1,10}(?:\.[0-9]+)?", text.strip())
    return float(found[0]) or default if found else default

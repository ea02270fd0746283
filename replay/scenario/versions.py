"""The order of an app's version names."""

import re


def at_least(version: str, lowest: str) -> bool:
    wanted = _numbers(lowest)
    return _numbers(version) + (0,) * len(wanted) >= wanted


def at_most(version: str, highest: str) -> bool:
    """Whether the version is no higher than `highest`. `2` takes in `2.9`."""
    wanted = _numbers(highest)
    return _numbers(version)[: len(wanted)] <= wanted


def number_of(version: str) -> str:
    """`2.10` of `v2.10-beta`; empty if it has none."""
    found = re.search(r"[0-9]{1,18}(\.[0-9]{1,18})*", version)
    return found[0] if found else ""


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, number_of(version).split(".")))

"""Under xdist, all of a device's tests go to one worker, so that no worker stands waiting for a lease."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pytest
from xdist.scheduler import LoadScheduling

from replay.base.compat import group_scheduler
from replay.plugin.project import shared_state

_MEMBERSHIP = ("add_node", "add_node_collection", "remove_node")


class Scheduler:
    """xdist's usual scheduler, unless the workers collect tests that need a device.

    xdist asks for its scheduler before anything is collected, so both are kept informed until then.
    """

    def __init__(self, config: pytest.Config, log: object) -> None:
        self._shared = shared_state(config)
        self._devices: Mapping[str, str] = {}
        # A test that is tied to no device goes alone to whichever worker is free.
        by_device = group_scheduler(config, log, lambda test: self._devices.get(test) or test)
        self._candidates = [LoadScheduling(config, log), by_device]

    def __getattr__(self, name: str) -> Any:
        return partial(self._tell_each, name) if name in _MEMBERSHIP else getattr(self._candidates[0], name)

    def schedule(self) -> None:
        if len(self._candidates) > 1:
            usual, by_device = self._candidates
            self._devices = self._shared.get("tests")
            self._candidates = [by_device if self._devices else usual]
        self._candidates[0].schedule()

    def _tell_each(self, method: str, *args: object, **keywords: object) -> object:
        answers = [getattr(candidate, method)(*args, **keywords) for candidate in self._candidates]
        return answers[0]

"""Scenario files as test modules, and devices, data rows and configurations as parameters."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pytest

from replay.base.errors import UsageError
from replay.base.text import printable
from replay.plugin.plan import Plan
from replay.run.cases import cases_of
from replay.scenario.load import is_test, load_scenario
from replay.scenario.model import Scenario

if TYPE_CHECKING:
    from replay.plugin.suite import Suite
    from replay.plugin.trial import Trial


class ScenarioFile(pytest.Module):
    """A module with one test function, so that fixtures, marks and other plugins treat it as they do any test."""

    scenario: Scenario

    def _getobj(self) -> ModuleType:
        with _as_collection_error():
            self.scenario = scenario = load_scenario(self.path)

        def play(_replay_trial: "Trial") -> None:
            _replay_trial.perform(scenario)

        name = re.sub(r"[\[\]:]", "_", self.path.stem)
        play.__name__ = name
        vars(play).update(__test__=True, pytestmark=[self._mark(tag) for tag in scenario.tags])
        module = ModuleType(name)
        # pytest takes some names in a module for its own: `setup_module`, `pytestmark`, and any with underscores round.
        reserved = name.startswith(("__", "pytest", "setup", "setUp", "teardown", "tearDown"))
        vars(module).update({"__file__": str(self.path), f"scenario_{name}" if reserved else name: play})
        return module

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        items = list(super().collect())
        for item in items:
            if isinstance(item, pytest.Item):
                item.location = (self.nodeid or str(self.path), 0, item.name)
        return items

    def _mark(self, tag: str) -> pytest.Mark:
        """Tags need no registering, and `pytest.mark` itself would refuse one such as `issue:412`."""
        line = f"{tag}: a scenario's tag"
        if line not in self.config.getini("markers"):
            self.config.addinivalue_line("markers", line)
        return pytest.Mark(tag, (), {}, _ispytest=True)


def collect_file(suite: "Suite", path: Path, parent: pytest.Collector) -> ScenarioFile | None:
    """A file that is named, or a test in the scenarios' folder."""
    with _as_collection_error():
        settings = suite.settings_of(path.parent)
    if parent.session.isinitpath(path) or (path.is_relative_to(settings.scenarios) and is_test(path, settings)):
        return ScenarioFile.from_parent(parent, path=path)
    return None


def parametrize(suite: "Suite", metafunc: pytest.Metafunc) -> None:
    test = metafunc.definition
    scenario = test.parent.scenario if isinstance(test.parent, ScenarioFile) else Scenario(path=test.path, name="")
    with _as_collection_error():
        cases = cases_of(scenario, suite.settings_of(test.path.parent), suite.variables)
        devices = [""] if suite.split else suite.devices
    plans = [Plan(device, case.variant, case.configuration, case.variables) for device in devices for case in cases]
    if len(plans) > 1 or plans[0].id:
        metafunc.parametrize("_replay_trial", plans, indirect=True, ids=[plan.id or "default" for plan in plans])


@contextmanager
def _as_collection_error() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise pytest.Collector.CollectError(printable(str(error))) from None

"""Scenario files as test modules."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pytest

from replay.base.compat import GeneratedModule, plain_mark
from replay.base.errors import UsageError
from replay.base.text import printable
from replay.runner.runner import Runner
from replay.scenario.load import is_test, load_scenario
from replay.scenario.model import Scenario

if TYPE_CHECKING:
    from replay.runner.case_run import CaseRun


class ScenarioFile(GeneratedModule, pytest.Module):
    """A module with one test function, so that fixtures, marks and other plugins treat it as they do any test."""

    scenario: Scenario

    def build(self) -> ModuleType:
        with as_collection_error():
            self.scenario = scenario = load_scenario(self.path)

        def play(_replay_run: "CaseRun") -> None:
            _replay_run.perform()

        name = re.sub(r"[\[\]:]", "_", self.path.stem)
        play.__name__ = name
        marks = [pytest.mark.skip(reason=scenario.skip).mark] if scenario.skip else []
        marks += [self._mark(tag) for tag in scenario.tags if not self._needs_arguments(tag)]
        vars(play).update(__test__=True, pytestmark=marks)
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
                item.extra_keyword_matches.update(self.scenario.tags)
        return items

    def _needs_arguments(self, tag: str) -> bool:
        """Whether the tag names a mark that needs arguments, such as `parametrize` or `timeout`.

        Applied with none, it would break the test. `-k` still finds the tag.
        """
        signature = re.compile(rf"{re.escape(tag)}\(\w+[,)]")
        return tag != "xfail" and any(map(signature.match, self.config.getini("markers")))

    def _mark(self, tag: str) -> pytest.Mark:
        """The tag as a mark. It is registered here, so that users need not do that."""
        line = f"{tag}: a scenario's tag"
        if line not in self.config.getini("markers"):
            self.config.addinivalue_line("markers", line)
        return plain_mark(tag)


def collect_file(runner: Runner, path: Path, parent: pytest.Collector) -> ScenarioFile | None:
    """A collector for a file that was named to pytest, or a test in the scenarios' folder; otherwise None."""
    with as_collection_error():
        settings = runner.settings_of(path.parent)
    if parent.session.isinitpath(path) or (path.is_relative_to(settings.scenarios) and is_test(path, settings)):
        return ScenarioFile.from_parent(parent, path=path)
    return None


@contextmanager
def as_collection_error() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise pytest.Collector.CollectError(printable(str(error))) from None

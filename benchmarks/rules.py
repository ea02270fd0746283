"""Which rules of `replay.evidence` can be taken out without changing a score or failing a test.

python benchmarks/rules.py [tests] [flows] [screens] [--tests PATH...]

Each case runs once as it is, and again without the rules that it ran into and that nothing has needed so far.
The captures are looked for at ../shared or $REPLAY_SHARED.
"""

import argparse
import json
import os
import pkgutil
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path

import pytest
import rule_switches as switches
from rule_switches import Change

import replay.evidence
from replay.base.compat import run_phases
from replay.screen.pixels import Pixels

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("REPLAY_SHARED") or ROOT.parent / "shared")
MODULES = [import_module(found.name) for found in pkgutil.walk_packages(replay.evidence.__path__, "replay.evidence.")]
# What a cache holds was worked out under other rules. The recogniser's answers depend on none, and are dear.
CACHES = {
    held
    for module in MODULES
    for held in vars(module).values()
    if hasattr(held, "cache_clear") and not held.__module__.endswith((".ocr", ".models"))
}

Case = Callable[[], object]


class Trial:
    def __init__(self) -> None:
        self.needed: set[Change] = set()

    def run(self, name: str, case: Case, *, singly: bool = False) -> None:
        """Changes that are tried together may hide each other. Over thousands of cases that evens out."""
        switches.felt.clear()
        usual = self._result(case, [])
        open_changes = sorted(switches.felt - self.needed, key=str)
        together = ([one for one in open_changes if one.answer is answer] for answer in (True, False, None))
        for group in [[one] for one in open_changes] if singly else together:
            for change in self._needed(case, usual, group):
                self.needed.add(change)
                print(f"needed: {change}  ({name})", flush=True)

    def _needed(self, case: Case, usual: object, changes: list[Change]) -> list[Change]:
        """All are tried at once, and halved only if the result changes."""
        if not changes or self._result(case, changes) == usual:
            return []
        if not (half := len(changes) // 2):
            return changes
        return self._needed(case, usual, changes[:half]) + self._needed(case, usual, changes[half:])

    def _result(self, case: Case, changes: list[Change]) -> object:
        for cache in CACHES:
            cache.cache_clear()
        switches.made.update(changes)
        try:
            return case()
        except Exception as error:
            return type(error)
        finally:
            switches.made.clear()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item, nextitem) -> bool:
        def outcomes() -> list[str]:
            return [report.outcome for report in run_phases(item, nextitem)]

        self.run(item.nodeid, outcomes, singly=True)
        return True


def scorer(benchmark: str):
    sys.modules.pop("score", None)
    sys.path.insert(0, str(SHARED / benchmark))
    return import_module("score")


def flows() -> Iterator[tuple[str, Case]]:
    score, corpus = scorer("flows"), SHARED / "flows"

    def rights(flow) -> list[bool]:
        return [one.right for one in score.score_flow(flow, corpus, score.SUITES, "api", None)]

    for flow in json.loads((corpus / "flows.json").read_text(encoding="utf-8"))["flows"]:
        yield f"flows {flow['id']}", partial(rights, flow)


def screens() -> Iterator[tuple[str, Case]]:
    score, corpus = scorer("screens"), SHARED / "screens"
    lists = json.loads((corpus / "cases.json").read_text(encoding="utf-8"))
    cases = [(suite, *each) for suite, (kind, *_) in score.SUITES.items() for each in enumerate(lists[kind])]
    random.Random(0).shuffle(cases)
    stage = score.derive.stage

    def outcome(suite: str, case) -> str:
        return score.judge(case, suite, "replay", corpus)[0]

    for suite, number, case in cases:
        with tempfile.TemporaryDirectory() as scratch:
            # The files of a case are made once for all its runs.
            staged = lru_cache(partial(lambda case, key, change: stage(corpus, case, key, change, Path(scratch)), case))
            score.derive.stage = lambda _corpus, _case, key, change, _folder, staged=staged: staged(key, change)
            yield f"screens {suite} {number}", partial(outcome, suite, case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", choices=("tests", "flows", "screens"))
    parser.add_argument("--tests", nargs="+", default=["tests/evidence"], metavar="PATH")
    arguments = parser.parse_args()
    sys.dont_write_bytecode = True
    trial = Trial()
    if "tests" in arguments.sources:
        pytest.main(["-q", "-p", "no:cacheprovider", *arguments.tests], plugins=[trial])
    Pixels.decode = lru_cache(32)(Pixels.decode)
    for source in (flows, screens):
        for name, case in source() if source.__name__ in arguments.sources else ():
            trial.run(name, case)
    spare = sorted(map(str, switches.every - trial.needed))
    print("", *spare, f"{len(spare)} of {len(switches.every)} changes go unnoticed", sep="\n")


if __name__ == "__main__":
    main()

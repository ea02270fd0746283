"""`--replay-shard`: leave out the tests of the other shards."""

import zlib
from collections.abc import Mapping

import pytest

from replay.playback.cases import Case
from replay.runner.runner import Runner


def keep_shard(runner: Runner, items: list[pytest.Item], cases: Mapping[pytest.Item, Case]) -> list[pytest.Item]:
    """Keep this shard's items, and return the others.

    `cases` has the tests that need a device; the rest are spread by their ids.
    """
    from replay.results.shards import key_of_case

    assert runner.options.shard
    keys = {item: key_of_case(case) for item, case in cases.items()}
    number, count = runner.options.shard
    ours = runner.take_shard(keys.values())
    kept = {item: keys[item] in ours if item in keys else _digest(item) % count == number - 1 for item in items}
    items[:] = [item for item in items if kept[item]]
    return [item for item in kept if not kept[item]]


def _digest(item: pytest.Item) -> int:
    return zlib.crc32(item.nodeid.encode(errors="replace"))

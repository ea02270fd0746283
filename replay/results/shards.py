"""Which tests a shard takes, and the note of that in its saved run."""

import hashlib
import heapq
import json
import re
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from replay.base import limits
from replay.base.files import read_bytes, write_whole
from replay.base.serialise import read_document
from replay.playback.cases import Case
from replay.results.records import FORMAT, relative_path

DURATIONS = "replay-durations.json"
TEAR_DOWN = "tear-down"
REPEAT = "repeat"
_SHARD = "shard.json"
_OCCASION = re.compile(rf"((^|, ){REPEAT} \d+)?((^|, ){TEAR_DOWN})?$")


@dataclass(frozen=True)
class Durations:
    kind: str
    seconds: dict[str, float]


@dataclass(frozen=True)
class Shard:
    number: int
    count: int
    plan: str
    """A digest of every shard's tests and their files. Machines that disagree on it did not run one suite."""
    tests: list[str]
    """Those that it must have a result for."""
    kind: str = "android-replay shard"

    def save(self, run: Path) -> None:
        write_whole(run / _SHARD, json.dumps({"format": FORMAT, **asdict(self)}).encode())


def read_shard(run: Path) -> Shard | None:
    return read_document(run / _SHARD, Shard, "shard", FORMAT) if (run / _SHARD).exists() else None


def key_of(path: Path | None, name: str, variant: str, root: Path) -> str:
    """A key for a test that is the same on every machine and device."""
    return f"{relative_path(path, root) if path else ''}::{name}" + (f" [{variant}]" if variant else "")


def key_of_test(path: Path | None, name: str, variant: str, root: Path) -> str:
    """Like `key_of`, but the same for each of a test's repeats, and for its tear-down."""
    return key_of(path, name, _OCCASION.sub("", variant), root)


def key_of_case(case: Case) -> str:
    return key_of(case.scenario.path, case.name, case.variant, case.settings.root)


def plan_shard(keys: Iterable[str], number: int, count: int, root: Path) -> Shard:
    """One shard's tests.

    They are dealt out longest first, each to the shard with the least work. A test with no known duration counts as the
    median.
    """
    path = root / DURATIONS
    known = read_document(path, Durations, "durations", FORMAT).seconds if path.exists() else {}
    usual = statistics.median(known.values()) if known else 1.0
    # Tests that take no time must still spread out.
    seconds = {key: max(known.get(key, usual), 0.001) for key in keys}
    loads = [(0.0, index) for index in range(count)]
    shares: list[list[str]] = [[] for _ in loads]
    for key in sorted(seconds, key=lambda key: (-seconds[key], key)):
        load, index = loads[0]
        heapq.heapreplace(loads, (load + seconds[key], index))
        shares[index].append(key)
    digest = hashlib.sha256(json.dumps(shares).encode())
    for name in sorted({key.partition("::")[0] for key in seconds}):
        if (root / name).is_file():
            digest.update(read_bytes(root / name, limits.TREE_BYTES).replace(b"\r\n", b"\n"))
    return Shard(number, count, digest.hexdigest()[:16], shares[number - 1])


def durations_json(seconds: Mapping[str, float]) -> str:
    rounded = {key: round(seconds[key], 1) for key in sorted(seconds)}
    return json.dumps({"kind": "android-replay durations", "format": FORMAT, "seconds": rounded}, indent=2)

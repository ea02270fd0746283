import json
from pathlib import Path

import pytest

from replay.base.errors import BadFile
from replay.scenario.snapshots.manifest import read_manifest
from replay.scenario.snapshots.store import SnapshotStore

RELEASED = Path(__file__).parents[2] / "formats/1/snapshots/checkout"


def test_a_released_manifest_is_written_again_byte_for_byte():
    paths = list(RELEASED.glob("*.json"))
    assert paths and all(read_manifest(path).encode() == path.read_bytes() for path in paths)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tree": "../../secret.xml.gz"}, "not the name of a file"),
        ({"size": [0, 5]}, "size is empty"),
        ({"size": [50_000, 50_000]}, "limit of 50,000,000 pixels"),
        ({"density": "high"}, "before.density"),
    ],
)
def test_a_bad_manifest_is_told_its_fault(tmp_path, change, cause):
    document = json.loads(next(RELEASED.glob("tap-*.json")).read_text())
    (tmp_path / "tap.json").write_text(json.dumps(document | {"before": document["before"] | change}))
    with pytest.raises(BadFile, match=cause):
        read_manifest(tmp_path / "tap.json")


def test_pictures_beyond_a_stricter_setting_are_noticed():
    store = SnapshotStore(RELEASED)
    tap = next(reference for reference in store.references() if reference.startswith("tap"))
    assert [store.exceeds(tap, keep) for keep in ("screens", "crops", "none")] == [False, True, True]

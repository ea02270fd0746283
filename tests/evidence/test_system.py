from dataclasses import replace

import pytest

from replay.evidence.system import is_bar
from tests.evidence.drawing import node, screen


@pytest.mark.parametrize(
    ("package", "box", "expected"),
    [
        ("com.android.systemui", (0, 0, 720, 48), True),
        ("com.android.systemui", (640, 0, 720, 1280), True),
        ("com.google.android.apps.nexuslauncher", (0, 1184, 720, 1280), True),
        ("com.android.systemui", (0, 0, 720, 1280), False),
        ("com.android.systemui", (620, 400, 720, 880), False),
        ("app", (0, 1184, 720, 1280), False),
    ],
    ids=["status bar", "side bar", "taskbar", "shade", "volume panel", "an app's strip"],
)
def test_a_bar_is_thin_at_an_edge_and_the_systems(package, box, expected):
    assert is_bar(replace(node("FrameLayout", box), package=package), screen()) is expected

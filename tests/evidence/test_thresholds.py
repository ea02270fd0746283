from collections import Counter

from replay.evidence import thresholds
from replay.evidence.thresholds import conflicts, effects, locating, vision


def test_each_threshold_has_a_name_of_its_own():
    names = Counter(
        name for module in (conflicts, effects, locating, vision) for name in vars(module) if name.isupper()
    )
    assert [name for name, count in names.items() if count > 1 or not hasattr(thresholds, name)] == []

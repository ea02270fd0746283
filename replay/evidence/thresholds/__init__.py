"""The thresholds of `evidence`, each with its reason.

They are filed by subject but share one namespace, so `thresholds.NAME` means the same everywhere. The weights by which
controls are ranked are apart from them, in `signals`.
"""

# ruff: noqa: F403
from replay.evidence.thresholds.conflicts import *
from replay.evidence.thresholds.effects import *
from replay.evidence.thresholds.locating import *
from replay.evidence.thresholds.vision import *

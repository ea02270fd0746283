"""The outline that an agent gets of each real capture: its size, and whether it holds the labelled targets."""

import json
import os
import statistics
import sys
from collections import Counter
from pathlib import Path

from replay.agent.views import View
from replay.evidence.controls import control_of, shown_boxes
from replay.evidence.selectors.describe import touched_control
from replay.evidence.selectors.select import find_all
from replay.scenario.load import parse_target
from replay.screen import Screen

SHARED = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared")


def targets(folder):
    """For each capture, its labelled touches and its selectors of visible nodes."""
    cases, found = json.loads((folder / "cases.json").read_text()), {}
    for case in cases["unchanged"] + cases["moved"] + cases["absent"]:
        found.setdefault(case["recorded"], set()).add(tuple(case["point"]))
    for case in cases["visible"]:
        found.setdefault(case["live"], set()).add(json.dumps(case["selector"]))
    return found


def line_for(target, view):
    """The entry for the target's control; None if there is none, and False if the tree has no node for it."""
    screen = view.masked
    if isinstance(target, str):
        nodes = [node for node in find_all(parse_target(target), screen) if node in shown_boxes(screen)]
        owners = [control.node if (control := control_of(node, screen)) else node for node in nodes]
    else:
        control = touched_control(screen, target)
        owners = [control.node] if control else []
    return next((entry for entry in view.entries if entry.node in owners), None) if owners else False


def measure(folder):
    shares, counts, missing, labelled = [], Counter(), [], targets(folder)
    for tree in sorted((folder / "captures").glob("*.xml")):
        screen = Screen.load(tree, next(path for path in tree.parent.glob(f"{tree.stem}.*") if path != tree))
        view = View(screen, screen, 1)
        shares.append(len(view.outline.encode()) / tree.stat().st_size)
        counts.update(captures=1, pictures=view.has_gap)
        for target in labelled.get(tree.stem, ()):
            entry = line_for(target, view)
            counts["no node" if entry is False else "held" if entry else "missing"] += 1
            if entry is None:
                missing.append((tree.stem, target))
            elif entry and entry.words.endswith(("(covered)", "(not drawn)")):
                counts["held, but called hidden"] += 1
            elif entry is False and not view.has_gap:
                counts["no node, and no picture"] += 1
    return shares, counts, missing


def main():
    shares, counts, missing = measure(SHARED / "screens")
    print(f"The outline is {statistics.median(shares):.1%} of the XML at the median, and {max(shares):.1%} at most.")
    print(*(f"{name}: {count}" for name, count in counts.items()), *missing, sep="\n")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main())

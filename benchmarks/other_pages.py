"""Look for each tapped control of ../shared/flows on the other pages of its app, which lack its label.

    python benchmarks/other_pages.py

Any match is listed. It is a wrong touch, unless the label was a value, such as an address.
"""

import json
import os
from collections import defaultdict
from functools import cache
from pathlib import Path

from replay import Refusal, Screen, describe, locate
from replay.evidence.matching.features import index_of
from replay.evidence.selectors.target import show
from replay.evidence.touch import control_at

FLOWS = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared") / "flows"


@cache
def screen_of(capture: str) -> Screen:
    return Screen.load(FLOWS / "captures" / f"{capture}.xml")


def main() -> None:
    flows, pages = json.loads((FLOWS / "flows.json").read_text(encoding="utf-8"))["flows"], defaultdict(dict)
    for flow in flows:
        pages[flow["app"]] |= dict.fromkeys(flow["captures"])
    tried = found = 0
    for flow in flows:
        for capture, step in zip(flow["captures"], flow["steps"], strict=False):
            recorded = screen_of(capture)
            control = control_at(recorded, tuple(step["point"])) if step["do"] == "tap" else None
            if control is None or not (member := index_of(recorded).of[control]).worded:
                continue
            target = describe(recorded, *step["point"])
            for other in (one for one in pages[flow["app"]] if member.name not in index_of(screen_of(one)).by_label):
                tried += 1
                try:
                    match = locate(target, screen_of(other))
                except Refusal:
                    continue
                found += 1
                print(f"{flow['id']}: {show(target)} on {other}: {match.explanation[:100]}")
    print(f"{found} matches in {tried} tries")


if __name__ == "__main__":
    main()

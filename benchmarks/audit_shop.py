"""The audit on the virtual shop: which profiles show each seeded fault, and what an audit adds to a run's time.

python benchmarks/audit_shop.py seeded
python benchmarks/audit_shop.py time [PAIRS]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from replay import virtual

ROOT = Path(__file__).parents[1]
# By fault: its kind, and the profiles whose size, font, theme or language bring it out.
SEEDED = {
    "fixed-size": ("cut-off", {"large-text"}),
    "fixed-offset": ("overlap", {"large-text"}),
    "no-insets": ("out-of-view", {name for name, one in virtual.PROFILES.items() if not one.gestures}),
    "untranslated": ("untranslated", {"translated"}),
    "raw-key": ("raw-key", {"translated"}),
    "placeholder": ("placeholder", {"translated"}),
    "no-label": ("no-label", {"tablet"}),
    "small-target": ("small-target", {"small"}),
    "fixed-colour": ("low-contrast", {"dark"}),
}

# The shop has findings of two kinds by itself, so the seeded ones are told by a part of the element's name.
NAMES = {"small-target": "sign", "low-contrast": "tagline"}


def run(project, *arguments):
    """What it printed, and how long it took from the outside."""
    began = time.monotonic()
    command = [sys.executable, "-m", "replay", "run", "--json", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, check=False)
    return json.loads(done.stdout), time.monotonic() - began


def seeded(project):
    found, others = defaultdict(set), defaultdict(set)
    for profile in virtual.PROFILES:
        device = "+".join((f"virtual:{profile}", *SEEDED))
        for finding in run(project, "scenarios/checkout.yaml", "--audit", "-d", device)[0]["findings"]:
            kind, element = finding["kind"], finding["element"]
            fault = next(
                (name for name, one in SEEDED.items() if one[0] == kind and NAMES.get(kind, "") in element.lower()),
                None,
            )
            (found[fault] if fault else others[f"{kind}: {element}"]).add(profile)
    for fault, (_, expected) in SEEDED.items():
        print(f"{fault}: {'right' if found[fault] == expected else 'WRONG'}: {', '.join(sorted(found[fault]))}")
    print("The shop's own:", *(f"{name} ({len(where)} profiles)" for name, where in sorted(others.items())), sep="\n  ")
    return any(found[fault] != expected for fault, (_, expected) in SEEDED.items())


def timed(project, pairs):
    """Each pair is one run with an audit and one without, in changing order."""
    ratios, verdicts = [], set()
    for pair in range(pairs):
        seconds = {}
        for audit in (pair % 2, 1 - pair % 2):
            printed, seconds[audit] = run(
                project, "scenarios/checkout.yaml", "-d", "virtual:phone", *["--audit"] * audit
            )
            verdicts.add(tuple(step["status"] for result in printed["results"] for step in result["steps"]))
        ratios.append(seconds[1] / seconds[0])
        print(f"{seconds[0]:.2f} s, audited {seconds[1]:.2f} s; load {os.getloadavg()[0]:.1f}")
    print(f"ratio: median {statistics.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")
    print("the verdicts are the same" if len(verdicts) == 1 else "THE VERDICTS DIFFER")
    return len(verdicts) != 1


def main():
    with tempfile.TemporaryDirectory() as project:
        for folder in ("scenarios", "snapshots"):
            shutil.copytree(ROOT / folder, Path(project, folder))
        return seeded(project) if sys.argv[1:] == ["seeded"] else timed(project, int((sys.argv[2:] or [10])[0]))


if __name__ == "__main__":
    sys.exit(main())

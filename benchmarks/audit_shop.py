"""The audit on the virtual shop: which profiles show each seeded fault, and what an audit adds to a run's time.

python benchmarks/audit_shop.py seeded
python benchmarks/audit_shop.py time [PAIRS [LATENCY]]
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
MAIN = """import functools, sys, replay.virtual as virtual, replay.cli.main as cli
virtual.start = functools.partial(virtual.start, latency={!r})
sys.exit(cli.main(sys.argv[1:]))"""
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


def run(project, *arguments, latency=None):
    """What it printed, how long it took from the outside, and its CPU time, which includes the virtual phone's."""
    began, before = time.monotonic(), os.times()
    command = [sys.executable, "-c", MAIN.format(latency), "run", "--json", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, check=False)
    return json.loads(done.stdout), time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4])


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


def timed(project, pairs, latency):
    """Each pair is one run with an audit and one without, in changing order."""
    ratios, verdicts = defaultdict(list), set()
    for pair in range(pairs):
        runs = {}
        for audit in (pair % 2, 1 - pair % 2):
            words = "scenarios/checkout.yaml", "-d", "virtual:phone", *["--audit"] * audit
            printed, *runs[audit] = run(project, *words, latency=latency)
            verdicts.add(tuple(step["status"] for step in printed["results"][0]["steps"]))
        for name, plain, audited in zip(("time", "CPU"), runs[0], runs[1], strict=True):
            ratios[name].append(audited / plain)
            print(f"{name} {plain:.2f} s, audited {audited:.2f} s; ", end="")
        print(f"load {os.getloadavg()[0]:.1f}")
    for name, found in ratios.items():
        print(f"{name}: median ratio {statistics.median(found):.2f}, from {min(found):.2f} to {max(found):.2f}")
    print("the verdicts are the same" if len(verdicts) == 1 else "THE VERDICTS DIFFER")
    return len(verdicts) != 1


def main():
    with tempfile.TemporaryDirectory() as project:
        for folder in ("scenarios", "snapshots"):
            shutil.copytree(ROOT / folder, Path(project, folder))
        part, pairs, *latency = *sys.argv[1:], *["6"] * (len(sys.argv) == 2)
        return seeded(project) if part == "seeded" else timed(project, int(pairs), next(iter(latency), None))


if __name__ == "__main__":
    sys.exit(main())

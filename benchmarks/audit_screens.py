"""The audit on the real captures of ../shared/screens: findings for each screen, and sheets of samples to judge.

    python benchmarks/audit_screens.py --seed 1 --sheets /some/folder

A sheet shows 30 findings of one kind, chosen by the seed, each beside its recorded self if it has one. The apps are
split in two by their names, so that rules can be made on one half and judged on the other.
"""

import argparse
import json
import os
import random
import statistics
import time
import zlib
from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageDraw

from replay.audit.checks import examine
from replay.audit.view import View
from replay.evidence.page import page_of
from replay.results.findings import marked_crop
from replay.scenario.snapshots import pictures
from replay.screen import Screen

SHARED = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared")
# A capture has no density. These follow from the 24 dp status bars and 48 dp buttons of the captures of each size.
DENSITIES = {(540, 960): 180, (768, 1280): 320, (1080, 1920): 420, (1920, 1080): 420, (2600, 1600): 320}
DENSITIES[800, 1800] = 320
SAMPLES, CELL = 30, (300, 200)


def load(name):
    image = next(path for path in SHARED.glob(f"*/captures/{name}.*") if path.suffix != ".xml")
    with Image.open(image) as opened:
        density = DENSITIES.get(opened.size)
    return Screen.load(image.with_suffix(".xml"), image, density=density)


def stored(name):
    """As a snapshot keeps it, reduced and compressed."""
    screen = load(name)
    return screen.with_pixels(pictures.assemble(screen.size, pictures.reduce(screen.pixels), ()))


def sheet(samples, path):
    """Each sample is a title, a screen, its recording or None, and a sighting."""
    page = Image.new("RGB", (5 * CELL[0], -(-len(samples) // 5) * CELL[1]), "#ccc")
    for number, (title, screen, recorded, sighting) in enumerate(samples):
        x, y = number % 5 * CELL[0], number // 5 * CELL[1]
        crops = [marked_crop(screen, sighting.box)]
        crops += [marked_crop(recorded, sighting.recorded_box)] if recorded and sighting.recorded_box else []
        for at, crop in enumerate(crops):
            crop.thumbnail((CELL[0] - 6, 156 // len(crops)))
            page.paste(crop, (x, y + 42 + at * 79))
        finding = sighting.finding()
        words = f"{number + 1} {title}\n{finding.element[:52]}\n{finding.detail[:54]}".replace("×", "x")
        ImageDraw.Draw(page).text((x, y), words, "black", font_size=11, spacing=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    page.save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", choices=("screens", "flows"), default="screens")
    parser.add_argument("--half", type=int, choices=(0, 1))
    parser.add_argument("--sheets", type=Path)
    arguments = parser.parse_args()
    cases = json.loads((SHARED / "screens/cases.json").read_text())["moved"]
    pairs = {(case["live"], case["recorded"]) for case in cases} | {(case["recorded"], case["live"]) for case in cases}
    found, counts, seconds = defaultdict(dict), [], []
    for name in sorted(path.stem for path in (SHARED / arguments.corpus / "captures").glob("*.xml")):
        screen = load(name)
        app = page_of(screen).package
        if arguments.half not in (None, zlib.crc32(app.encode()) % 2):
            continue
        began = time.process_time()
        alone = examine(View(screen))
        seconds.append(time.process_time() - began)
        counts.append(len(alone))
        seen = [(None, sighting) for sighting in alone]
        # Against its own stored picture, any finding of layout is false.
        for recorded in (name, *sorted(other for live, other in pairs if live == name)):
            view = View(screen, stored(recorded))
            seen += [(recorded, one) for one in examine(view, ("cut-off", "overlap", "out-of-view", "low-contrast"))]
        for recorded, sighting in seen:
            found[sighting.kind].setdefault((app, sighting.finding().element), (name, recorded, sighting))
    print(f"{len(counts)} screens, {statistics.median(seconds) * 1000:.0f} ms each at the median")
    print(
        f"findings on one: median {statistics.median(counts)}, mean {statistics.mean(counts):.1f}, most {max(counts)}"
    )
    print(f"screens with none: {counts.count(0)}")
    for kind, causes in sorted(found.items()):
        print(f"{kind}: {len(causes)} causes in {len({app for app, _ in causes})} apps")
        if arguments.sheets:
            samples = random.Random(arguments.seed).sample(list(causes.values()), min(SAMPLES, len(causes)))
            samples = [(name, load(name), other and stored(other), one) for name, other, one in samples]
            sheet(samples, arguments.sheets / f"{kind}.png")


if __name__ == "__main__":
    main()

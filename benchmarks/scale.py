"""Measure start-up, and what ten times the usual size costs. It needs a POSIX host, for the resident size.

python benchmarks/scale.py [help] [tree] [steps] [collect] [devices]
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from phones import PhoneProcess

import replay
from replay.device.pool import DevicePool
from replay.playback.cases import Case
from replay.playback.events import Event, StepFinished
from replay.playback.player import Player
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.runner.threads import run_cases
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings

ROOT = Path(__file__).parents[1]
CHECKOUT = ROOT / "scenarios" / "checkout.yaml"
ROW_HEIGHT = 100
NODES_A_ROW = 4


def median_seconds(work: Callable[[], object], rounds: int, clock: Callable[[], float] = time.perf_counter) -> float:
    times = []
    for _ in range(1 + rounds):
        began = clock()
        work()
        times.append(clock() - began)
    return statistics.median(times[1:])


def start_up() -> None:
    command = [shutil.which("replay", path=Path(sys.executable).parent) or "replay", "--help"]
    seconds = median_seconds(lambda: subprocess.run(command, capture_output=True, check=True), 9)
    print(f"replay --help: {seconds:.3f} s")


def long_list(rows: int, *, offset: int = 0, added: int | None = None) -> str:
    """Rows with a name, a note and identical buttons, as a long web page or an unrecycled list gives."""

    def node(kind: str, name: str, text: str, left: int, right: int, top: int, inner: str = "") -> str:
        return (
            f'<node class="android.widget.{kind}" package="app" resource-id="app:id/{name}" text="{text}" '
            f'enabled="true" clickable="{str(kind == "Button").lower()}" '
            f'bounds="[{left},{top}][{right},{top + ROW_HEIGHT}]">{inner}</node>'
        )

    def row(number: int) -> str:
        top = offset + number * ROW_HEIGHT
        name = "".join("abcdefghij"[int(digit)] + "o" for digit in f"{number:04}").title()
        parts = node("TextView", "name", name, 0, 400, top)
        parts += node("TextView", "note", "In the basket" if number == added else "In stock", 400, 800, top)
        return node("LinearLayout", "row", "", 0, 1080, top, parts + node("Button", "add", "Add", 800, 1080, top))

    height = offset + rows * ROW_HEIGHT
    frame = f'<node class="android.widget.ListView" package="app" enabled="true" bounds="[0,0][1080,{height}]">'
    return f"<hierarchy>{frame}{''.join(map(row, range(rows)))}</node></hierarchy>"


def one_step(folder: Path, row: int) -> None:
    before, after, live, live_after = (replay.Screen.load(folder / f"{number}.xml") for number in range(4))
    match = replay.locate(replay.describe(before, 900, row * ROW_HEIGHT + 50), live)
    if match.point[1] // ROW_HEIGHT != row + 1:
        raise SystemExit(f"the wrong row was found: {match.explanation}")
    replay.verify(replay.describe_effect(before, after), live, live_after)


def trees() -> None:
    for nodes in (1_000, 10_000):
        rows, row = nodes // NODES_A_ROW, 7
        with tempfile.TemporaryDirectory() as name:
            variants = [(offset, added) for offset in (0, ROW_HEIGHT) for added in (None, row)]
            for number, (offset, added) in enumerate(variants):
                Path(name, f"{number}.xml").write_text(long_list(rows, offset=offset, added=added))
            seconds = median_seconds(lambda name=name, row=row: one_step(Path(name), row), 3, time.process_time)
        print(f"{nodes:6} nodes: {seconds:.2f} s to load four trees, describe, locate, derive the effect and verify")


def resident_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def steps() -> None:
    """Each copy of the checkout has snapshots of its own, so that no cache can stand in for them."""
    with tempfile.TemporaryDirectory() as name, PhoneProcess("phone") as phone, DevicePool() as pool:
        folder, copies = Path(name), range(-(-500 // len(load_scenario(CHECKOUT).steps)))
        (folder / "scenarios").mkdir()
        for copy in copies:
            shutil.copy(CHECKOUT, folder / "scenarios" / f"part{copy}.yaml")
            shutil.copytree(ROOT / "snapshots" / "checkout", folder / "snapshots" / f"part{copy}")
        path = folder / "scenarios" / "long.yaml"
        path.write_text("steps:\n" + "".join(f"  - run: part{copy}.yaml\n" for copy in copies))
        device, taken = pool.attach(phone), 0
        began, cpu = time.perf_counter(), time.process_time()

        def count(event: Event) -> None:
            nonlocal taken
            if isinstance(event, StepFinished) and (taken := taken + 1) in (50, 250, 500):
                seconds, work = time.perf_counter() - began, time.process_time() - cpu
                print(f"{taken:6} steps: {seconds:.1f} s, {work:.1f} s of CPU, peak {resident_megabytes():.0f} MB")

        if failure := Player(device, load_settings(path), listeners=[count]).play(load_scenario(path)).failure:
            raise SystemExit(failure.message)


def collecting() -> None:
    for count in (200, 2_000):
        with tempfile.TemporaryDirectory() as name:
            for number in range(count):
                path = Path(name, "scenarios", f"area{number // 50}", f"flow{number}.yaml")
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT, path)
            command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "--replay-device=virtual:phone"]
            seconds = median_seconds(partial(subprocess.run, command, cwd=name, capture_output=True, check=True), 1)
        print(f"{count:6} scenarios: pytest collects them in {seconds:.1f} s")


def devices() -> None:
    case = Case(load_scenario(CHECKOUT), replace(load_settings(CHECKOUT), timeout=60))
    for count in (1, 2, 16):  # The first only warms up.
        with tempfile.TemporaryDirectory() as name, Runner(RunOptions(), Path(name)) as runner:
            runner.pool = DevicePool(PhoneProcess)
            began, cpu = time.perf_counter(), time.process_time()
            run_cases(runner, [case], ["virtual:phone"] * count)
            seconds, work = time.perf_counter() - began, time.process_time() - cpu
        passed = sum(result.status == "passed" for result in runner.results)
        if count > 1:
            print(f"{count:6} devices: {passed} passed in {seconds:.1f} s, with {work:.1f} s of the driver's CPU")


if __name__ == "__main__":
    parts = {"help": start_up, "steps": steps, "tree": trees, "collect": collecting, "devices": devices}
    if unknown := set(sys.argv[1:]) - set(parts):
        raise SystemExit(f"There is no part {unknown.pop()!r}.\n{__doc__}")
    for part, measure in parts.items():
        if part in sys.argv[1:] or not sys.argv[1:]:
            measure()

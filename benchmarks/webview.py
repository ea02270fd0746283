"""Record a web page's flow by finger, and replay it on other sizes, with faults, and without DevTools.

    python -m benchmarks.webview

Real Chromium draws the page behind a virtual phone, whose tree has only a bare WebView. The page itself tells what was
booked. It exits with 1 if a run is not judged rightly.
"""

import os
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from replay.device.pool import DevicePool
from replay.scenario.settings import load_settings
from tests.device.webview import flows, rig

# Each fault, with the step that it must fail.
FAULTS = {"": None, "cover": "5", "message": "6"}
RUNS = [(profile, "", debuggable) for debuggable in (True, False) for profile in ("phone", "small", "tablet")]
RUNS += [("small", fault, debuggable) for debuggable in (True, False) for fault in FAULTS if fault]


def main(folder: Path) -> int:
    os.environ |= {"PASSWORD": flows.PASSWORD, "REPLAY_STATE_DIR": str(folder / "state")}
    (folder / "project").mkdir()
    (folder / "project" / "pyproject.toml").write_text("[tool.android-replay]\ntimeout = 20\n")
    settings, wrong = load_settings(folder / "project"), 0
    path = settings.scenarios / "book.yaml"

    @contextmanager
    def attached(profile, fault="", debuggable=True, steady=True):
        with (
            chromium.phone(profile, f"booking.html?fault={fault}", debuggable=debuggable) as phone,
            DevicePool() as pool,
        ):
            yield pool.attach(phone, name=f"virtual:{profile}", steady=steady), phone

    with ExitStack() as stack:
        chromium = rig.Chromium(folder / "chromium")
        stack.callback(chromium.close)
        with attached("phone", steady=False) as (device, phone):
            flows.record_booking(device, phone, settings, path)
            print(path.read_text())
            print(f"a reading takes {median(_seconds(device) for _ in range(21)):.3f} s")
        for profile, fault, debuggable in RUNS:
            with attached(profile, fault, debuggable) as (device, phone):
                result = flows.play(device, settings, path)
                booked = phone.web.pages[0].evaluate("window.booked")
            failed = next((step.number for step in result.steps if step.failure), None)
            is_right = failed == FAULTS[fault] and booked == (None if fault == "cover" else flows.BOOKED)
            wrong += not is_right
            unchecked = sum(step.unchecked for step in result.steps)
            run = f"{profile:7}{'DevTools' if debuggable else 'pixels':9}{fault or 'sound':8}"
            print(f"{run}{'right' if is_right else 'WRONG'}: {result.status}, {unchecked} unchecked")
            if result.failure:
                print("   ", " ".join(result.failure.message.partition(": ")[2].split())[:240])
    saved = (file.read_bytes() for file in settings.root.rglob("*") if file.is_file())
    return int(bool(wrong) or any(flows.PASSWORD.encode() in content for content in saved))


def _seconds(device) -> float:
    began = time.perf_counter()
    device.read(pixels=False)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        raise SystemExit(main(Path(name)))

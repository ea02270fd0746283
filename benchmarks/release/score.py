"""Give a recorded suite a new release of its app, and count the runs, decisions and hand edits that mend it.

    python benchmarks/release/score.py [SCENARIO...] [--work FOLDER] [-v]

The app is I Hate Money, in the browser of ../shared/live. apps/budget_release.py rewords four texts, renames a button,
adds a required field and gets one price wrong. The reviewer here knows that list, and decides each entry by its number.
The field is recorded once, in the first scenario. An entry that is none of these changes counts as a hand edit.
"""

import argparse
import io
import os
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import yaml
from playwright.sync_api import sync_playwright

from replay.agent.runs import HeldDevice
from replay.cli.main import main as replay
from replay.device.actions import Tap
from replay.record.fields import focused_field
from replay.record.session import RecordingSession
from replay.results.reader import read_run
from replay.review.entries import PageReview
from replay.runner.options import RunOptions
from replay.runner.runner import Runner
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings

HERE = Path(__file__).resolve().parent
LIVE = Path(os.environ.setdefault("REPLAY_SHARED", str(HERE.parents[2] / "shared"))) / "live"
os.environ["LIVE_SUBJECT"] = str(HERE.parent / "live_subject.py")
sys.dont_write_bytecode = True
sys.path.insert(0, str(LIVE))
import score as live  # noqa: E402
from phone import BrowserPhone, Profile  # noqa: E402
from sites import Sites  # noqa: E402

CHANGES = {
    "the price": "2,000.00",
    "the field": "Receipt|receipt",
    "the button": "Apply",
    "a heading": "Change this person",
    "a message": "Your bill was saved",
    "a message with a name": "is up to date",
    "a column": "Who owes",
}
MOST_RUNS = 6


class PatientRecording(live.subject.Recording):
    """A person sees a page load before going on, however busy the host is."""

    def tap(self, point):
        device = self._session.device
        perform, page = device.perform, device._browser.page
        device.perform = lambda action: (perform(action), page.wait_for_timeout(1000), page.wait_for_load_state())
        super().tap(point)
        del device.perform


live.subject.Recording = PatientRecording


def run_suite(device, names):
    """The run's folder, and the scenarios that failed."""
    with Runner(RunOptions(device=[device.name], renew=True), Path.cwd()) as runner:
        for name in names:
            for case in runner.cases(load_scenario(Path("scenarios", f"{name}.yaml").absolute())):
                runner.play(case, HeldDevice(device))
        runner.finish(io.StringIO())
        return runner.folder, {one.path.stem: one.failure for one in runner.results if one.status != "passed"}


def record_field(phone, name):
    """Just before the step that sends the form, whose number is returned."""
    path = Path("scenarios", f"{name}.yaml").absolute()
    session = RecordingSession.open(live.subject.BrowserDevice(phone), load_settings(Path.cwd()), path)
    number = len(session.recorder.steps)
    session.resume(number - 1, past_changes=True)
    box = phone.page.locator("#receipt").bounding_box()
    point = tuple(
        round((box[at] + box[side] / 2) * phone.profile.scale) for at, side in (("x", "width"), ("y", "height"))
    )
    session.act(Tap(point), session.look())
    session.type(focused_field(screen := session.look()), "R-1", screen, enter=False)
    session.seal()
    return number


def review(folder, counts, say):
    """Decide each open entry. Whether any was accepted."""
    accepted = False
    for entry in (one for one in entries(folder) if not one.state and one.title != "The app stayed on its page"):
        new = " ".join(line for _, line in entry.lines)
        change = next((name for name, words in CHANGES.items() if re.search(words, new)), None)
        change = None if entry.title == "The page has changed" else change
        if change == "the field" and entry.title != "A new step" and not counts["recorded"]:
            continue  # Its label is decided with the step.
        counts[change or "hand edits"] += 1
        if change:
            status = command("--reject" if change == "the price" else "--accept", entry.number, say=say)
            counts["hand edits"] += bool(status)
            accepted |= change != "the price"
    return accepted


def entries(folder):
    return [SimpleNamespace(**one) for one in PageReview(read_run(folder), load_settings(Path.cwd())).entries()]


def command(*arguments, say):
    with redirect_stdout(io.StringIO()) as said:
        status = replay(["review", *map(str, arguments)])
    say(said.getvalue())
    return status


def mend(phone, names, say):
    device, counts = live.subject.BrowserDevice(phone), Counter()
    for runs in range(1, MOST_RUNS + 1):
        began = time.monotonic()
        folder, failed = run_suite(device, names)
        print(f"run {runs}: {len(failed)} of {len(names)} red, {time.monotonic() - began:.0f} s", flush=True)
        command("--list", say=say)
        has_changed = review(folder, counts, say)
        if not counts["recorded"] and any("Receipt" in str(entry.lines) for entry in entries(folder)):
            counts["recorded"] += 1
            command("--offer", f"{names[0]}:{record_field(phone, names[0])}", "--list", say=say)
            has_changed = review(folder, counts, say) or True
        if not has_changed:
            break
    for name, failure in failed.items():
        print(f"still red: {name}: {failure.reason}; seen: {failure.seen}")
    print(f"{runs} runs, {counts['recorded']} recorded step, {counts['hand edits']} hand edits")
    print("decisions:", ", ".join(f"{counts[name]} for {name}" for name in CHANGES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help="the first must add a bill as its last step")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "replay-release"))
    parser.add_argument("-v", action="store_true", help="print each review")
    options = parser.parse_args()
    flows = yaml.safe_load((HERE / "flows.yaml").read_text(encoding="utf-8"))["scenarios"]
    names, project = options.names or list(flows), options.work / "project"
    shutil.rmtree(project, ignore_errors=True)
    (project / "scenarios").mkdir(parents=True)
    (project / "pyproject.toml").write_text("[tool.android-replay]\ntimeout = 4\n")
    with Sites(options.work, HERE) as sites, sync_playwright() as playwright:
        url = sites.url({"server": "budget_release"})
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with closing(BrowserPhone(browser, Profile(392, 800, 1.5), url)) as phone:
            done = "!document.querySelector('.modal-open')"  # A form that was not sent stays open.
            for name in names:
                live.record(phone, {"steps": flows[name], "done": done}, project / "scenarios" / f"{name}.yaml")
            urlopen(url.replace("fresh", "release")).close()
            with chdir(project):
                mend(phone, names, print if options.v else lambda _: None)


if __name__ == "__main__":
    main()

"""Paste back whatever a report offers to copy, for each fault of the virtual phone, and see that it keeps its promise.

    python -m benchmarks.advice [PROFILE+FAULT...]

The offers are read from the page, in Chromium. Commands are given in another folder than the run's.

    Run it again      fails at the same step, in the same way
    replay inspect    lists the saved screen
    Accept it         is accepted, and the step no longer drifts
    a selector        in the failed step, touches the control that it was offered for
"""

import argparse
import io
import json
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from replay import virtual
from replay.cli.main import main as replay_main
from replay.screen import Rect

REPOSITORY = Path(__file__).parents[1]
SCENARIO = Path("scenarios/checkout.yaml")
SPECS = [*(f"phone+{fault}" for fault in virtual.FAULTS), "translated+twin", "compose+twin", "small+redesign"]

Result = dict[str, Any]


@dataclass(frozen=True)
class Offer:
    text: str
    kept: bool


def try_offers(spec: str, folder: Path, page: Page, *, steps: int | None = None, timeout: float = 8) -> list[Offer]:
    """With `steps`, the scenario ends after that many."""
    shutil.copytree(REPOSITORY / "snapshots/checkout", folder / "snapshots/checkout")
    (folder / SCENARIO).parent.mkdir()
    (folder / "pyproject.toml").write_text("[tool.android-replay]\n")
    text = "\n  - ".join((REPOSITORY / SCENARIO).read_text().split("\n  - ")[: steps and steps + 1]) + "\n"
    # Without its --var, the run would end in another way.
    text = text.replace(f"app: {virtual.PACKAGE}", "app: ${build}\nvariables: {build: not.installed}")
    (folder / SCENARIO).write_text(text)
    command = f"replay run {SCENARIO} -d virtual:{spec} --var build={virtual.PACKAGE} --timeout {timeout}"
    with chdir(folder):
        first = _result_of(command)
    if first is None or first["verdict"] == "passed":
        return []
    offers = []
    (report,) = folder.glob("replay-results/*/report.html")
    for position, offered in _offers_on(page, report, first):
        with tempfile.TemporaryDirectory() as copy, chdir(shutil.copytree(folder, f"{copy}/project") + "/scenarios"):
            offers.append(Offer(offered, _keeps_its_promise(offered, first, position, command)))
    return offers


def _offers_on(page: Page, report: Path, result: Result) -> Iterator[tuple[int, str]]:
    """Each text that has a Copy button, with the position of its step. A match's rivals have their own tab."""
    for position, step in enumerate(result["steps"] or [{"status": "failed"}]):
        if step["status"] in ("failed", "drift"):
            page.goto("about:blank")
            page.goto(f"{report.as_uri()}#0/{position}")
            page.locator(".verdict").wait_for()
            yield from ((position, text) for text in page.locator(".command code").all_text_contents())


def _keeps_its_promise(offered: str, first: Result, position: int, command: str) -> bool:
    if offered.startswith("replay run"):
        again = _result_of(offered)
        return again is not None and _ending(again) == _ending(first)
    if offered.startswith("replay inspect"):
        return _paste(offered)[0] == 0
    if offered.startswith("replay review"):
        after = _result_of(command) if _paste(offered)[0] == 0 else None
        return after is not None and after["steps"][position]["status"] == "passed"
    step = first["steps"][position]
    path, line = Path(SCENARIO.name), step["place"]["line"]
    lines = path.read_text().splitlines()
    lines[line - 1] = re.sub(r"(?<=: ).*", lambda _: offered, lines[line - 1], count=1)
    path.write_text("\n".join(lines))
    after = _result_of(command)
    if after is None:
        return False
    candidates = [*(step["failure"]["candidates"] if step["failure"] else ()), *step["rivals"]]
    now = after["steps"][position]
    meant = Rect(*next(one["box"] for one in candidates if one["selector"] == offered))
    return now["acted"] and meant.holds(now["point"])


def _ending(result: Result) -> tuple[object, ...]:
    return result["status"], len(result["steps"]), result["failure"] and result["failure"]["kind"]


def _result_of(command: str) -> Result | None:
    """None if the run never began, as on a phone that is locked."""
    printed = _paste(f"{command} --json")[1]
    return json.loads(printed)["results"][0] if printed else None


def _paste(command: str) -> tuple[int, str]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        return replay_main(shlex.split(command)[1:]), printed.getvalue()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("specs", nargs="*", metavar="PROFILE+FAULT")
    offers: list[Offer] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for spec in parser.parse_args().specs or SPECS:
            with tempfile.TemporaryDirectory() as folder:
                offers += (tried := try_offers(spec, Path(folder).resolve(), page))
            print(spec if tried else f"{spec}: nothing is offered", flush=True)
            for offer in tried:
                print(f"  {'kept  ' if offer.kept else 'BROKEN'}  {offer.text}", flush=True)
    print(f"{sum(offer.kept for offer in offers)} of {len(offers)} offers kept their promise")
    return 0 if all(offer.kept for offer in offers) else 1


if __name__ == "__main__":
    sys.exit(main())

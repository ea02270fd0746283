"""`replay doctor`: check a device, and name the fix for each problem."""

import argparse
import io
import json
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, cast

from replay.base.errors import DeviceError, UsageError
from replay.base.files import write_whole
from replay.base.text import printable
from replay.cli import connect
from replay.device.specs import is_appium

if TYPE_CHECKING:
    from replay.cli.diagnosis.android import CheckResult
    from replay.device.adb.transcript import Transcript
    from replay.device.android.driver import AndroidDevice
    from replay.device.appium.device import AppiumDevice
    from replay.device.pool import DevicePool
    from replay.screen import Screen

# What the driver parses.
_OUTPUTS = {
    "getevent-lp.txt": ("getevent", "-lp"),
    "window-displays.txt": ("dumpsys", "window", "displays"),
    "window-windows.txt": ("dumpsys", "window", "windows"),
    "window-policy.txt": ("dumpsys", "window", "policy"),
    "wm-size.txt": ("wm", "size"),
    "wm-density.txt": ("wm", "density"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    connect.add_device_argument(parser)
    summary = "also try each assumption of the driver, on Settings; this turns the screen and types in its search box"
    parser.add_argument("--conformance", action="store_true", help=summary)
    summary = "save the findings and the device's own output for a bug report, with no screenshot and no text of apps"
    parser.add_argument("--bundle", type=Path, metavar="ZIP", help=summary)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def main(arguments: argparse.Namespace) -> int:

    from replay.device.adb.transcript import Transcript
    from replay.scenario.settings import load_settings

    if arguments.bundle and arguments.bundle.exists():
        raise UsageError(f"{arguments.bundle} exists; name a new file for the bundle")
    spec = arguments.device or next(iter(load_settings(Path.cwd()).devices), "")
    findings: list[CheckResult] = []
    files: dict[str, str] = {}
    transcript = Transcript() if arguments.conformance else None
    with connect.device_pool(transcript.relay if transcript else None) as pool:
        for result in _examine(pool, spec, files if arguments.bundle else None, transcript):
            findings.append(result)
            if not arguments.json:
                _print(result)
        if transcript and arguments.bundle:
            files["answers.json"] = transcript.to_json()
    report = json.dumps({"version": version("android-replay"), "findings": list(map(asdict, findings))}, indent=2)
    failed = sum(result.status == "failed" for result in findings)
    if arguments.bundle:
        _save_bundle(arguments.bundle, {"findings.json": report, **files})
    if arguments.json:
        print(report)
    else:
        print(f"\nChecks that failed: {failed}." if failed else "\nThe device is fit to replay on.")
        if arguments.bundle:
            print(printable(f"Bundle: {arguments.bundle}. It names the apps that have windows open."))
    return DeviceError.exit_status if failed else 0


def _examine(
    pool: "DevicePool", spec: str, files: dict[str, str] | None, transcript: "Transcript | None"
) -> "Iterator[CheckResult]":
    from replay.cli.diagnosis.android import CheckResult, DoctorChecks, failure
    from replay.cli.diagnosis.conformance import Conformance
    from replay.device.android.driver import AndroidDevice

    began = time.perf_counter()
    try:
        device = pool.open(spec)
    except DeviceError as error:
        yield failure("connection", error)
        return
    traits = device.traits
    what = f"{traits.manufacturer} {traits.model}, API {traits.sdk}, {traits.density} dpi, {traits.locale}"
    yield CheckResult(
        "connection", "ok", f"authorised: {what}", milliseconds=round((time.perf_counter() - began) * 1000)
    )
    if is_appium(device.name):
        from replay.cli.diagnosis.appium import AppiumChecks

        yield from AppiumChecks(cast("AppiumDevice", device)).results()
    if not isinstance(device, AndroidDevice):
        if transcript:
            yield CheckResult("conformance", "warning", "not tried, since it is about the adb driver")
        return
    checks = DoctorChecks(device)
    for result in checks.results():
        if files is not None and checks.screen and not files:
            files |= _evidence(device, checks.screen)
        yield result
    if transcript:
        transcript.next_moment()
        yield from Conformance(device, transcript.next_moment).results()


def _evidence(device: "AndroidDevice", screen: "Screen") -> dict[str, str]:
    from replay.device.adb.anonymous import anonymous, anonymous_tree
    from replay.screen.hierarchy import write_hierarchy

    files = {"tree.xml": anonymous_tree(write_hierarchy(screen.roots, screen.rotation).decode())}
    for name, command in _OUTPUTS.items():
        with suppress(DeviceError):
            files[name] = anonymous(" ".join(command), device.shell(command))
    return files


def _save_bundle(path: Path, files: dict[str, str]) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in files.items():
            bundle.writestr(name, text)
    write_whole(path, archive.getvalue())


def _print(result: "CheckResult") -> None:
    timing = "" if result.milliseconds is None else f" ({result.milliseconds} ms)"
    print(printable(f"{result.status:8}{result.check:19}{result.detail}{timing}"), flush=True)
    if result.fix:
        print(printable(f"{'':8}{'':19}Fix: {result.fix}."), flush=True)

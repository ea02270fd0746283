"""Replay scenarios/checkout.yaml on virtual phones through the real Appium server, and compare that with adb.

python benchmarks/over_appium.py profiles    each profile, with today's driver and with one that lists no windows
python benchmarks/over_appium.py faults      each fault of the app: the verdict, the step and the kind must agree
python benchmarks/over_appium.py parallel    four sessions side by side, by `replay run` and by pytest-xdist
python benchmarks/over_appium.py recorded    record through `replay mcp` over Appium, and replay over adb
python benchmarks/over_appium.py lost        at each step, an answer is lost; then the session is

The server is installed as in .ci/run. Its driver is the one in tests/device/appium.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier
from zipfile import ZipFile

sys.path.insert(0, str(Path(__file__).parents[1]))

from mcp import StdioServerParameters
from soak import BREAKING, CHECKOUT, Plan, offences

from replay import virtual
from replay.device.pool import DevicePool
from replay.playback.events import Event, ScenarioResult, StepStarted
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.virtual.checkout import EMAIL, FAR, NAME, NEAR, PIN
from replay.virtual.shell.archives import resource_table
from tests.agent.client import Agent
from tests.agent.test_checkout import in_picture
from tests.device.appium.servers import FakeAppium, HangUp, real_appium, why_no_appium

Mishap = Callable[[FakeAppium, str], None]


class Bench:
    def __init__(self, server: str, folder: Path, only: list[str]) -> None:
        self.server, self.folder, self.only = server, folder, only
        self.apk = folder / "shop.apk"
        """Appium cannot read the installed app's strings, so the setting `translations` names the build."""
        with virtual.start("phone") as phone, ZipFile(self.apk, "w") as apk:
            apk.writestr("resources.arsc", resource_table(virtual.PACKAGE, phone.shop.translations))

    def write_settings(self, phones: FakeAppium, more: str = "") -> None:
        capability = f'capabilities.virtualPhones = "http://127.0.0.1:{phones.server_port}"'
        (self.folder / "pyproject.toml").write_text(f"[tool.android-replay.appium]\n{capability}\n{more}\n")

    def play(
        self, spec: str, *, adb: bool = False, lacks: tuple[str, ...] = (), mishap: Mishap | None = None, more: str = ""
    ) -> tuple[ScenarioResult, list[str]]:
        """The result, and what the phone's own log holds against it, followed by its taps if that is anything."""
        profile, _, fault = spec.partition("+")
        with virtual.start(spec) as phone, FakeAppium({"one": phone}, lacks=lacks) as phones:
            self.write_settings(phones, more)
            original = phone.settings

            def set_off(event: Event) -> None:
                if mishap and isinstance(event, StepStarted):
                    mishap(phones, event.number)

            with DevicePool(project=self.folder) as pool:
                device = pool.attach(phone) if adb else pool.open(self.server)
                settings = replace(load_settings(CHECKOUT), timeout=6.0, translations=() if adb else (self.apk,))
                result = Player(device, settings, listeners=[set_off]).play(load_scenario(CHECKOUT))
            plan = Plan(0, profile, {}, fault * (fault in BREAKING), ((0, "any"),) * bool(fault or mishap))
            found = [*offences(plan, result, phone, original), *["session left"] * len(phones.sessions)]
            return result, found + [action.target for action in phone.actions if found and action.kind == "tap"]

    def profiles(self) -> Iterator[tuple[str, bool]]:
        for profile in self.only or virtual.PROFILES:
            for lacks in ((), ("mobile_listWindows", "mobile_listDisplays")):
                result, found = self.play(profile, lacks=lacks)
                yield f"{profile}{', old driver' * bool(lacks)}: {verdict(result)} {found or ''}", not found

    def faults(self) -> Iterator[tuple[str, bool]]:
        striking = [name for name, fault in virtual.FAULTS.items() if fault.step]
        for fault in self.only or [*striking, "boot-anr", "asleep", "dreaming"]:
            (expected, excused), (result, found) = self.play(f"phone+{fault}", adb=True), self.play(f"phone+{fault}")
            same = verdict(result) == verdict(expected)
            said = verdict(result) if same else f"{verdict(result)}, but over adb {verdict(expected)}"
            if fault == "secure":
                result, found = self.play("phone+secure", more="secure_screens = true")
                said, same = f"{said}; with `secure_screens`, {verdict(result)}", verdict(result) == verdict(expected)
            found = [] if found == excused else found  # As the tap on a prompt, which the soak does not know.
            why = "" if same or not result.failure else result.failure.message
            yield f"{fault}: {said} {found or ''} {why}", same and not found

    def lost(self) -> Iterator[tuple[str, bool]]:
        def hang_up() -> None:
            raise HangUp

        def lose_answer(phones: FakeAppium) -> None:
            phones.after = dict.fromkeys(
                ("performActions", "mobile_replaceElementValue", "mobile_activateApp"), hang_up
            )

        for step in self.only or map(str, range(1, len(load_scenario(CHECKOUT).steps) + 1)):
            for lose, status in ((lose_answer, "passed"), (FakeAppium.lose_sessions, "device trouble")):
                result, found = self.play("phone", mishap=lambda phones, at: lose(phones) if at == step else None)  # noqa: B023
                yield (
                    f"step {step}, {lose.__name__}: {verdict(result)} {found or ''}",
                    result.status == status and not found,
                )

    def recorded(self) -> Iterator[tuple[str, bool]]:
        with virtual.start("phone") as phone, FakeAppium({"one": phone}) as phones:
            self.write_settings(phones)
            words = ["-m", "replay", "mcp", "-d", self.server, "--app", virtual.PACKAGE, "--project", str(self.folder)]
            with Agent().connected(
                StdioServerParameters(command=sys.executable, args=words, env={**os.environ})
            ) as agent:
                record_checkout(agent, phone)
            yield f"recorded, with {len(phone.shop.orders)} orders", not phones.sessions and not phone.strays
        path = self.folder / "scenarios" / "checkout.yaml"
        for spec in self.only or [*virtual.PROFILES, *(f"phone+{fault}" for fault in BREAKING)]:
            with virtual.start(spec) as phone, DevicePool() as pool:
                result = Player(pool.attach(phone), replace(load_settings(path), timeout=6.0)).play(load_scenario(path))
                good = result.status == ("failed" if "+" in spec else "passed") and not phone.strays
                yield f"{spec}: {verdict(result)} {result.failure.message if result.failure and not good else ''}", good

    def parallel(self) -> Iterator[tuple[str, bool]]:
        (self.folder / "scenarios").mkdir()
        shutil.copy(CHECKOUT, self.folder / "scenarios")
        shutil.copytree(CHECKOUT.parents[1] / "snapshots", self.folder / "snapshots")
        names, every = ("phone", "small", "tablet", "compose"), f"{self.server}#all"
        commands = (
            ["replay", "run", "--timeout", "30", "--device", every],
            ["pytest", "scenarios", "-n", "auto", "--replay-timeout", "30", "--replay-device", every],
        )
        for command in commands:
            with ExitStack() as stack:
                phones = {name: stack.enter_context(virtual.start(name)) for name in names}
                server = stack.enter_context(FakeAppium(phones))
                self.write_settings(server, "\n".join(f'phones.{name}.udid = "{name}"' for name in names))
                server.on_start = Barrier(4, timeout=90).wait  # Workers start far apart on a busy host.
                began = time.monotonic()
                run = subprocess.run([sys.executable, "-m", *command], cwd=self.folder, capture_output=True, text=True)
                facts = run.returncode, server.most_at_once, [len(one.shop.orders) for one in phones.values()]
                good = facts == (0, 4, [1] * 4) and not server.sessions
                said = "status {}, {} sessions at once, orders {}".format(*facts)
                yield f"{command[0]}: {said}, {time.monotonic() - began:.0f} s {'' if good else run}", good


def record_checkout(agent: Agent, phone: virtual.VirtualPhone) -> None:
    agent.do("start", name="checkout")
    agent.tap("Continue as guest")
    for product in (NEAR, FAR):
        agent.do("act", action="tap", target=f"{{text: Add, row: {product}}}")
    agent.tap("#open_cart")
    agent.do("act", action="set", target=agent.reference("#gift_wrap"), value="on")
    agent.tap('"Checkout"')
    agent.do("act", action="tap", point=in_picture(agent, phone, f"pin:{PIN}")[1])
    agent.tap('"Continue"')
    agent.do("act", action="type", target=agent.reference("#name"), value=NAME)
    agent.do("act", action="type", target=agent.reference("#email"), value=EMAIL)
    agent.do("act", action="hide_keyboard")
    agent.do("act", action="set", target=agent.reference("#terms"), value="on")
    agent.tap("Place order")
    agent.tap('"Confirm"')
    agent.do("save")


def verdict(result: ScenarioResult) -> str:
    failed = next((step for step in result.steps if step.failure), None)
    return f"{result.status} at step {failed.number}, {failed.failure.kind}" if failed else result.status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("profiles", "faults", "parallel", "recorded", "lost"))
    parser.add_argument("only", nargs="*", help="only these profiles, faults or steps")
    arguments = parser.parse_args()
    if reason := why_no_appium():
        sys.exit(reason)
    results = []
    with (
        TemporaryDirectory() as home,
        TemporaryDirectory() as project,
        real_appium(Path(home)) as server,
    ):
        for line, good in getattr(Bench(server, Path(project), arguments.only), arguments.kind)():
            print("ok " if good else "BAD", line.strip(), flush=True)
            results.append(good)
    print(f"{sum(results)} of {len(results)} as they should be")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

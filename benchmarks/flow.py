"""Time scenarios/checkout.yaml against the same flow as a plain uiautomator2 script, on the same virtual phone.

python benchmarks/flow.py [--rounds N] [--latency NAME...] [--profile NAME] [--jobs N]
"""

import argparse
import multiprocessing
import statistics
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from phones import PhoneProcess

from replay import virtual
from replay.device.android.driver import AndroidDevice
from replay.device.pool import DevicePool
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import PixelPolicy, load_settings
from replay.virtual.checkout import EMAIL, FAR, NAME, NEAR, PIN
from replay.virtual.shop.data import PLACES

CHECKOUT = Path(__file__).parents[1] / "scenarios" / "checkout.yaml"
PLAIN = "plain uiautomator2"
# The plain script's time is mostly selector lookups. One walks the tree as a dump does, but may stop early, so it costs
# something between a bare round trip and a dump. Both ends are measured.
PHONE = virtual.LATENCIES["phone"]
LATENCIES = {
    "none": {},
    "quick-lookups": PHONE | {"lookup": PHONE["rpc"]},
    "phone": PHONE,
    "slow-lookups": PHONE | {"lookup": PHONE["dump"]},
    "published-low": virtual.LATENCIES["published-low"],
    "published-high": virtual.LATENCIES["published-high"],
}
# Each `dumpsys` counts, however many share a shell call.
COUNTS = {"RPCs": "rpc", "dumps": "dump", "shots": "screenshot", "shell": "shell", "dumpsys": "shell:dumpsys"}


def plain_script(phone: Any) -> None:
    """As uiautomator2's manual would have it. It checks nothing but the last page, and knows where the pin is."""

    def control(name: str) -> Any:
        return phone(resourceId=f"{virtual.PACKAGE}:id/{name}")

    def add(product: str) -> None:
        phone(text=product).right(text="Add").click()

    phone.app_clear(virtual.PACKAGE)
    phone.app_start(virtual.PACKAGE)
    control("guest").click()
    phone(text=NEAR).wait()
    add(NEAR)
    control("products").scroll.to(text=FAR)
    phone.jsonrpc.waitForIdle(5000)  # The list glides on, and without this wait the tap misses.
    add(FAR)
    control("open_cart").click()
    control("gift_wrap").click()
    control("checkout").click()
    control("map").click(offset=next(place.at for place in PLACES if place.name == PIN))
    control("pickup_continue").click()
    control("place_order").wait()
    control("name").set_text(NAME)
    control("email").set_text(EMAIL)
    phone.press("enter")
    control("terms").click()
    control("place_order").click()
    phone(text="Confirm").click()
    phone(text="Thank you!").must_wait()


def replay_checkout(device: AndroidDevice, pixels: PixelPolicy) -> None:
    result = Player(device, replace(load_settings(CHECKOUT), pixels=pixels)).play(load_scenario(CHECKOUT))
    if result.failure:
        raise SystemExit(result.failure.message)


def take_tally(phone: virtual.VirtualPhone) -> tuple[Counter[str], list[dict[str, object]]]:
    """The calls and the orders since the last tally."""
    calls, orders = Counter(phone.calls), list(phone.shop.orders)
    phone.calls.clear()
    del phone.shop.orders[:-1]
    return calls, orders


def set_latency(latency: dict[str, float], phone: virtual.VirtualPhone) -> None:
    phone.wire.latency = latency


def compare(latency: str, rounds: int, profile: str) -> str:
    """The table for one set of latencies."""
    with PhoneProcess(profile) as phone, DevicePool() as pool:
        device = pool.attach(phone)  # Animations are then off for the plain script too.
        subjects: dict[str, Callable[[], None]] = {
            PLAIN: partial(plain_script, device.uiautomator),
            "pixels: check": partial(replay_checkout, device, "check"),
            "pixels: needed": partial(replay_checkout, device, "needed"),
        }
        if profile != "phone":
            del subjects[PLAIN]  # It suits one screen: on a larger one its scrolling overshoots the row.
        replay_checkout(device, "check")  # It loads the libraries, with no latency yet.
        phone.ask(partial(set_latency, LATENCIES[latency]))
        for _ in range(3):  # The driver times its calls by what earlier ones took.
            device.read(pixels=True)
        phone.ask(take_tally)
        figures: dict[str, list[Counter[str]]] = {name: [] for name in subjects}
        bought = set()
        for _ in range(rounds):  # The subjects take turns.
            for name, subject in subjects.items():
                began, cpu = time.perf_counter(), time.process_time()
                subject()
                spent = {"seconds": time.perf_counter() - began, "cpu": time.process_time() - cpu}
                calls, orders = phone.ask(take_tally)
                figures[name].append(Counter({**calls, **spent}))
                bought.add(repr({**orders[-1], "number": 0}))
        if len(bought) != 1:
            raise SystemExit(f"the subjects placed different orders: {bought}")

    def median(name: str, figure: str) -> float:
        return statistics.median(one[figure] for one in figures[name])

    rows = [f"\n{latency} on {profile}: {LATENCIES[latency]}; medians of {rounds}"]
    rows += [f"{'':20} {'seconds':>7} {'range':>11} {'ratio':>6} {'CPU s':>6}" + "".join(f"{n:>8}" for n in COUNTS)]
    for name in subjects:
        times, seconds = [one["seconds"] for one in figures[name]], median(name, "seconds")
        ratio = f"{seconds / median(PLAIN, 'seconds'):.2f}" if PLAIN in subjects else "-"
        rows.append(
            f"{name:20} {seconds:7.2f} {min(times):5.2f}-{max(times):<5.2f} {ratio:>6} "
            f"{median(name, 'cpu'):6.2f}" + "".join(f"{median(name, call):8g}" for call in COUNTS.values())
        )
    return "\n".join(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--latency", nargs="+", choices=LATENCIES, default=[one for one in LATENCIES if one != "none"])
    parser.add_argument("--profile", choices=virtual.PROFILES, default="phone")
    parser.add_argument("--jobs", type=int, default=5, help="sets of latencies timed side by side; each mostly waits")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as workers:
        measure = partial(compare, rounds=arguments.rounds, profile=arguments.profile)
        for table in workers.map(measure, arguments.latency):
            print(table, flush=True)

"""Time scenarios/checkout.yaml against the same flow as a plain uiautomator2 script, on the same virtual phone.

python benchmarks/flow.py [--rounds N] [--latency NAME...]
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from phones import PhoneProcess

from replay import virtual
from replay.device.android import AndroidDevice
from replay.device.pool import DevicePool
from replay.run.player import Player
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
}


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


def compare(latency: str, rounds: int) -> None:
    with PhoneProcess("phone", latency=LATENCIES[latency]) as phone, DevicePool() as pool:
        device = pool.attach(phone)  # Animations are then off for the plain script too.
        subjects: dict[str, Callable[[], None]] = {
            PLAIN: partial(plain_script, device.uiautomator),
            "pixels: check": partial(replay_checkout, device, "check"),
            "pixels: needed": partial(replay_checkout, device, "needed"),
        }
        seconds: dict[str, list[float]] = {name: [] for name in subjects}
        calls: dict[str, Counter[str]] = {}
        bought = set()
        for _ in range(1 + rounds):  # The subjects take turns, and the first round only warms up.
            for name, subject in subjects.items():
                began = time.perf_counter()
                subject()
                seconds[name].append(time.perf_counter() - began)
                calls[name], orders = phone.ask(take_tally)
                bought.add(repr({**orders[-1], "number": 0}))
        if len(bought) != 1:
            raise SystemExit(f"the subjects placed different orders: {bought}")
    print(f"\n{latency}: {LATENCIES[latency]}; median of {rounds}")
    print(f"{'':20} {'seconds':>7} {'range':>11} {'ratio':>6} {'RPCs':>5} {'dumps':>6} {'shots':>6} {'shell':>6}")
    for name, (_, *times) in seconds.items():
        median, count = statistics.median(times), calls[name]
        print(
            f"{name:20} {median:7.2f} {min(times):5.2f}-{max(times):<5.2f} "
            f"{median / statistics.median(seconds[PLAIN][1:]):6.2f} {count['rpc']:5} "
            f"{count['rpc:dumpWindowHierarchy']:6} {count['rpc:takeScreenshot']:6} {count['shell']:6}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--latency", nargs="+", choices=LATENCIES, default=list(LATENCIES))
    arguments = parser.parse_args()
    for chosen in arguments.latency:
        compare(chosen, arguments.rounds)

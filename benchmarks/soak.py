"""Replay scenarios/checkout.yaml many times on virtual phones, and hold each run against the phone's own log.

python benchmarks/soak.py calm [--runs 200]      timing jitter only: every run must pass
python benchmarks/soak.py faulty [--runs 300]    seeded faults at the wire and in the app
python benchmarks/soak.py faulty --first 17 --runs 1    one seed again
"""

import argparse
import multiprocessing
import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from replay import virtual
from replay.base.errors import DeviceError
from replay.device.adb.local_server import shared_server
from replay.device.pool import DevicePool
from replay.device.timeouts import Timeouts
from replay.playback.events import Event, ScenarioResult, StepStarted
from replay.playback.player import Player
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings
from replay.virtual.checkout import EMAIL, FAR, NAME, NEAR, PIN

CHECKOUT = Path(__file__).parents[1] / "scenarios" / "checkout.yaml"
TOUCHES = [
    *("guest", f"add:{NEAR}", f"add:{FAR}", "open-cart", "gift-wrap", "checkout", f"pin:{PIN}", "pickup-continue"),
    *("name", "email", "key:action", "terms", "place-order", "confirm"),
]
ORDER = {"items": {NEAR: 1, FAR: 1}, "gift_wrap": True, "pickup": PIN, "name": NAME, "email": EMAIL}
BREAKING = (
    *("overlay", "stale-tree", "invisible-text", "twin", "dead-button"),
    *("wrong-screen", "wrong-row", "stuck-switch", "dropped-keys", "crash"),
)
# A seed keeps its phone. The largest screen costs twice the CPU, and is asked for with --profile.
PROFILES = [name for name in virtual.PROFILES if name != "full-hd"]
ADB_RESTART = "adb-restart"
# Shorter than the defaults, so that a call that never answers does not take a quarter of a minute.
TIMEOUTS = Timeouts(call=4, recovery=15, start=15)
HANG_SECONDS = 180


@dataclass(frozen=True)
class Plan:
    seed: int
    profile: str
    latency: dict[str, float]
    app_fault: str = ""
    mishaps: tuple[tuple[int, str], ...] = ()
    """Each is set off at the start of the step with that number."""


@dataclass
class Outcome:
    plan: Plan
    status: str = "hang"
    reason: str = ""
    struck: int = 0
    offences: list[str] = field(default_factory=list)


def plan_for(seed: int, *, faulty: bool, profile: str | None = None) -> Plan:
    dice = random.Random(f"soak {seed}")
    profile = profile or PROFILES[seed % len(PROFILES)]
    # Each kind of call gets its own speed, up to a phone's, and the phone then jitters every single call.
    latency = {call: seconds * dice.random() ** 2 for call, seconds in virtual.LATENCIES["phone"].items()}
    if not faulty:
        return Plan(seed, profile, latency)
    steps = len(load_scenario(CHECKOUT).steps)
    kinds = [*virtual.MISHAPS, ADB_RESTART]
    mishaps = tuple((dice.randint(1, steps), dice.choice(kinds)) for _ in range(dice.randint(1, 3)))
    return Plan(seed, profile, latency, dice.choice(BREAKING) if dice.random() < 0.25 else "", mishaps)


def soak(plan: Plan) -> Outcome:
    outcome = Outcome(plan)
    worker = threading.Thread(target=_run, args=(outcome,), daemon=True)
    worker.start()
    worker.join(HANG_SECONDS)
    if worker.is_alive():
        outcome.offences.append("hang")
    elif outcome.status == "hang":
        outcome.offences.append("traceback")
    return outcome


def _run(outcome: Outcome) -> None:
    plan = outcome.plan
    spec = "+".join(filter(None, (plan.profile, plan.app_fault)))
    settings = load_settings(CHECKOUT)
    with virtual.start(spec, seed=plan.seed, latency=plan.latency) as phone, shared_server() as adb:
        original, restarts = phone.settings, []

        def set_off(event: Event) -> None:
            for number, kind in plan.mishaps if isinstance(event, StepStarted) else ():
                if event.number == str(number) and kind == ADB_RESTART:
                    restarts.append(threading.Timer(random.Random(plan.seed).random() / 3, adb.stop))
                    restarts[-1].start()
                elif event.number == str(number):
                    phone.wire.arm(kind)

        with DevicePool(timeouts=TIMEOUTS) as pool:
            player = Player(pool.attach(phone), replace(settings, timeout=5.0), listeners=[set_off])
            result = player.play(load_scenario(CHECKOUT))
            for restart in restarts:
                restart.join()
            phone.wire.plugged.wait(5)
            with suppress(DeviceError):
                player.device.read(pixels=False)
        outcome.struck = len(phone.wire.struck) + len(restarts)
        outcome.offences += offences(plan, result, phone, original)
        outcome.status, outcome.reason = result.status, result.failure.message if result.failure else ""


def offences(plan: Plan, result: ScenarioResult, phone: virtual.VirtualPhone, original: object) -> Iterator[str]:
    orders = [{key: order[key] for key in ORDER} for order in phone.shop.orders]
    if result.status == "passed" and (plan.app_fault or orders != [ORDER]):
        yield "false pass"
    if result.status != "passed" and not (plan.mishaps or plan.app_fault):
        yield "false failure"
    taps = [action.target for action in phone.actions if action.kind == "tap"]
    texts = [action.target for action in phone.actions if action.kind == "text"]
    if len(set(taps)) < len(taps) or len(set(texts)) < len(texts) or len(orders) > 1:
        yield "doubled action"
    if phone.strays or taps != [name for name in TOUCHES if name in taps]:
        yield "wrong touch"
    if phone.server_running:
        yield "server left running"
    turned = any(kind == "rotate" for _, kind in plan.mishaps)  # That mishap changes a setting itself.
    if phone.settings != original and not turned:
        yield "setting left changed"


def _soak_seed(seed: int, faulty: bool, profile: str | None) -> Outcome:
    return soak(plan_for(seed, faulty=faulty, profile=profile))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("calm", "faulty"))
    parser.add_argument("--runs", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--profile", choices=virtual.PROFILES, help="in place of the seed's own")
    parser.add_argument("--jobs", type=int, default=4, help="runs mostly wait, so this may exceed the cores")
    parser.add_argument("--verbose", action="store_true", help="say why each run that did not pass stopped")
    arguments = parser.parse_args()
    faulty = arguments.kind == "faulty"
    seeds = range(arguments.first, arguments.first + (arguments.runs or (300 if faulty else 200)))
    began, statuses, found, struck = time.monotonic(), Counter[str](), Counter[str](), 0
    with multiprocessing.get_context("spawn").Pool(arguments.jobs) as workers:
        for outcome in workers.imap_unordered(partial(_soak_seed, faulty=faulty, profile=arguments.profile), seeds):
            plan = outcome.plan
            statuses[f"{'broken' if plan.app_fault else 'sound'} app, {outcome.status}"] += 1
            found.update(outcome.offences)
            struck += outcome.struck
            if outcome.offences or (arguments.verbose and outcome.reason and not plan.app_fault):
                print(f"seed {plan.seed} {plan.profile} {plan.app_fault} {plan.mishaps} {outcome.offences}")
                print(f"  {outcome.status}: {outcome.reason[:400]}", flush=True)
    print(f"{len(seeds)} runs in {time.monotonic() - began:.0f} s, with {struck} mishaps at the wire")
    for status, count in sorted(statuses.items()):
        print(f"{count:5}  {status}")
    print(f"Offences: {dict(found) or 'none'}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

"""Seeded random sessions of a finger on the simulated phones, by a tester who never looks at the terminal.

Each recorded step is held against what the phone really showed and received, and must be right or marked for review,
both before and after the confirming replay.
Each recording with no mark is replayed on another profile, and must pass and leave the shop in the same state.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import replay
from replay import virtual
from replay.device.pool import DevicePool
from replay.playback.player import Player
from replay.record.live.recording import LiveRecording
from replay.record.live.rerecord import confirm_and_rerecord
from replay.scenario.load import load_scenario
from replay.scenario.prepare import attach_snapshot
from replay.scenario.settings import load_settings
from replay.scenario.snapshots.store import SnapshotStore
from replay.virtual.adb.wire import LATENCIES
from replay.virtual.shop import data

# Seconds between the phone coming to rest and the next touch, and how long its readings take.
PACES = {"human": (1.0, 2.5), "hurried": (0.1, 0.9)}
CONDITIONS = (("human", "phone"), ("hurried", "slow"), ("human", "phone"), ("human", "slow"), ("hurried", "phone"))
FAULTS = ("", "", "", "+slow", "+spinner")
MOVES = 9


@dataclass
class Move:
    """What the tester did, with the true screens around it."""

    kinds: tuple[str, ...]
    """The steps that may stand for it."""
    value: object = None
    box: tuple | None = None
    before: tuple | None = None
    after: tuple | None = None
    optional: bool = False


@dataclass
class Tester:
    phone: virtual.VirtualPhone
    dice: random.Random
    pace: str
    moves: list[Move] = field(default_factory=list)

    def wander(self):
        self.pause()
        while sum(not move.optional for move in self.moves) < MOVES:
            self.dice.choice(self.choices())()
        self.pause()

    def choices(self):
        shop, pick = self.phone.shop, self.dice.choice
        tap = partial(partial, self.touch)
        match self.phone.page:
            case "sign-in":
                return [tap("guest"), tap("guest"), self.sign_in]
            case "catalog":
                shown = [item.name for item in data.PRODUCTS if shop.category in ("All", item.category)]
                other = pick([name for name in ("All", *data.CATEGORIES)[:3] if name != shop.category])
                adding = [tap(f"add:{pick(shown[:4])}"), tap(f"add:{pick(shown[:12])}")]
                browsing = [tap(f"product:{pick(shown[:6])}"), tap(f"category:{other}")]
                return adding + browsing + [tap("open-cart")] * 4 * bool(shop.cart)
            case "details":
                return [tap("add-to-cart"), tap("picture", "double_tap"), tap("up"), self.back]
            case "cart":
                return [tap("gift-wrap", "set", not shop.gift_wrap), tap("checkout"), tap("checkout"), self.back]
            case "pickup":
                return [tap("pickup-continue" if shop.pickup else f"pin:{pick(data.PLACES).name}")]
        texts = {"name": pick(["Ada Test", "jo", "Zoë Test"]), "email": "buyer@example.com"}
        typing = [partial(self.type, key, text) for key, text in texts.items() if not shop.fields.get(key)]
        return [*typing, *typing, tap("terms", "set", not shop.terms)]

    def pause(self):
        self.phone.wait_idle()
        time.sleep(self.dice.uniform(*PACES[self.pace]))

    def make(self, move, gesture):
        move.before = self.phone.capture()
        gesture()
        self.phone.wait_idle()
        move.after = self.phone.capture()
        self.moves.append(move)
        self.pause()

    def touch(self, name, kind="tap", value=None, *, optional=False):
        finger, received = self.phone.finger, len(self.phone.actions)
        finger.scroll_to(name)
        if len(self.phone.actions) > received:
            self.pause()
        gesture = finger.double_tap_on if kind == "double_tap" else finger.tap_on
        kinds = ("set", "tap") if kind == "set" else (kind,)
        self.make(Move(kinds, value, self.phone.where(name), optional=optional), partial(gesture, name))

    def back(self):
        keyboard = self.phone.keyboard_shown
        self.make(Move(("hide_keyboard",) if keyboard else ("press",), "back"), self.phone.finger.back)

    def type(self, name, text, *, written=None):
        self.touch(name, optional=True)
        self.phone.finger.key_pause = 0.15 if self.pace == "human" else 0.06
        self.make(Move(("type",), written or text, self.phone.where(name)), partial(self.phone.finger.type, text))
        if self.dice.random() < 0.5 or self.phone.profile.name in ("small", "tablet"):
            self.back()

    def sign_in(self):
        self.type("login-email", data.EMAIL)
        self.type("password", data.PASSWORD, written="${env:PASSWORD}")
        self.touch("sign-in")


def is_right(step, move, folder):
    """Its target leads to the control that was touched, on the true screen, and its effect is what really followed."""
    said = {"type": "text", "set": "to", "press": "button"}.get(step.key)
    if step.key not in move.kinds or (said and getattr(step, said) != move.value) or getattr(step, "enter", False):
        return False
    before, after = (true_screen(capture, folder) for capture in (move.before, move.after))
    target = getattr(step, "target", None) or getattr(step, "into", None)
    try:
        point = replay.locate(target, before).point if move.box and target else None
        if move.box and not (point and move.box.holds(point)):
            return False
        # A capture holds no toast.
        if step.expect and (effect := step.effect).outcome is not None:
            outcome = replace(effect.outcome, briefly=(), may=(*effect.outcome.may, *effect.outcome.briefly))
            effect = replace(effect, recording=replace(effect.recording, outcome=outcome))
            replay.verify(effect, before, after, point=point)
    except replay.Refusal:
        return False
    return True


def true_screen(capture, folder):
    (folder / "true.xml").write_text(capture[0], encoding="utf-8")
    capture[1].save(folder / "true.png", compress_level=0)
    return replay.Screen.load(folder / "true.xml", folder / "true.png")


def count_wrong(steps, moves, folder):
    """The fewest unmarked steps that are wrong, plus moves that no step or mark accounts for."""

    @cache
    def cost(done, made):
        if done == len(steps):
            return sum(not move.optional for move in moves[made:])
        step = steps[done]
        if step.review:
            return min(cost(done + 1, later) for later in range(made, len(moves) + 1))
        options = [1 + cost(done + 1, made)]
        if made < len(moves):
            options.append((not is_right(step, moves[made], folder)) + cost(done + 1, made + 1))
            options.append((not moves[made].optional) + cost(done, made + 1))
        return min(options)

    return cost(0, 0)


def state_of(phone):
    shop = phone.shop
    typed = {key: text for key, text in shop.fields.items() if text}
    return phone.page, shop.cart, shop.favourites, shop.gift_wrap, shop.pickup, shop.terms, typed


@dataclass
class Outcome:
    seed: int
    conditions: str
    phones: str
    steps: int
    at_first: int
    marked: int
    """After the confirming replay."""
    wrong: int
    replayed: bool = False
    problem: str = ""


def run_session(seed, root, dump=None, blink=False):
    dice, folder = random.Random(seed), Path(root) / f"session-{seed}"
    folder.mkdir(parents=True)
    (folder / "pyproject.toml").write_text("[tool.android-replay]\ntimeout = 30\n")
    settings = load_settings(folder)
    path = settings.scenarios / "session.yaml"
    pace, latency = CONDITIONS[seed % len(CONDITIONS)]
    dumps = "slow" if latency == "slow" else "usual"
    if dump:
        pace, latency, dumps = "human", LATENCIES["slow"] | {"dump": dump}, f"{dump:g} s"
    recorded_on, replayed_on = dice.sample(list(virtual.PROFILES), 2)
    recorded_on += dice.choice(FAULTS)
    with virtual.start(recorded_on, seed=seed, latency=latency, blink=blink) as phone, DevicePool() as pool:
        tester = Tester(phone, dice, pace)
        with LiveRecording.start(pool.attach(phone, steady=False), settings, path, virtual.PACKAGE) as live:
            live.wait_until_ready()
            tester.wander()
        state = state_of(phone)
        steps = recorded_steps(settings, path)
        at_first, wrong = sum(bool(step.review) for step in steps), count_wrong(steps, tester.moves, folder)
        (folder / "unconfirmed.yaml").write_bytes(path.read_bytes())
        if live.unread:
            confirm_and_rerecord(live.session, live.unread)
            steps = recorded_steps(settings, path)
            wrong = max(wrong, count_wrong(steps, tester.moves, folder))

    marked = sum(bool(step.review) for step in steps)
    conditions = f"{pace} pace, {dumps} dumps"
    outcome = Outcome(seed, conditions, f"{recorded_on} to {replayed_on}", len(steps), at_first, marked, wrong)
    if wrong:
        made = [(move.kinds[0], move.value, move.box) for move in tester.moves]
        outcome.problem = f"wrong and not marked. The tester made {made}\n{path.read_text(encoding='utf-8')}"
    elif not marked:
        outcome.problem = replay_problem(load_scenario(path), settings, replayed_on, state, blink)
        outcome.replayed = not outcome.problem
    return outcome


def recorded_steps(settings, path):
    store = SnapshotStore.of(settings, path)
    steps = [step for step in load_scenario(path).steps[1:] if step.key != "scroll_to"]
    return [attach_snapshot(step, store) if step.snapshot else step for step in steps]


def replay_problem(scenario, settings, profile, state, blink):
    with virtual.start(profile, blink=blink) as phone, DevicePool() as pool:
        result = Player(pool.attach(phone), settings).play(scenario)
        if result.failure:
            return result.failure.message
        if phone.strays or state_of(phone) != state:
            return f"the replay passed with {state_of(phone)}, not {state}; stray touches: {phone.strays}"
    return ""


def report(outcomes):
    totals = {}
    for outcome in outcomes:
        counts = f"{outcome.steps} steps, {outcome.at_first} marked, then {outcome.marked}, {outcome.wrong} wrong"
        print(f"{outcome.seed:>3}  {outcome.conditions}, {outcome.phones}: {counts}", flush=True)
        if outcome.problem:
            print(f"     FAILED: {outcome.problem}", flush=True)
        for name in (outcome.conditions, "all"):
            totals.setdefault(name, Counter()).update(
                sessions=1,
                steps=outcome.steps,
                at_first=outcome.at_first,
                marked=outcome.marked,
                wrong=outcome.wrong,
                unmarked=not outcome.marked,
                green=outcome.replayed,
                failed=bool(outcome.problem),
            )
    print("\n| Conditions | Sessions | Steps | Marked | Once confirmed | Wrong, unmarked | With no mark | Green |")
    print("|---|---|---|---|---|---|---|---|")
    for name, total in sorted(totals.items(), reverse=True):
        columns = ("sessions", "steps", "at_first", "marked", "wrong", "unmarked", "green")
        print(f"| {name} | {' | '.join(str(int(total[column])) for column in columns)} |")
    return totals["all"]["failed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(50), help="default: 0 to 49")
    parser.add_argument("--jobs", type=int, default=1, help="sessions at once; they mostly wait")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder to keep the recordings in")
    parser.add_argument("--dump", type=float, metavar="SECONDS", help="all at a human pace, with dumps this slow")
    parser.add_argument("--blink", action="store_true", help="the cursor of a focused field blinks")
    arguments = parser.parse_args()
    os.environ["PASSWORD"] = data.PASSWORD
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(arguments.jobs) as pool:
        session = partial(run_session, root=arguments.keep or scratch, dump=arguments.dump, blink=arguments.blink)
        return bool(report(pool.map(session, arguments.seeds)))


if __name__ == "__main__":
    sys.exit(main())

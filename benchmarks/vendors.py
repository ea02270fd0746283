"""On each vendor's profile: replay the checkout, record it by finger, and replay that recording on virtual:phone.

python benchmarks/vendors.py
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from soak import CHECKOUT, ORDER

from replay import virtual
from replay.device.pool import DevicePool
from replay.playback.player import Player
from replay.record.live.recording import LiveRecording
from replay.scenario.load import load_scenario
from replay.scenario.settings import load_settings


def replay_on(profile: str, path: Path) -> str:
    with virtual.start(profile) as phone, DevicePool() as pool:
        result = Player(pool.attach(phone), replace(load_settings(path), timeout=30)).play(load_scenario(path))
        if result.failure:
            return result.failure.message
        orders = [{key: order[key] for key in ORDER} for order in phone.shop.orders]
        return "passed" if orders == [ORDER] and not phone.strays else f"false pass: {orders}, {phone.strays}"


def record_on(profile: str, folder: Path) -> Path:
    (folder / "pyproject.toml").write_text("[tool.android-replay]\n")
    settings = load_settings(folder)
    path = settings.scenarios / "checkout.yaml"
    with virtual.start(profile) as phone, DevicePool() as pool:
        device = pool.attach(phone, steady=False)
        with LiveRecording.start(device, settings, path, virtual.PACKAGE) as live:
            for gesture in virtual.CHECKOUT:
                live.wait_until_ready()
                gesture(phone)
                phone.wait_idle()
            live.wait_until_ready()
    return path


def main() -> int:
    outcomes = []
    for name in (name for name, profile in virtual.PROFILES.items() if profile.habits):
        with tempfile.TemporaryDirectory() as folder:
            path = record_on(name, Path(folder))
            steps = load_scenario(path).steps
            marked = sum(bool(getattr(step, "review", None)) for step in steps)
            outcomes += [replay_on(name, CHECKOUT), replay_on("phone", path)]
        print(f"{name}: the checkout {outcomes[-2]}; recorded {len(steps)} steps, {marked} marked; {outcomes[-1]}")
    return int(set(outcomes) != {"passed"})


if __name__ == "__main__":
    sys.exit(main())

"""A running virtual phone: its address, its finger, and the ground truth that tests check against."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image

from replay.virtual.adb.daemon import Daemon
from replay.virtual.adb.services import Services
from replay.virtual.adb.wire import Wire
from replay.virtual.android.apps import App
from replay.virtual.android.core import Action
from replay.virtual.android.services import SystemServices
from replay.virtual.android.system import System
from replay.virtual.faults import parse_spec
from replay.virtual.finger import Finger
from replay.virtual.shop.app import PACKAGE
from replay.virtual.shop.windows import DrawnShop
from replay.virtual.tape import Tape, tape_profile
from replay.virtual.ui import paint
from replay.virtual.ui.view import Box

Latency = str | Mapping[str, float] | None


class VirtualPhone:
    def __init__(self, system: System, app: App, seed: int, latency: Latency) -> None:
        self._system, self._app = system, app
        system.apps[app.package] = app
        self.profile, self.faults = system.profile, system.faults
        self.finger = Finger(system)
        self.wire = Wire(system, seed, latency)
        self._daemon = Daemon(system, self.wire, Services(system, self.wire).open)
        self.address = f"127.0.0.1:{self._daemon.port}"

    def __enter__(self) -> "VirtualPhone":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._daemon.close()

    @property
    def actions(self) -> list[Action]:
        """Every action received, oldest first. A test may clear the list."""
        return self._system.actions

    @property
    def strays(self) -> list[Action]:
        return [action for action in self.actions if action.stray]

    @property
    def calls(self) -> Counter[str]:
        """Counts of `rpc:METHOD` and `shell:COMMAND`, and of the `rpc` and `shell` round trips that carried them.

        `action`, `dump` and `screenshot` count the round trips of those kinds.
        """
        return self._system.calls

    @property
    def refused(self) -> list[str]:
        """The commands and calls that the phone did not know."""
        return self._system.refused

    @property
    def page(self) -> str:
        with self._system as system:
            return system.foreground.page

    @property
    def shop(self) -> DrawnShop:
        with self._system as system:
            shop = system.apps.get(PACKAGE)
        if not isinstance(shop, DrawnShop):
            raise LookupError("A tape has no shop.")
        return shop

    @property
    def cart(self) -> dict[str, int]:
        return dict(self.shop.cart)

    @property
    def position(self) -> int:
        """Which capture a tape has reached."""
        with self._system:
            if not isinstance(self._app, Tape):
                raise LookupError("Only a tape has a position.")
            return self._app.position

    @property
    def settings(self) -> dict[str, dict[str, str]]:
        """A copy of the settings tables, with what `wm`, `cmd` and `setprop` can change under `other`."""
        with self._system as system:
            config = system.config
            other = {"night": config.night_mode, "density": str(config.density), "app_locales": self._app.locales}
            other |= {name: value for name, value in system.properties.items() if value}
            other["size"] = "{}x{}".format(*config.size_override or self.profile.size)
            return {**{name: dict(table) for name, table in config.settings.items()}, "other": other}

    @property
    def services(self) -> SystemServices:
        """Mock locations, the media library and notifications."""
        return self._system.services

    @property
    def clipboard(self) -> str | None:
        return self._system.clipboard

    @property
    def server_running(self) -> bool:
        return self._system.server is not None

    @property
    def files(self) -> list[str]:
        with self._system as system:
            return sorted(system.files)

    @property
    def keyboard_shown(self) -> bool:
        with self._system as system:
            return system.keyboard.shown

    @property
    def reverses(self) -> dict[int, str]:
        """The ports that lead to the host, each with its destination, such as `tcp:8080`."""
        return {port: to for link in list(self._daemon.links) for port, to in link.reverses.items()}

    @property
    def awake(self) -> bool:
        return self._system.awake

    @property
    def locked(self) -> bool:
        return self._system.locked

    @property
    def rotation(self) -> int:
        return self._system.config.rotation

    def where(self, name: str) -> Box | None:
        """The part of a control that is within its window and scrolled into view."""
        with self._system as system:
            path = system.scene.find(name)
            return path[-1].visible if path and not path[-1].visible.empty else None

    def controls(self) -> list[str]:
        """The names of what is on screen."""
        with self._system as system:
            views = (view for window in system.scene.reachable for view in window.root.walk())
            return [view.name for view in views if view.name and not view.visible.empty]

    def capture(self) -> tuple[str, Image.Image]:
        """The hierarchy and the JPEG screenshot of one moment, without adb. A failed capture is black."""
        with self._system as system:
            tree, frame = system.scene.dump(), system.scene.frame or paint.Frame(system.scene.size)
        return tree, Image.open(io.BytesIO(paint.jpeg(frame, 1, 80)))

    def launch(self, link: str = "", **extras: str) -> None:
        """Open the shop or the tape without adb, and wait for it."""
        with self._system as system:
            system.launch(self._app, link, extras)
        self.wait_idle()

    def wait_idle(self) -> None:
        """Wait until nothing moves and nothing is about to."""
        self._system.wait_idle()


def start(spec: str, *, seed: int = 0, latency: Latency = None, blink: bool = False) -> VirtualPhone:
    """Start a phone with the shop installed, from a spec such as `phone` or `small+permission+slow`.

    With `blink`, the cursor of a focused field goes on and off every half second, as on Android.
    """
    system = System(*parse_spec(spec), seed)
    system.config.cursor_blinks = blink
    return VirtualPhone(system, DrawnShop(system), seed, latency)


def start_tape(
    captures: Sequence[tuple[Path, Path]],
    boxes: Sequence[Sequence[int]],
    app: str,
    *,
    density: int | None = None,
    seed: int = 0,
    latency: Latency = None,
) -> VirtualPhone:
    """Start a phone that shows (tree, screenshot) files in turn. A tap in `boxes[i]` leads on from capture i."""
    if not captures or len(boxes) != len(captures) - 1:
        raise ValueError(f"A tape needs one box between each two captures, not {len(boxes)} for {len(captures)}.")
    system = System(tape_profile(captures[0][1], density), frozenset(), seed)
    tape = Tape(system, captures, boxes, app)
    with system:
        system.launch(tape)
    return VirtualPhone(system, tape, seed, latency)

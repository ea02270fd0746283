"""Finding, leasing and opening devices."""

import builtins
import os
import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol, Self

from replay.base.deadline import Deadline
from replay.base.errors import DeviceError, UsageError
from replay.base.text import quoted
from replay.device.adb.claims import Claim
from replay.device.adb.identity import await_boot, identity_of
from replay.device.adb.link import Link, Relay, directly
from replay.device.adb.local_server import shared_server
from replay.device.adb.outputs import ListedDevice
from replay.device.adb.server import AdbServer, server_at
from replay.device.android.driver import AndroidDevice
from replay.device.appium.endpoint import endpoint_of, names_for
from replay.device.leases import Lease
from replay.device.protocol import Device
from replay.device.specs import ALL, VIRTUAL, Spec, is_appium, is_network_serial, parse_spec
from replay.device.timeouts import Timeouts
from replay.scenario.settings import load_settings

READY = "device"

_IDENTITY_SECONDS = 3.0
_PASSING_STATES = ("connecting", "authorizing")
_ADVICE = {
    "unauthorized": 'Unlock it and accept "Allow USB debugging"; if nothing asks, plug it in again',
    "offline": "Plug it in again or run `adb reconnect offline`; an emulator may still be starting",
    "no permissions": "Add a udev rule for it and join the plugdev group, then plug it in again",
}
_NO_DEVICE = (
    "no device is attached. Plug in a phone with USB debugging on, or start an emulator. "
    "To try without one, name the device virtual:phone"
)


class Phone(Protocol):
    """A simulated phone, which listens as a phone does after `adb tcpip`."""

    @property
    def address(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Attached:
    name: str
    """As `--device` takes it."""
    state: str
    """adb's word for it: `READY`, unauthorized, offline, ..."""
    model: str = ""
    holder: str = ""
    """Who has it leased, if anyone."""

    @property
    def advice(self) -> str:
        return "" if self.state == READY else _ADVICE.get(self.state, "Let it finish starting Android")


class DevicePool:
    """Opens devices, and closes all of them when it is closed. All methods may be called from any thread."""

    def __init__(
        self,
        start_virtual: Callable[[str], AbstractContextManager[Phone]] | None = None,
        *,
        timeouts: Timeouts | None = None,
        on_wait: Callable[[str], None] | None = None,
        relay: Relay = directly,
        project: Path = Path(),
    ) -> None:
        """`on_wait` is told what `open` or `close` has to wait for. `project` is where the settings are."""
        self._project = project
        self._start_virtual = start_virtual
        self._timeouts = timeouts or Timeouts()
        self._on_wait = on_wait
        self._relay = relay
        self._lock = threading.Lock()
        self._open: dict[Device, Phone | None] = {}
        self._servers = ExitStack()
        self._private: AdbServer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with ExitStack() as stack, self._lock:
            stack.enter_context(self._servers.pop_all())
            self._private = None
            for device in self._open.copy():
                stack.callback(device.close)

    def list(self, server: str = "") -> builtins.list[Attached]:
        """The devices of the default adb server, or of one given as adb://HOST[:PORT]."""
        spec = parse_spec(server)
        return [_attached(spec, listed) for listed in server_at(spec.server).devices()]

    def resolve(self, specs: Sequence[str]) -> builtins.list[str]:
        """One name for each device meant, in order. `all` is every ready device; no spec is the only one attached."""
        names: builtins.list[str] = []
        for text in specs or [os.environ.get("ANDROID_SERIAL", "")]:
            if text.startswith(VIRTUAL) or back_end_for(text):
                names.append(text)
            elif is_appium(text):
                names += [name for name in self._appium_names(text) if name not in names]
            else:
                names += [name for name in self._expand(parse_spec(text)) if name not in names]
        return names

    def open(self, spec: str, *, steady: bool = True, wait: float | None = None, attended: bool = False) -> Device:
        """Lease and prepare one device. `steady=False` leaves animations and auto-rotation on, for a person's use.

        `wait` overrides how long to wait for the lease, after which `leases.Busy` is raised. An `attended` device is
        kept open through trouble, so a lost Appium session is replaced.
        """
        if back_end := back_end_for(spec):
            device = back_end(spec)
            self._open[device] = None
            return device
        with ExitStack() as stack:
            if spec.startswith(VIRTUAL):
                return self._open_phone(stack, stack.enter_context(self._start(spec)), spec, steady)
            name, *others = self.resolve([spec] if spec else [])
            if others:
                raise UsageError(f"{spec} means several devices, and this needs one: {', '.join([name, *others])}")
            if name.startswith(VIRTUAL) or back_end_for(name):
                return self.open(name, steady=steady)
            seconds = self._timeouts.lease if wait is None else wait
            if is_appium(name):
                return self._open_appium(stack, name, seconds, steady=steady, attended=attended)
            parsed = parse_spec(name)
            stack.enter_context(Lease(parsed.server, parsed.serial).hold(name, seconds, self._on_wait))
            link = stack.enter_context(self._link(server_at(parsed.server), parsed.serial, name))
            await_boot(link)
            # The phone may have other serials, now or the next time.
            lease = Lease(None, identity_of(link))
            stack.enter_context(lease.hold(name, seconds, self._on_wait))
            claim = Claim(link)
            claim.wait_and_take(seconds, self._on_wait)
            return self._open_link(stack, link, steady, backup=lease.backup, claim=claim)

    def attach(self, phone: Phone, *, name: str = "virtual:phone", steady: bool = True) -> AndroidDevice:
        """Open a virtual phone that the caller started, and will stop."""
        with ExitStack() as stack:
            return self._open_phone(stack, phone, name, steady)

    def virtual_phone(self, device: Device) -> Any:
        """The simulated phone behind an open device; None for a real one."""
        return self._open.get(device)

    def _appium_names(self, spec: str) -> builtins.list[str]:
        names = names_for(spec, load_settings(self._project).appium)
        if not find_spec("appium"):
            raise UsageError("an Appium server needs an extra: pip install 'android-replay[appium]'")
        return names

    def _open_appium(self, stack: ExitStack, name: str, seconds: float, *, steady: bool, attended: bool) -> Device:
        from replay.device.appium.device import AppiumDevice

        settings = load_settings(self._project).appium
        endpoint = endpoint_of(name, settings)
        backup = None
        if not endpoint.cloud:  # A second session on a phone ends the first. A cloud gives each its own phone.
            backup = (lease := Lease(None, endpoint.lease)).backup
            stack.enter_context(lease.hold(name, seconds, self._on_wait))
        tell = self._on_wait or (lambda _: None)
        device = AppiumDevice(endpoint, settings, self._timeouts, tell, steady=steady, attended=attended, backup=backup)
        device.when_closed(stack.pop_all().close)
        device.when_closed(partial(self._open.pop, device, None))
        self._open[device] = None
        return device

    def _expand(self, spec: Spec) -> builtins.list[str]:
        if spec.serial not in ("", ALL):
            return [self._require(spec).name]
        attached = self._each_phone_once(self.list(spec.prefix))
        if not attached:
            raise DeviceError(f"no device is attached to {spec.prefix.rstrip('/')}" if spec.prefix else _NO_DEVICE)
        if spec.serial != ALL and len(attached) > 1:
            raise UsageError(f"several devices are attached, so name one: {_summary(attached)}")
        ready = [device.name for device in attached if device.state == READY]
        if not ready:
            raise DeviceError("\n".join(map(_not_ready, attached)))
        return ready

    def _each_phone_once(self, attached: Sequence[Attached]) -> builtins.list[Attached]:
        """The devices with each phone once, by cable if possible. adb lists a phone once for each way to it."""
        ready = [device for device in attached if device.state == READY]
        if len(ready) < 2:
            return [*attached]
        by_cable_first = sorted(ready, key=lambda device: bool(re.search(r":\d+$|\._tcp", device.name)))
        with ThreadPoolExecutor() as workers:
            identities = [*workers.map(self._identity, by_cable_first)]
        kept = dict(reversed([*zip(identities, by_cable_first, strict=True)])).values()
        return [device for device in attached if device.state != READY or device in kept]

    def _identity(self, device: Attached) -> str:
        spec, brief = parse_spec(device.name), replace(self._timeouts, call=_IDENTITY_SECONDS, recovery=0)
        with closing(Link(server_at(spec.server), spec.serial, device.name, brief)) as link:
            try:
                return identity_of(link)
            except DeviceError:
                return device.name

    def _require(self, spec: Spec) -> Attached:
        server = server_at(spec.server)
        device = _attached(spec, self._reach(server, spec.serial))
        if device.state != READY:
            raise DeviceError(_not_ready(device))
        return device

    def _reach(self, server: AdbServer, serial: str) -> ListedDevice:
        said = ""
        if is_network_serial(serial) and (state := server.state(serial)) in (None, "offline"):
            if state:
                server.disconnect(serial)
            said = server.connect(serial)
        deadline = Deadline(self._timeouts.call)
        while True:
            devices = server.devices()
            listed = next((device for device in devices if device.serial == serial), None)
            if listed and (listed.state not in _PASSING_STATES or deadline.passed):
                return listed
            if not listed:
                others = f"attached: {', '.join(device.serial for device in devices)}" if devices else "none is"
                raise DeviceError(f"adb {said}" if said else f"no device {quoted(serial)} is attached ({others})")
            time.sleep(0.05)

    def _start(self, spec: str) -> AbstractContextManager[Phone]:
        if not self._start_virtual:
            raise UsageError(f"{spec}: virtual phones are not available here")
        try:
            return self._start_virtual(spec.removeprefix(VIRTUAL))
        except ValueError as error:
            raise UsageError(f"{spec}: {error}") from None

    def _open_phone(self, stack: ExitStack, phone: Phone, name: str, steady: bool) -> AndroidDevice:
        with self._lock:
            self._private = server = self._private or self._servers.enter_context(shared_server()).server
        stack.callback(server.disconnect, phone.address)
        state = self._reach(server, phone.address).state
        if state != READY:
            raise DeviceError(_not_ready(Attached(name, state)))
        # Nobody else can reach it and it ends with this process, so it needs neither lease nor backup.
        link = stack.enter_context(self._link(server, phone.address, name))
        await_boot(link)
        return self._open_link(stack, link, steady, phone=phone)

    def _link(self, server: AdbServer, serial: str, name: str) -> AbstractContextManager[Link]:
        return closing(Link(server, serial, name, self._timeouts, self._relay))

    def _open_link(
        self,
        stack: ExitStack,
        link: Link,
        steady: bool,
        *,
        backup: Path | None = None,
        claim: Claim | None = None,
        phone: Phone | None = None,
    ) -> AndroidDevice:
        def may_be_open() -> bool:
            return load_settings(self._project).allow_open_server

        device = AndroidDevice(link, backup, steady=steady, claim=claim, server_may_be_open=may_be_open)
        device.when_closed(stack.pop_all().close)
        device.when_closed(partial(self._open.pop, device, None))
        self._open[device] = phone
        return device


def back_end_for(spec: str) -> Callable[[str], Device] | None:
    """What opens `SCHEME://...`: the entry point of that name in the group `replay.devices`."""
    scheme, named, _ = spec.partition("://")
    return next((point.load() for point in entry_points(group="replay.devices", name=scheme)), None) if named else None


def _attached(spec: Spec, listed: ListedDevice) -> Attached:
    holder = Lease(spec.server, listed.serial).holder()
    return Attached(spec.prefix + listed.serial, listed.state, listed.model, holder)


def _not_ready(device: Attached) -> str:
    state = {"unauthorized": "is unauthorised", "no permissions": "is closed to this user by the system"}
    return f"{device.name} {state.get(device.state, f'is {device.state}')}. {device.advice}"


def _summary(devices: Sequence[Attached]) -> str:
    return ", ".join(f"{device.name} ({device.model or device.state})" for device in devices)

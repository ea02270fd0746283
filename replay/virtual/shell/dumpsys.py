"""`dumpsys`, cut down to the lines that tools read, in the form of the profile's Android release."""

import zlib

from replay.virtual.android.apps import App
from replay.virtual.android.system import System
from replay.virtual.profiles import Habit
from replay.virtual.shell.call import Call, command, lines
from replay.virtual.shell.packages import installed
from replay.virtual.shell.services import dump_location, dump_notifications
from replay.virtual.ui.view import NOWHERE, Window

PANELS = ("4619827259835644672", "4619827551948147201")
_FLAG_BITS = {"DIM_BEHIND": 0x2, "NOT_FOCUSABLE": 0x8, "NOT_TOUCHABLE": 0x10, "LAYOUT_IN_SCREEN": 0x100}
_FLAG_BITS |= {"SECURE": 0x2000, "SPLIT_TOUCH": 0x800000, "HARDWARE_ACCELERATED": 0x1000000}


def lit_panel(system: System) -> str:
    return PANELS["folded" in system.faults]


@command("dumpsys")
def dumpsys(call: Call) -> str:
    system = call.system
    sections = {"policy": _policy, "displays": _displays, "windows": _windows}
    services = {"input": _input, "input_method": _input_method, "power": _power, "display": _display}
    match call.args:
        case ["window"]:
            return "\n".join(section(system) for section in sections.values())
        case ["window", section] if section in sections:
            return sections[section](system)
        case ["window", title]:
            return _windows(system, title)
        case [service] if service in services:
            return services[service](system)
        case ["activity", "activities" | "top" as part]:
            return _activities(system, part)
        case ["location"]:
            return dump_location(system)
        case ["notification", "--noredact"]:
            return dump_notifications(system)
        case ["package", package]:
            return _package(call, package)
        case ["SurfaceFlinger", "--display-id"]:
            panels = enumerate(PANELS[: 1 + ("folded" in system.faults)])
            return lines(*(f"Display {panel} (HWC display {port}): port={port} pnpId=VRT" for port, panel in panels))
    call.refuse(f"Can't find service: {' '.join(call.args)}", 0)
    return None


def _java(value: object) -> str:
    return "true" if value else "false"


def _hash(text: str) -> str:
    return f"{zlib.crc32(text.encode()) >> 4:x}"


def _name(window: Window | None) -> str:
    return f"Window{{{_hash(window.title + window.kind)} u0 {window.title}}}" if window else "null"


def _record(system: System) -> str:
    return f"ActivityRecord{{{_hash(system.foreground.package)} u{system.user} {system.foreground.component} t12}}"


def _focus(system: System) -> list[str]:
    app = _record(system)
    if system.profile.api < 30:
        app = f"AppWindowToken{{{_hash(app)} token=Token{{{_hash(app * 2)} {app}}}}}"
    return [f"  mCurrentFocus={_name(system.scene.focus)}", f"  mFocusedApp={app}"]


def _displays(system: System) -> str:
    config, profile, content = system.config, system.profile, system.config.content
    sizes = "init={}x{} {}dpi".format(*profile.size, profile.density)
    if config.size_override or config.density_override:
        sizes += " base={}x{} {}dpi".format(*config.size_override or profile.size, config.density)
    sizes += " cur={}x{} app={}x{}".format(*config.size, content.width, content.bottom)
    return lines(
        "WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)",
        "  Display: mDisplayId=0" + (" (organized)" if profile.api >= 31 else ""),
        f"    {sizes}",
        "    deferred=false mLayoutNeeded=false",
        *(_focus(system) if profile.api >= 29 else ()),
        f"    mRotation={config.rotation} mDeferredRotationPauseCount=0",
        *(_insets(system) if profile.api >= 30 else ()),
    )


def _insets(system: System) -> list[str]:
    rows = ["  WindowInsetsStateController", "    InsetsState"]
    for kind, old, new in (
        ("STATUS_BAR", "ITYPE_STATUS_BAR", "id=5a010000 type=statusBars"),
        ("NAVIGATION_BAR", "ITYPE_NAVIGATION_BAR", "id=27b30001 type=navigationBars"),
        ("INPUT_METHOD", "ITYPE_IME", "id=3 type=ime"),
    ):
        window = system.scene.window(kind)
        name = new if system.profile.api >= 34 else f"type={old}"
        frames = f"frame={window.box if window else NOWHERE}"
        if kind == "INPUT_METHOD":
            frames += f" visibleFrame={window.box if window else system.config.navigation_bar}"
        rows.append(f"      InsetsSource {name} {frames} visible={_java(window)}")
    return rows


def _windows(system: System, title: str = "") -> str:
    """`dumpsys window windows`, top first. The keyboard's window is listed even while it is hidden."""
    windows = [(window, True) for window in reversed(system.scene.windows)]
    windows[:0] = [(window, True) for window in system.scene.elsewhere]
    if not system.scene.window("INPUT_METHOD"):
        windows.insert(2, (system.keyboard.hidden_window(), False))
    rows = ["WINDOW MANAGER WINDOWS (dumpsys window windows)"]
    for number, (window, visible) in enumerate(windows):
        if title in window.title:
            rows += [
                f"  Window #{number} {_name(window)}:",
                *(f"    {row}" for row in _window(system, window, visible)),
            ]
    rows += ["", f"  mGlobalConfiguration={_configuration(system)}"]
    return lines(*rows, *(_focus(system) if system.profile.api < 29 else ()), f"  mRotation={system.config.rotation}")


def _window(system: System, window: Window, visible: bool) -> list[str]:
    frame, screen, api = window.frame or window.box, system.config.screen, system.profile.api
    flags = {
        "DIM_BEHIND": window.dims,
        "NOT_FOCUSABLE": not window.focusable,
        "NOT_TOUCHABLE": not window.touchable,
        "LAYOUT_IN_SCREEN": frame == screen,
        "SECURE": window.secure,
        "SPLIT_TOUCH": True,
        "HARDWARE_ACCELERATED": True,
    }
    named = [name for name, on in flags.items() if on]
    shown_flags = (
        f"{sum(map(_FLAG_BITS.__getitem__, named)):x}" if Habit.HEX_FLAGS in system.profile.habits else " ".join(named)
    )
    kind = window.kind
    if kind == "NOTIFICATION_SHADE":  # it has no name in Android's own table
        kind = "2040" if api >= 30 else "STATUS_BAR"
    size = "fillxfill" if frame == screen else "wrapxwrap"
    task = "rootTaskId" if api >= 30 else "stackId"
    rows = [
        f"mDisplayId={window.display} {task}=1 mSession=Session{{{_hash(window.package)} 843:u0a10139}}",
        f"mOwnerUid=10139 showForAllUsers=false package={window.package} appop=NONE",
        f"mAttrs={{(0,0)({size}) sim={{adjust=resize}} ty={kind} fmt=TRANSLUCENT",
        f"  fl={shown_flags}}}",
        f"Requested w={frame.width} h={frame.height} mLayoutSeq=31",
        f"mViewVisibility={'0x0' if visible else '0x8'} mHaveFrame=true mObscured=false",
    ]
    if window.frame:
        rows += [
            "mTouchableInsets=3 mGivenInsetsPending=false",
            "touchable region=SkRegion(({},{},{},{}))".format(*window.box),
        ]
    rows += [
        f"mFullConfiguration={_configuration(system)}",
        f"mHasSurface={_java(visible)} isReadyForDisplay()={_java(visible)}",
    ]
    if api >= 33:
        rows.append(f"Frames: parent={screen} display={screen} frame={frame} last={frame} insetsChanged=false")
    else:
        rows += [
            f"Frames: containing={screen} parent={screen}",
            f"    display={screen}",
            f"mFrame={frame} last={frame}",
        ]
    return [*rows, f"isOnScreen={_java(visible)}", f"isVisible={_java(visible)}"]


def _configuration(system: System) -> str:
    config = system.config
    bounds = "mBounds=Rect(0, 0 - {}, {})".format(*config.size)
    locale, night = system.profile.locale.replace("-", "_"), " night" if config.night else ""
    window = f"winConfig={{ {bounds} mWindowingMode=fullscreen mRotation=ROTATION_{config.rotation * 90}}}"
    return f"{{{config.font_scale} 310mcc260mnc [{locale}] ldltr {config.density}dpi nrml{night} finger {window} s.39}}"


def _policy(system: System) -> str:
    return lines(
        "WINDOW MANAGER POLICY STATE (dumpsys window policy)",
        "    mSafeMode=false mSystemReady=true mSystemBooted=true",
        "    KeyguardServiceDelegate",
        f"      showing={_java(system.locked)}",
        f"      inputRestricted={_java(system.locked)}",
        f"      occluded={_java(system.dreaming)}",
        f"      secure={_java('pin-lock' in system.faults)}",
        f"      dreaming={_java(system.dreaming)}",
        f"      screenState=SCREEN_STATE_{'ON' if system.awake else 'OFF'}",
        f"      interactiveState=INTERACTIVE_STATE_{'AWAKE' if system.awake else 'SLEEP'}",
        "      KeyguardStateMonitor",
        f"        mIsShowing={_java(system.locked)}",
    )


def _power(system: System) -> str:
    woke = int(system.woke_at * 1000)
    return lines(
        "POWER MANAGER (dumpsys power)",
        "",
        "Power Manager State:",
        f"  mWakefulness={'Awake' if system.awake else 'Asleep'}",
        "  mIsPowered=true",
        f"  mStayOn={_java(system.config.number('global', 'stay_on_while_plugged_in', 0))}",
        f"  mLastWakeTime={woke} ({int(system.now * 1000) - woke} ms ago)",
        f"  mHoldingDisplaySuspendBlocker={_java(system.awake)}",
    )


def _viewport(system: System) -> str:
    config, (width, height) = system.config, system.profile.size
    physical = f"{height}, {width}" if config.rotation % 2 else f"{width}, {height}"
    frames = "logicalFrame=[0, 0, {}, {}], physicalFrame=[0, 0, {}]".format(*config.size, physical)
    if system.profile.api < 29:
        return f"Viewport: displayId=0, orientation={config.rotation}, {frames}, deviceSize=[{physical}]"
    head = f"Viewport INTERNAL: displayId=0, uniqueId=local:{lit_panel(system)}, port=0"
    return f"{head}, orientation={config.rotation}, {frames}, deviceSize=[{physical}], isActive=[1]"


def _input(system: System) -> str:
    inputs = system.inputs
    hub, reader = ["Event Hub State:", "  Devices:"], ["Input Reader State:"]
    for number, device in enumerate(inputs.devices, 1):
        classes = "TOUCH | TOUCH_MT" if device.axes else "KEYBOARD"
        hub += [f"    {number}: {device.name}", f"      Classes: {classes}", f"      Path: {device.path}"]
        reader += [f"  Device {number}: {device.name}", f"    EventHub Devices: [ {number} ] "]
        if device is inputs.panel and system.profile.api >= 35:
            state = {"ABS_MT_SLOT": inputs.slot} | {
                axis: inputs.values.get((inputs.slot, axis), 0) for axis in ("ABS_MT_POSITION_X", "ABS_MT_POSITION_Y")
            }
            hub.append("      AbsState: " + ", ".join(f"{axis}={value}" for axis, value in state.items()))
        if device.axes:
            reader += [f"    Touch Input Mapper (mode - {'DIRECT' if device is inputs.panel else 'POINTER'}):"]
            reader += ["      Raw Touch Axes:"]
            reader += [
                f"        {axis}: min=0, max={device.axes[f'ABS_MT_POSITION_{axis}']}, flat=0, fuzz=0" for axis in "XY"
            ]
            reader += [f"      {_viewport(system)}"]
            if system.profile.api < 33:
                reader.append(f"      SurfaceOrientation: {system.config.rotation}")
    return lines("INPUT MANAGER (dumpsys input)", "", *hub, "", *reader, "", *_dispatcher(system))


def _dispatcher(system: System) -> list[str]:
    """The input dispatcher's state as a user build prints it, without the events' details."""
    events = [f"    {kind}, age={int((system.now - at) * 1000)}ms" for kind, at in system.recent_input]
    recent = f"  RecentQueue: length={len(events)}" if events else "  RecentQueue: <empty>"
    return ["Input Dispatcher State:", recent, *events, "  PendingEvent: <none>", "  InboundQueue: <empty>"]


def _display(system: System) -> str:
    viewport = f"valid=true, displayId=0, orientation={system.config.rotation}, " + "logicalFrame=Rect(0, 0 - {}, {})"
    return lines(
        "DISPLAY MANAGER (dumpsys display)", f"  mViewports=[DisplayViewport{{{viewport.format(*system.config.size)}}}]"
    )


def _input_method(system: System) -> str:
    shown = _java(system.keyboard.shown)
    return lines(
        "Current Input Method Manager state:", f"  mShowRequested={shown} mShowForced=false mInputShown={shown}"
    )


def _activities(system: System, part: str) -> str:
    app = system.foreground
    if part == "top":
        return lines(f"  ACTIVITY {app.component} {_hash(app.package)} pid={system.processes[app.package]}")
    label = "topResumedActivity=" if system.profile.api >= 33 else "mResumedActivity: "
    return lines("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)", f"    {label}{_record(system)}")


def _package(call: Call, package: str) -> str:
    app = installed(call, package)
    if app is None:
        return lines(f"Unable to find package: {package}")
    return lines(
        "Packages:",
        f"  Package [{package}] ({_hash(package)}):",
        "    versionCode=1 minSdk=26 targetSdk=34",
        f"    versionName={'2.0' if 'redesign' in call.system.faults else '1.0'}",
        "    requested permissions:",
        *(f"      {name}" for name in app.permissions),
        *(["    User 0: installed=true", "      runtime permissions:"] if call.system.user else []),
        f"    User {call.system.user}: installed=true",
        "      runtime permissions:",
        *(
            f"        {name}: granted={_java(name in app.granted)}, flags=[ {_flags(app, name)}]"
            for name in app.permissions
        ),
    )


def _flags(app: App, permission: str) -> str:
    by_user = "USER_SET|" * bool(app.refusals[permission]) + "USER_FIXED|" * app.is_refused_for_good(permission)
    return f"{by_user}USER_SENSITIVE_WHEN_GRANTED|USER_SENSITIVE_WHEN_DENIED"

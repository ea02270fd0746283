"""The activity and package managers: `am` and `pm`."""

import io
import zipfile
from functools import partial

from replay.virtual.android.apps import App
from replay.virtual.android.core import RIVAL
from replay.virtual.android.system import COLD_START, System
from replay.virtual.profiles import Habit
from replay.virtual.shell.call import Call, Failure, command, lines
from replay.virtual.shell.services import broadcast

CLEAR_TASK, RESET_TASK_IF_NEEDED = 0x8000, 0x200000
DESTROY_TIMEOUT = 1.0
# What this release of Android has, besides the permissions that apps here request.
_OTHER_PERMISSIONS = ("CAMERA", "RECORD_AUDIO", "READ_CONTACTS", "ACCESS_COARSE_LOCATION", "INTERNET")
_EXTRAS = {"--es": str, "-e": str, "--ez": str, "--ei": int, "--el": int, "--ef": float}


def installed(call: Call, package: str) -> App | None:
    app = call.system.apps.get(package)
    return app if app and app.installed else None


@command("am", waits=True)
def activity_manager(call: Call) -> str | None:
    if call.args[:1] in (["start"], ["start-activity"]):
        return _start(call)
    call.option("--user")
    with call.system as system:
        match call.args:
            case ["force-stop", package]:
                if package in system.apps or package == RIVAL:
                    system.kill(package)
                return None
            case ["kill", package]:
                if package in system.apps:
                    system.services.kill_in_background(system.apps[package])
                return None
            case ["broadcast", *_]:
                return broadcast(call)
            case ["get-config"]:
                return _configuration(call)
            case ["get-current-user"]:
                return lines(str(system.user))
    call.refuse()
    return None


def _configuration(call: Call) -> str:
    config, profile = call.system.config, call.system.profile
    width, height = (int(side / config.scale) for side in config.size)
    locale = profile.locale.replace("id-", "in-").replace("-", "-r")  # resource qualifiers keep Java's old code
    qualifiers = [
        f"mcc310-mnc260-{locale}-ldltr-sw{min(width, height)}dp-w{width}dp-h{height}dp",
        "large" if min(width, height) >= 600 else "normal",
        f"long-notround-lowdr-nowidecg-{'land' if width > height else 'port'}",
        "night" if config.night else "notnight",
        {240: "hdpi", 320: "xhdpi", 480: "xxhdpi"}.get(config.density, f"{config.density}dpi"),
        f"finger-keysexposed-nokeys-navhidden-nonav-{max(config.size)}x{min(config.size)}-v{profile.api}",
    ]
    return lines(f"config: {'-'.join(qualifiers)}", "abi: arm64-v8a")


def _take_extras(call: Call) -> dict[str, str]:
    extras: dict[str, str] = {}
    words, call.args = iter(call.args), []
    for word in words:
        if word in _EXTRAS:
            key, value = next(words, ""), next(words, "")
            extras[key] = str(_EXTRAS[word](value))
        else:
            call.args.append(word)
    return extras


def _activity(app: App, component: str) -> str:
    package, _, name = component.partition("/")
    return name.removeprefix(package) if package == app.package else component


def _resolve(call: Call) -> tuple[App | None, str, str]:
    """The app that an intent's words lead to, its link, and the intent as Android prints it."""
    call.option("--user")
    action, category, link = call.option("-a"), call.option("-c"), call.option("-d") or ""
    component, package = call.option("-n"), call.option("-p")
    for word in call.args[1:]:
        if word.startswith("-"):
            call.refuse(f"java.lang.IllegalArgumentException: Unknown option: {word}")
        link, component, package = (
            (word, component, package)
            if ":" in word
            else (link, word, package)
            if "/" in word
            else (link, component, word)
        )
    parts = {"act": action, "cat": category and f"[{category}]", "dat": link, "pkg": package, "cmp": component}
    intent = "Intent { " + "".join(f"{key}={value} " for key, value in parts.items() if value) + "}"
    apps = [app for app in call.system.apps.values() if app.installed and package in (None, app.package)]
    if component:
        # Android 13 alone holds an explicit intent against the activity's filters.
        filtered = call.system.profile.api == 33 and action == "android.intent.action.MAIN"
        apps = [
            app for app in apps if _activity(app, component) in (app.activity, None if filtered else app.link_activity)
        ]
    elif link:
        apps = [app for app in apps if link.startswith(f"{app.scheme}://")]
    elif action == "android.settings.SETTINGS":
        apps = [app for app in apps if app.label == "Settings"]
    elif category == "android.intent.category.HOME":
        apps = [call.system.launcher]
    else:
        apps = [app for app in apps if package and app.label]
    return next(iter(apps), None), link, intent


def _start(call: Call) -> str:
    extras = _take_extras(call)
    wait, restart = call.flag("-W"), call.flag("-S")
    flags = int(call.option("-f") or "0", 0)
    restart |= call.flag("--activity-clear-task") | bool(flags & CLEAR_TASK)
    named = call.args[call.args.index("-n") + 1] if "-n" in call.args else ""
    with call.system as system:
        app, link, intent = _resolve(call)
        call.terminal.out(lines(f"Starting: {intent}").encode())
        if app is None and " cmp=" in intent:
            raise Failure(f"Error type 3\nError: Activity class {{{intent.split('cmp=')[1][:-2]}}} does not exist.")
        if app is None:  # older releases say so, and still exit with 0
            raise Failure(f"Error: Activity not started, unable to resolve {intent}", int(system.profile.api >= 34))
        if restart:
            system.kill(app.package)
        cold = app.package not in system.processes
        # It is printed whenever the task had to come forward, also where the intent is delivered.
        if not cold and (flags & RESET_TASK_IF_NEEDED or app is not system.foreground):
            call.terminal.err(b"Warning: Activity not started, its current task has been brought to the front\n")
        if not cold and flags & RESET_TASK_IF_NEEDED:
            system.show(app)
        elif named and _activity(app, named) == app.link_activity:
            system.launch(app, f"{app.scheme}://cart", extras)
            app.top_activity = app.link_activity
        else:
            system.launch(app, link, extras)
    if not wait:
        return ""
    call.terminal.closed.wait(COLD_START * cold)
    took = round(COLD_START * 1000) if cold else 40
    state = f"LaunchState: {'COLD' if cold else 'HOT'}"
    return lines(
        "Status: ok", state, f"Activity: {app.component}", f"TotalTime: {took}", f"WaitTime: {took}", "Complete"
    )


@command("monkey", changes=True)
def monkey(call: Call) -> str:
    app = installed(call, call.option("-p") or "")
    if app is None:
        raise Failure("** No activities found to run, monkey aborted.", 252)
    call.system.config.freeze_rotation(None)  # its well-known side effect
    call.system.launch(app)
    return lines("Events injected: 1")


@command("pm", waits=True)
def package_manager(call: Call) -> str | None:
    user = int(call.option("--user") or 0)
    if call.system.profile.api >= 35 and call.args[:1] in (["grant"], ["revoke"]) and not installed(call, call.args[1]):
        raise Failure("Error: package not found\nFailure [package not found]")  # before the shell's right is checked
    if "no-grants" in call.system.faults and call.args[:1] in (["grant"], ["revoke"], ["clear"]):
        needed = "CLEAR_APP_USER_DATA" if call.args[0] == "clear" else f"{call.args[0].upper()}_RUNTIME_PERMISSIONS"
        raise Failure(
            f"java.lang.SecurityException: Neither user 2000 nor current process has android.permission.{needed}.", 255
        )
    if call.args[:1] == ["install"]:
        return _install(call)
    if call.args[0].startswith("install-"):
        return _install_session(call)
    with call.system as system:
        match call.args:
            case ["list", "packages", *rest]:
                return _list(call, rest)
            case ["resolve-activity" | "query-activities" as verb, *_] if call.flag("--brief"):
                return _describe_activity(call, verb)
            case ["path", package]:
                if not installed(call, package):
                    raise Failure("")
                return lines(f"package:/data/app/{package}-1/base.apk")
            case ["clear" | "uninstall" as verb, package]:
                app = installed(call, package)
                if app is None or (verb == "uninstall" and app.built_in):
                    raise Failure("Failed" if verb == "clear" else "Failure [DELETE_FAILED_INTERNAL_ERROR]")
                app.cleared_for.append(user)
                if user != system.user:
                    return lines("Success")
                if package in system.processes and Habit.CLEAR_KILLS_LATE in system.profile.habits:
                    system.after(DESTROY_TIMEOUT, partial(_remove_task, system, package), busy=False)
                system.kill(package)
                app.clear()
                app.installed = verb == "clear"
                system.changed()
                return lines("Success")
            case ["grant" | "revoke" as verb, package, permission]:
                if user == system.user:
                    _set_permission(call, package, permission, verb == "grant")
                return None
            case ["clear-permission-flags", package, permission, "user-set", "user-fixed"]:
                if system.profile.api < 33:
                    raise Failure("Unknown command: clear-permission-flags", 255)
                if user == system.user and (app := installed(call, package)):
                    del app.refusals[permission]
                return None
    call.refuse()
    return None


def _remove_task(system: System, package: str) -> None:
    system.log("W", "ActivityTaskManager", f"Destroy timeout of remove-task, attempt to kill Task{{A=10188:{package}}}")
    system.kill(package)


def _list(call: Call, words: list[str]) -> str:
    names = [app.package for app in call.system.apps.values() if app.installed and not (app.built_in and "-3" in words)]
    names += [] if "-3" in words else ["android", "com.android.systemui", call.system.profile.keyboard]
    names += [RIVAL, f"{RIVAL}.test"] if "rival-server" in call.system.faults else []
    wanted = next((word for word in words if not word.startswith("-")), "")
    return lines(*(f"package:{name}" for name in names if wanted in name))


def _describe_activity(call: Call, verb: str) -> str:
    app, _, _ = _resolve(call)
    if app is None:
        return lines("No activity found" if verb == "resolve-activity" else "No activities found")
    found = [
        "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false",
        f"{app.package}/{app.activity}",
    ]
    if verb == "resolve-activity":
        return lines(*found)
    return lines("1 activities found:", "  Activity #0:", *(f"    {line}" for line in found))


def _set_permission(call: Call, package: str, permission: str, granted: bool) -> None:
    app, preface = installed(call, package), f"\nException occurred while executing '{call.args[0]}':\njava.lang."
    if app is None:
        raise Failure(f"{preface}IllegalArgumentException: Unknown package: {package}", 255)
    if permission not in app.permissions and permission.removeprefix("android.permission.") not in _OTHER_PERMISSIONS:
        raise Failure(f"{preface}IllegalArgumentException: Unknown permission: {permission}", 255)
    if permission not in app.permissions:
        raise Failure(f"{preface}SecurityException: Package {package} has not requested permission {permission}", 255)
    if granted:
        app.granted.add(permission)
    elif permission in app.granted:
        app.granted.remove(permission)
        call.system.kill(package)  # Android ends a process that loses a permission


def _install(call: Call) -> str:
    """`pm install`. Any archive with a manifest counts as a build of the phone's one app."""
    size = call.option("-S")
    content = call.terminal.read(int(size)) if size else call.system.files.get(call.args[-1])
    if content is None:
        raise Failure(f"Error: Unable to open file: {call.args[-1]}", 255)
    return _commit(call, [content])


def _install_session(call: Call) -> str:
    sessions, size = call.system.services.sessions, call.option("-S")
    match call.args:
        case ["install-create", *_]:
            sessions[session := str(call.system.new_pid())] = {}
            return lines(f"Success: created install session [{session}]")
        case ["install-write", session, name, path] if session in sessions and path in call.system.files:
            sessions[session][name] = call.system.files[path][: int(size) if size else None]
            return lines(f"Success: streamed {len(sessions[session][name])} bytes")
        case ["install-commit", session] if session in sessions:
            return _commit(call, list(sessions.pop(session).values()))
        case ["install-abandon", session] if session in sessions:
            del sessions[session]
            return lines("Success")
    call.refuse()
    return None


def _commit(call: Call, apks: list[bytes]) -> str:
    if "no-usb-install" in call.system.faults:
        raise Failure("Failure [INSTALL_FAILED_USER_RESTRICTED: Install canceled by user]")
    try:
        for content in apks:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                archive.getinfo("AndroidManifest.xml")
    except (zipfile.BadZipFile, KeyError):
        raise Failure("Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse the package]") from None
    with call.system as system:
        system.services.installed_splits = len(apks) - 1
        for app in (app for app in system.apps.values() if not app.built_in):
            system.kill(app.package)
            app.installed = True
            app.granted.update(app.permissions if "-g" in call.args else ())
        system.changed()
    return lines("Success")

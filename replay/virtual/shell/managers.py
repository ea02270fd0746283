"""Settings, and the system services behind `wm`, `svc`, `ime` and `cmd`."""

from replay.virtual.shell import services
from replay.virtual.shell.call import COMMANDS, Call, Failure, command, lines
from replay.virtual.shell.packages import installed

LEAST_DENSITY = 72
_STAY_ON = {"true": "15", "false": "0", "ac": "1", "usb": "2", "wireless": "4"}


def _check_may_write(call: Call) -> None:
    if "no-injection" in call.system.faults:
        reason = "Permission denial: writing to settings requires:android.permission.WRITE_SECURE_SETTINGS"
        raise Failure(
            f"\nException occurred while executing '{call.args[0]}':\njava.lang.SecurityException: {reason}", 255
        )


@command("settings", changes=True)
def settings(call: Call) -> str | None:
    call.option("--user")
    tables = call.system.config.settings
    match call.args:
        case ["get", table, key] if table in tables:
            return lines(tables[table].get(key, "null"))
        case ["list", table] if table in tables:
            return lines(*(f"{key}={value}" for key, value in sorted(tables[table].items())))
        case ["put", table, key, value] if table in tables:
            _check_may_write(call)
            tables[table][key] = value
            return None
        case ["delete", table, key] if table in tables:
            _check_may_write(call)
            return lines(f"Deleted {int(tables[table].pop(key, None) is not None)} rows")
    call.refuse(f"Invalid command: {' '.join(call.args)}")
    return None


@command("wm", changes=True)
def window_manager(call: Call) -> str | None:
    config, profile = call.system.config, call.system.profile
    match call.args:
        case ["size"]:
            sizes = {"Physical": profile.size, "Override": config.size_override}
            return lines(*(f"{kind} size: {size[0]}x{size[1]}" for kind, size in sizes.items() if size))
        case ["density"]:
            densities = {"Physical": profile.density, "Override": config.density_override}
            return lines(*(f"{kind} density: {density}" for kind, density in densities.items() if density))
        case ["size", value]:
            _check_may_write(call)
            width, height = profile.size if value == "reset" else (max(200, int(side)) for side in value.split("x"))
            config.size_override = None if (width, height) == profile.size else (width, height)
        case ["density", value]:
            _check_may_write(call)
            density = profile.density if value == "reset" else int(value)
            if density < LEAST_DENSITY:
                raise Failure(f"Error: density must be >= {LEAST_DENSITY}", 255)
            config.density_override = None if density == profile.density else density
        case ["dismiss-keyguard"]:
            call.system.dismiss_keyguard()
        case _:
            call.refuse()
    return None


@command("svc")
def svc(call: Call) -> None:
    match call.args:
        case ["power", "stayon", value] if value in _STAY_ON:
            call.system.config.settings["global"]["stay_on_while_plugged_in"] = _STAY_ON[value]
            if value != "false":
                call.system.wake()
        case ["wifi" | "data" as radio, "enable" | "disable" as verb]:
            services.switch_radio(call.system, radio, verb == "enable")
        case _:
            call.refuse()


@command("ime")
def ime(call: Call) -> str:
    if call.args[:1] != ["list"]:
        call.refuse()
    return lines(call.system.config.keyboard_id)


@command("cmd", waits=True)
def cmd(call: Call) -> str | bytes | None:
    service = call.args.pop(0) if call.args else ""
    call.name = f"cmd {service}"
    if service in ("activity", "package"):
        return COMMANDS[f"{service[0]}m"].run(call)
    others = {"uimode": _ui_mode, "window": window_manager, "settings": settings}
    others |= {"connectivity": services.connectivity, "location": services.location, "statusbar": services.status_bar}
    if call.system.profile.api >= 33:
        others["locale"] = _locale
    if service not in others:
        raise Failure(f"cmd: Can't find service: {service}", 20)
    with call.system as system:
        system.changed()
        return others[service](call)


def _ui_mode(call: Call) -> str | bytes | None:
    match call.args:
        case ["night", "yes" | "no" | "auto" as mode]:
            call.system.config.night_mode = mode
        case ["night"]:
            pass
        case _:
            call.refuse()
    return lines(f"Night mode: {call.system.config.night_mode}")


def _locale(call: Call) -> str | None:
    call.option("--user")
    locales = call.option("--locales") or ""
    match call.args:
        case ["get-app-locales" | "set-app-locales" as verb, package]:
            app = installed(call, package)
            if app is None:
                return lines(f"Unknown package {package} for userId 0")
            if verb == "get-app-locales":
                return lines(f"Locales for {package} for user 0 are [{app.locales}]")
            app.locales = _as_java_prints(locales)
            return None
    call.refuse()
    return None


def _as_java_prints(tag: str) -> str:
    if "_" in tag:
        return "und"
    language, *details = tag.lower().split("-")
    language = {"iw": "he", "in": "id"}.get(language, language)
    return "-".join([language, *(part.title() if len(part) == 4 else part.upper() for part in details)])

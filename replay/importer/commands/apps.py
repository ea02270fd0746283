"""Commands that start and stop an app, and set its permissions."""

import re
from dataclasses import replace
from typing import Any

from replay.importer.commands.registry import converts
from replay.importer.context import Context
from replay.importer.source import Options
from replay.scenario import steps
from replay.scenario.language.nodes import YamlScalar
from replay.scenario.steps import Step

_PERMISSIONS = {"bluetooth": "nearby", "storage": "media", "medialibrary": "media"}
_ALL_FILES = "android.permission.MANAGE_EXTERNAL_STORAGE"
_IOS_PERMISSIONS = ("health", "homekit", "motion", "photos", "reminders", "siri", "speech", "usertracking")


@converts("launchApp", main="appId")
def _launch(context: Context, options: Options) -> list[Step]:
    clear, stop = options.flag("clearState"), options.flag("stopApp")
    options.get("clearKeychain")  # iOS only
    launch = steps.Launch(
        mode="clear" if clear else "keep" if stop is False else "restart",
        app=context.app(options),
        permissions=_permissions(context, options) if options.get("permissions") else {"all": "allow"},
        arguments={name: _argument(context, value) for name, value in options.mapping("arguments").items()},
    )
    access = _file_access(context, options)
    if access and clear:  # Clearing the data would take the access away again.
        return [steps.ClearData(app=launch.app), *access, replace(launch, mode="restart")]
    return [*access, launch]


@converts("setPermissions")
def _set_permissions(context: Context, options: Options) -> list[Step]:
    options.require("permissions")
    permissions, app = _permissions(context, options), context.app(options)
    granting = [steps.SetPermissions(permissions=permissions, app=app)] if permissions else []
    return [*granting, *_file_access(context, options)] or context.leave_out("Android has none of these permissions")


@converts("stopApp", main="appId")
def _stop(context: Context, options: Options) -> list[Step]:
    return [steps.Stop(app=context.app(options))]


@converts("killApp", main="appId")
def _kill(context: Context, options: Options) -> list[Step]:
    context.note("`kill` presses Home first, and fails if the app lives on; Maestro spares an app that is in front")
    return [steps.Kill(app=context.app(options), restore=False)]


@converts("clearState", main="appId")
def _clear_state(context: Context, options: Options) -> list[Step]:
    return [steps.ClearData(app=context.app(options))]


@converts("clearKeychain")
def _clear_keychain(context: Context, options: Options) -> list[Step]:
    return context.leave_out("only iOS has a keychain")


@converts("openLink", "openBrowser", main="link")
def _open_link(context: Context, options: Options) -> list[Step]:
    if options.flag("autoVerify"):
        context.note("`autoVerify` is not kept: if Android asks which app to use, give `app`")
    in_browser = options.flag("browser") or context.command.name == "openBrowser"
    if in_browser:
        context.note("the browser is taken to be Chrome")
    return [steps.OpenLink(url=context.text(options, "link"), app="com.android.chrome" if in_browser else None)]


def _permissions(context: Context, options: Options) -> dict[str, Any]:
    found = {}
    for name, value in options.mapping("permissions").items():
        if name.lower() in _IOS_PERMISSIONS:
            context.note(f"the permission `{name}` is left out, since only iOS has it")
        elif name != _ALL_FILES:
            if name == "all":
                context.note("`all` leaves out MANAGE_EXTERNAL_STORAGE, which Maestro sets too; name it if need be")
            elif "." in name:
                context.note("the step fails if Android refuses a permission that is named; Maestro goes on")
            # On Android, Maestro revokes for every answer but `allow`.
            found[_PERMISSIONS.get(name, name)] = _answer(context, value.text, ["allow"], "deny")
    return found


def _file_access(context: Context, options: Options) -> list[Step]:
    """The step that sets access to all files, if the command names it.

    That is no runtime permission, but an app operation of Android 11 and later.
    """
    if (value := options.mapping("permissions").get(_ALL_FILES)) is None:
        return []
    app = context.template(options.text("appId") or Options(context.flow.header, "the header").required_text("appId"))
    mode = _answer(context, value.text, ["allow", "deny"], "default")
    command = "appops", "set", "--uid", app, _ALL_FILES.rpartition(".")[2], mode
    return [steps.Shell(command=command, when=steps.Condition(device=steps.DeviceFilter(min_sdk=30)))]


def _answer(context: Context, written: str, known: list[str], otherwise: str) -> Any:
    if "${" in written:
        return context.computed(written, f"{known}.includes(value) ? value : {otherwise!r}")[0]
    return written if written in known else otherwise


def _argument(context: Context, value: YamlScalar) -> str | int | float | bool:
    """A launch argument in the type that YAML gives it, as Maestro passes it."""
    if not value.quoted:
        if value.text.lower() in ("true", "false"):
            return value.text.lower() == "true"
        if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", value.text):
            return int(value.text)
        if re.fullmatch(r"-?[0-9]{1,18}\.[0-9]+", value.text):
            context.note("a decimal argument is sent as a float; Maestro sends a double, for `getDoubleExtra`")
            return float(value.text)
    return context.template(value.text)

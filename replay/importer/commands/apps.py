"""Commands that start and stop an app, and set its permissions."""

import re
from typing import Any

from replay.importer.commands.registry import converts
from replay.importer.context import Context
from replay.importer.source import NeedsPython, Options
from replay.scenario import steps
from replay.scenario.language.nodes import YamlScalar
from replay.scenario.steps import Step

_PERMISSIONS = {"bluetooth": "nearby", "storage": "media", "medialibrary": "media"}
_IOS_PERMISSIONS = ("health", "homekit", "motion", "photos", "reminders", "siri", "speech", "usertracking")


@converts("launchApp", main="appId")
def _launch(context: Context, options: Options) -> list[Step]:
    clear, stop = options.flag("clearState"), options.flag("stopApp")
    options.get("clearKeychain")  # iOS only
    return [
        steps.Launch(
            mode="clear" if clear else "keep" if stop is False else "restart",
            app=context.app(options),
            permissions=_permissions(context, options) if options.get("permissions") else {"all": "allow"},
            arguments={name: _argument(context, value) for name, value in options.mapping("arguments").items()},
        )
    ]


@converts("setPermissions")
def _set_permissions(context: Context, options: Options) -> list[Step]:
    options.require("permissions")
    permissions, app = _permissions(context, options), context.app(options)
    if not permissions:
        return context.leave_out("Android has none of these permissions")
    return [steps.SetPermissions(permissions=permissions, app=app)]


@converts("stopApp", main="appId")
def _stop(context: Context, options: Options) -> list[Step]:
    return [steps.Stop(app=context.app(options))]


@converts("killApp", main="appId")
def _kill(context: Context, options: Options) -> list[Step]:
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
        elif (answer := context.fixed(value.text)) is None:
            raise NeedsPython(f"the answer for `{name}` is computed")
        else:
            # On Android, Maestro revokes for every answer but `allow`.
            found[_PERMISSIONS.get(name, name)] = "allow" if answer == "allow" else "deny"
    return found


def _argument(context: Context, value: YamlScalar) -> str | int | float | bool:
    """Maestro passes an extra in the type that YAML gives it."""
    if not value.quoted:
        if value.text.lower() in ("true", "false"):
            return value.text.lower() == "true"
        if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", value.text):
            return int(value.text)
        if re.fullmatch(r"-?[0-9]{1,18}\.[0-9]+", value.text):
            return float(value.text)
    return context.script.text(value.text)

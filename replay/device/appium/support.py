"""What no Appium server can do without `mobile: shell`, which clouds rarely allow. It is known before a run starts."""

from replay.base.traits import Configuration
from replay.device.appium.endpoint import is_on_this_machine
from replay.evidence.selectors.css import css_in
from replay.scenario import steps

NEEDS_ACTIVITY = "a launch with `arguments` must name its `activity`"
NO_KILL = "`kill` cannot be taken: Appium can only force-stop an app, as `stop` does"
NO_REVERSE = "`reverse` cannot be taken: Appium opens no port to this host; use the cloud's own tunnel"


def why_no_step(name: str, step: steps.Step) -> str:
    """Why the step cannot be taken on the device of this name; empty if it can."""
    filters = [*(condition.device for condition in step.conditions), *(one.device for one in step.overrides)]
    if any(one and (one.app_version or one.min_app_version or one.max_app_version) for one in filters):
        return "no step can depend on the app's version: Appium does not tell it"
    is_recorded = isinstance(step, steps.ActionStep) and step.snapshot
    if not (is_recorded or isinstance(step, steps.Block)) and any(css_in(step)):
        return "`css` needs DevTools, which only adb reaches; select by text, or record the step over adb"
    match step:
        case steps.Shell():
            return "`shell` cannot be taken: Appium gives no shell"
        case steps.Reverse():
            return NO_REVERSE
        case steps.Kill():
            return NO_KILL
        case steps.Install():
            return why_no_install(name, downgrade=step.downgrade)
        case steps.Launch() if step.arguments and not step.activity:
            return NEEDS_ACTIVITY
    return ""


def why_no_install(name: str, *, downgrade: bool) -> str:
    if not is_on_this_machine(name):
        return "`install` cannot be taken: the server cannot read files here; name the build in the capability `app`"
    return "`install` cannot downgrade; uninstall first" if downgrade else ""


def why_no_configuration(configuration: Configuration) -> str:
    keys = [key for key in ("font_scale", "density") if getattr(configuration, key)]
    return f"the matrix cannot set {' or '.join(f'`{key}`' for key in keys)}: Appium has no command for it" * bool(keys)

"""Steps that act on the device or the app as a whole."""

from replay.base.errors import AppError, DeviceError, NotFound, Refusal, Unverified, UsageError
from replay.base.files import read_start
from replay.device import actions
from replay.device.android.system.controls import controls_of
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.loop.approval import approve
from replay.playback.loop.keyboard import KeyboardDismissal
from replay.playback.loop.rest import settled, settled_approved
from replay.playback.loop.verification import await_effect, await_stated_effect, with_pixels_for_effect
from replay.playback.state import Again, StepState
from replay.scenario import steps
from replay.screen import Screen

# What a restarted app is compared with: its first page is news even if it was showing a moment ago.
_NOTHING = Screen((), (1, 1))
_QUARTER_TURNS = {"portrait": 0, "landscape": 1, "reverse_portrait": 2, "reverse_landscape": 3}


@handles(steps.Launch)
def launch(context: StepContext, state: StepState, step: steps.Launch) -> None:
    app = context.app_for(step.app)
    approve(context, state)
    if context.app is None:
        context.app = app
        context.health.watch(app)
    action = actions.Launch(
        app,
        stop=step.mode != "keep",
        clear=step.mode == "clear",
        activity=step.activity,
        grant=_answered(step.permissions, "allow"),
        revoke=_answered(step.permissions, "deny"),
        arguments=step.arguments,
    )
    _act_for_certain(context, state, action)

    def in_front(screen: Screen) -> None:
        if screen.package != app or not any(root.package == app for root in screen.roots):
            raise Unverified(f"{app} did not come to the foreground", seen=screen.package or "no app")

    try:
        context.poller.until(state, in_front)
    except Unverified as refusal:
        raise AppError(str(refusal)) from None

    def turned(screen: Screen) -> None:
        if screen.rotation != context.rotation:
            raise Unverified(f"{app} does not turn as the configuration asks; it may have fixed its orientation")

    if context.rotation is not None:
        context.poller.until(state, turned)
    state.effect = f"{app} is in the foreground"
    await_stated_effect(context, state, step, _NOTHING)


@handles(steps.Install)
def install(context: StepContext, state: StepState, step: steps.Install) -> None:
    read_start(step.apk)
    approve(context, state)
    with state.deadline.paused():
        context.under_test.forget_versions()
        _act_for_certain(context, state, actions.Install(step.apk, step.splits, step.downgrade))
    state.effect = "the package manager reported success"
    await_stated_effect(context, state, step, _NOTHING)


@handles(steps.Uninstall, steps.ClearData, steps.SetPermissions)
def manage(
    context: StepContext, state: StepState, step: steps.Uninstall | steps.ClearData | steps.SetPermissions
) -> None:
    app = context.app_for(step.app)
    action: actions.Action
    if isinstance(step, steps.SetPermissions):
        action = actions.SetPermissions(app, _answered(step.permissions, "allow"), _answered(step.permissions, "deny"))
    else:
        action = actions.Uninstall(app) if isinstance(step, steps.Uninstall) else actions.ClearData(app)
    approve(context, state)
    _act_for_certain(context, state, action)
    state.effect = "the package manager reported success"
    await_stated_effect(context, state, step, _NOTHING)


@handles(steps.Stop)
def stop(context: StepContext, state: StepState, step: steps.Stop) -> None:
    app = context.app_for(step.app)
    approve(context, state)
    _act_for_certain(context, state, actions.Stop(app))

    def gone(screen: Screen) -> None:
        if screen.package == app:
            raise Unverified(f"{app} is still in the foreground")

    context.poller.until(state, gone)
    state.effect = f"{app} is not in the foreground"
    await_stated_effect(context, state, step, _NOTHING)


@handles(steps.OpenLink)
def open_link(context: StepContext, state: StepState, step: steps.OpenLink) -> None:
    _act_on_screen(context, state, step, actions.OpenLink(step.url, step.app))


@handles(steps.Press)
def press(context: StepContext, state: StepState, step: steps.Press) -> None:
    _act_on_screen(context, state, step, actions.PressKey(step.button))


@handles(steps.HideKeyboard)
def hide_keyboard(context: StepContext, state: StepState, step: steps.HideKeyboard) -> None:
    dismissal = KeyboardDismissal(context, state)
    before = context.screens.current()

    def hidden(screen: Screen) -> Again | None:
        dismissal.observe(screen)
        still_shown = Unverified("the keyboard is still shown")
        again = dismissal.dismiss(screen, still_shown)
        if screen.keyboard and not again:
            raise still_shown
        return again

    context.poller.until(state, hidden)
    state.effect = "no keyboard is shown"
    if before.keyboard:
        await_stated_effect(context, state, step, before)


@handles(steps.Rotate)
def rotate(context: StepContext, state: StepState, step: steps.Rotate) -> None:
    width, height = context.screens.device.traits.size
    # A device that is naturally wide, as many tablets are, is in landscape at rotation 0.
    rotation = (_QUARTER_TURNS[step.orientation] - (width > height)) % 4
    before = context.screens.current()
    approve(context, state)
    context.screens.act(state, actions.Rotate(rotation))
    context.rotation = None

    def turned(screen: Screen) -> None:
        if screen.rotation != rotation:
            raise Unverified(f"the screen did not turn to {step.orientation}; the app may have fixed its orientation")

    context.poller.until(state, turned)
    state.effect = f"the screen is in {step.orientation}"
    state.doubt = None
    if before.rotation != rotation:
        await_stated_effect(context, state, step, before)


@handles(steps.Permission)
def permission(context: StepContext, state: StepState, step: steps.Permission) -> None:
    """Wait until this step's prompt has been answered. The step loop answers prompts wherever they appear."""
    not_asked = NotFound("Android did not ask")

    def answered(screen: Screen) -> None:
        if not context.permissions.claim(step):
            raise not_asked

    before = context.screens.latest or _NOTHING
    try:
        if not context.permissions.claim(step):
            context.poller.until(state, answered)
    except Refusal as refusal:
        if refusal is not not_asked:
            raise
        _require_able_to_ask(context, step)
        state.outcome = "skipped"
        state.note(refusal.reason)
        return
    finally:
        context.permissions.leave(step)
    state.effect = f"the prompt was answered `{step.answer}`"
    await_stated_effect(context, state, step, before)


def _require_able_to_ask(context: StepContext, step: steps.Permission) -> None:
    """Raise if Android no longer asks. Skipping the yes would leave the app refused for the steps after it."""
    if step.answer == "deny" or context.app is None:
        return
    try:
        controls = controls_of(context.screens.device)
    except UsageError:  # Another back end cannot be asked.
        return
    if refused := controls.refused_for_good(context.app, step.about or "all"):
        raise DeviceError(
            f"Android no longer asks for {', '.join(refused)}, which was refused twice. "
            "Start with `launch: clear`, or grant it with `set_permissions`"
        )


def _answered(permissions: steps.Permissions, answer: str) -> tuple[str, ...]:
    return tuple(name for name, given in permissions.items() if given == answer)


def _act_on_screen(context: StepContext, state: StepState, step: steps.ActionStep, action: actions.Action) -> None:
    screen = settled_approved(context, state)
    if action == actions.PressKey("back") and screen.keyboard and _recorded_without_keyboard(step):
        hide_keyboard(context, state, steps.HideKeyboard())
        state.effect = ""
        screen = settled(context, state)
    before = with_pixels_for_effect(context, step, screen)
    context.screens.act(state, action)
    await_effect(context, state, step, before)


def _recorded_without_keyboard(step: steps.ActionStep) -> bool:
    """Whether no keyboard showed in the recording. Back then left the page, and would now only close a keyboard."""
    return step.recording is not None and step.recording.before.keyboard is None


def _act_for_certain(context: StepContext, state: StepState, action: actions.Action) -> None:
    """Send the action, and raise if it is not confirmed. No screen shows that data was cleared or an app replaced."""
    context.screens.act(state, action)
    if state.doubt:
        raise state.doubt

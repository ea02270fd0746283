"""Steps that act on the device or the app as a whole."""

from replay.base.errors import AppError, NotFound, Refusal, Unverified
from replay.device import actions
from replay.run.approval import approve
from replay.run.attempt import Attempt
from replay.run.keyboard import KeyboardDismissal
from replay.run.settling import settled, settled_approved
from replay.run.stage import Stage
from replay.run.verifying import await_effect, await_stated_effect, with_pixels_for_effect
from replay.scenario import steps
from replay.screen import Screen

# What a restarted app is compared with: its first page is news even if it was showing a moment ago.
_NOTHING = Screen((), (1, 1))
_QUARTER_TURNS = {"portrait": 0, "landscape": 1, "reverse_portrait": 2, "reverse_landscape": 3}


def launch(stage: Stage, attempt: Attempt, step: steps.Launch) -> None:
    app = stage.app_for(step.app)
    approve(stage, attempt)
    if stage.app is None:
        stage.app = app
        stage.health.watch(app)
    action = actions.Launch(
        app,
        stop=step.mode != "keep",
        clear=step.mode == "clear",
        activity=step.activity,
        grant=tuple(name for name, answer in step.permissions.items() if answer == "allow"),
        revoke=tuple(name for name, answer in step.permissions.items() if answer == "deny"),
        arguments=step.arguments,
    )
    _act_for_certain(stage, attempt, action)

    def in_front(screen: Screen) -> None:
        if screen.package != app or not any(root.package == app for root in screen.roots):
            raise Unverified(f"{app} did not come to the foreground", seen=screen.package or "no app")

    try:
        stage.poller.until(attempt, in_front)
    except Unverified as refusal:
        raise AppError(str(refusal)) from None
    attempt.effect = f"{app} is in the foreground"
    await_stated_effect(stage, attempt, step, _NOTHING)


def install(stage: Stage, attempt: Attempt, step: steps.Install) -> None:
    approve(stage, attempt)
    with attempt.deadline.paused():
        _act_for_certain(stage, attempt, actions.Install(step.apk))
    attempt.effect = "the package manager reported success"
    await_stated_effect(stage, attempt, step, _NOTHING)


def stop(stage: Stage, attempt: Attempt, step: steps.Stop) -> None:
    app = stage.app_for(step.app)
    approve(stage, attempt)
    _act_for_certain(stage, attempt, actions.Stop(app))

    def gone(screen: Screen) -> None:
        if screen.package == app:
            raise Unverified(f"{app} is still in the foreground")

    stage.poller.until(attempt, gone)
    attempt.effect = f"{app} is not in the foreground"
    await_stated_effect(stage, attempt, step, _NOTHING)


def open_link(stage: Stage, attempt: Attempt, step: steps.OpenLink) -> None:
    _act_on_screen(stage, attempt, step, actions.OpenLink(step.url, step.app))


def press(stage: Stage, attempt: Attempt, step: steps.Press) -> None:
    _act_on_screen(stage, attempt, step, actions.PressKey(step.button))


def hide_keyboard(stage: Stage, attempt: Attempt, step: steps.HideKeyboard) -> None:
    dismissal = KeyboardDismissal(stage, attempt)
    before = stage.remote.current()

    def hidden(screen: Screen) -> None:
        dismissal.observe(screen)
        if screen.keyboard:
            still_shown = Unverified("the keyboard is still shown")
            dismissal.dismiss(screen, still_shown)
            raise still_shown

    stage.poller.until(attempt, hidden)
    attempt.effect = "no keyboard is shown"
    if before.keyboard:
        await_stated_effect(stage, attempt, step, before)


def rotate(stage: Stage, attempt: Attempt, step: steps.Rotate) -> None:
    width, height = stage.remote.device.traits.size
    # A device that is naturally wide, as many tablets are, is in landscape at rotation 0.
    rotation = (_QUARTER_TURNS[step.orientation] - (width > height)) % 4
    before = stage.remote.current()
    approve(stage, attempt)
    stage.remote.act(attempt, actions.Rotate(rotation))

    def turned(screen: Screen) -> None:
        if screen.rotation != rotation:
            raise Unverified(f"the screen did not turn to {step.orientation}; the app may have fixed its orientation")

    stage.poller.until(attempt, turned)
    attempt.effect = f"the screen is in {step.orientation}"
    attempt.doubt = None
    if before.rotation != rotation:
        await_stated_effect(stage, attempt, step, before)


def permission(stage: Stage, attempt: Attempt, step: steps.Permission) -> None:
    """Prompts are answered wherever they appear, so this step only waits for its own to have been."""
    not_asked = NotFound("Android did not ask")

    def answered(screen: Screen) -> None:
        if not stage.permissions.claim(step):
            raise not_asked

    before = stage.remote.latest or _NOTHING
    try:
        if not stage.permissions.claim(step):
            stage.poller.until(attempt, answered)
    except Refusal as refusal:
        if refusal is not not_asked:
            raise
        attempt.outcome = "skipped"
        attempt.note(refusal.reason)
        return
    finally:
        stage.permissions.leave(step)
    attempt.effect = f"the prompt was answered `{step.answer}`"
    await_stated_effect(stage, attempt, step, before)


def _act_on_screen(stage: Stage, attempt: Attempt, step: steps.ActionStep, action: actions.Action) -> None:
    screen = settled_approved(stage, attempt)
    if action == actions.PressKey("back") and screen.keyboard and _recorded_without_keyboard(step):
        hide_keyboard(stage, attempt, steps.HideKeyboard())
        attempt.effect = ""
        screen = settled(stage, attempt)
    before = with_pixels_for_effect(stage, step, screen)
    stage.remote.act(attempt, action)
    await_effect(stage, attempt, step, before)


def _recorded_without_keyboard(step: steps.ActionStep) -> bool:
    """Back left the page then, and would now only close the keyboard."""
    recording = step.expect.recording if step.expect is not None else None
    return recording is not None and recording.before.keyboard is None


def _act_for_certain(stage: Stage, attempt: Attempt, action: actions.Action) -> None:
    """No screen can show that data was cleared or a package replaced, so an unconfirmed action is device trouble."""
    stage.remote.act(attempt, action)
    if attempt.doubt:
        raise attempt.doubt

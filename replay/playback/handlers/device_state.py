"""Steps that change or ask the device beyond its screen. What they change is put back when the scenario ends."""

import re

from replay.base.errors import BadFile, Unverified
from replay.base.text import quoted
from replay.device import actions
from replay.device.android.system.controls import Controls, Radio, controls_of
from replay.evidence.selectors.select import text_fits
from replay.evidence.selectors.target import show_text
from replay.evidence.system import shows_shade
from replay.playback.context import StepContext
from replay.playback.handlers import system
from replay.playback.handlers.registry import handles
from replay.playback.loop.approval import approve
from replay.playback.loop.rest import settled
from replay.playback.loop.verification import await_stated_effect
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.values import POSITION
from replay.screen import Screen

_NOTIFICATIONS_SHOWN = 5


@handles(steps.Kill)
def kill(context: StepContext, state: StepState, step: steps.Kill) -> None:
    app, controls = context.app_for(step.app), controls_of(context.screens.device)
    if step.restore and not controls.is_running(app):
        raise Unverified(f"{app} is not running, so there is nothing to kill and restore")
    approve(context, state)
    before = context.screens.current()
    if before.package == app:
        context.screens.act(state, actions.PressKey("home"))

    def dead(screen: Screen) -> None:
        controls.kill_in_background(app)
        if controls.is_running(app):
            raise Unverified(f"Android does not kill {app}; a foreground service keeps an app alive")

    context.poller.until(state, dead, interruptible=False)
    state.acted, state.doubt = True, None
    if step.restore:
        system.launch(context, state, steps.Launch(mode="keep", app=app, expect=step.expect))
        state.effect = f"its process was killed; {state.effect}"
    else:
        state.effect = "its process is gone"
        await_stated_effect(context, state, step, before)


@handles(steps.AirplaneMode)
def airplane_mode(context: StepContext, state: StepState, step: steps.AirplaneMode) -> None:
    controls, before = _begin(context, state, step)
    on = not controls.radio_is_on("airplane") if step.to == "toggle" else step.to == "on"
    controls.set_radio("airplane", on)
    _end(context, state, step, before, f"airplane mode is {_word(on)}")


@handles(steps.Network)
def network(context: StepContext, state: StepState, step: steps.Network) -> None:
    controls, before = _begin(context, state, step)
    radios: dict[Radio, bool] = {"wifi": step.to in ("on", "wifi"), "data": step.to in ("on", "data")}
    for radio, on in radios.items():
        controls.set_radio(radio, on)
    _end(context, state, step, before, f"Wi-Fi is {_word(radios['wifi'])}, and mobile data {_word(radios['data'])}")


@handles(steps.DarkMode)
def dark_mode(context: StepContext, state: StepState, step: steps.DarkMode) -> None:
    controls, before = _begin(context, state, step)
    on = not context.screens.device.traits.dark if step.to == "toggle" else step.to == "on"
    controls.set_dark(on)
    _end(context, state, step, before, f"dark mode is {_word(on)}")


@handles(steps.SetLocation)
def set_location(context: StepContext, state: StepState, step: steps.SetLocation) -> None:
    is_position = re.fullmatch(POSITION.pattern, step.position)
    latitude, longitude = map(float, step.position.split(",")) if is_position else (0, 0)
    if not is_position or abs(latitude) > 90 or abs(longitude) > 180:
        problem = f"{quoted(step.position)} is not a latitude from -90 to 90 and a longitude from -180 to 180"
        raise BadFile(problem, step.place)
    controls, before = _begin(context, state, step)
    controls.set_location(latitude, longitude)
    _end(context, state, step, before, "Android took the position")


@handles(steps.AddMedia)
def add_media(context: StepContext, state: StepState, step: steps.AddMedia) -> None:
    controls, before = _begin(context, state, step)
    with state.deadline.paused():
        listed = [controls.add_media(file) for file in step.files]
    _end(context, state, step, before, "the media library lists it" if all(listed) else "the phone has the file")


@handles(steps.SetClipboard)
def set_clipboard(context: StepContext, state: StepState, step: steps.SetClipboard) -> None:
    controls, before = _begin(context, state, step)
    controls.set_clipboard(step.text)
    if controls.clipboard() != step.text:
        raise Unverified("the clipboard does not hold the text")
    _end(context, state, step, before, "the clipboard reads back")


@handles(steps.ReadClipboard)
def read_clipboard(context: StepContext, state: StepState, step: steps.ReadClipboard) -> None:
    # The text is not shown: it may be the phone's owner's.
    context.variables[step.into] = text = controls_of(context.screens.device).clipboard()
    state.effect = f"{step.into} has {len(text)} characters"


@handles(steps.Notifications)
def notifications(context: StepContext, state: StepState, step: steps.Notifications) -> None:
    controls, before = _begin(context, state, step)
    controls.show_notifications(wanted := step.action == "open")
    context.screens.forget()

    def moved(screen: Screen) -> None:
        if shows_shade(screen) != wanted:
            raise Unverified(f"the notification shade did not {step.action}")

    context.poller.until(state, moved, interruptible=False)
    _end(context, state, step, before, f"the notification shade is {'open' if wanted else 'closed'}")


@handles(steps.AssertNotification)
def assert_notification(context: StepContext, state: StepState, step: steps.AssertNotification) -> None:
    app, controls = context.app_for(step.app), controls_of(context.screens.device)

    def posted(screen: Screen) -> None:
        texts = [text for each in controls.notifications() if each.package == app for text in each.texts]
        if not any(text_fits(step.text, text) for text in texts):
            seen = ", ".join(quoted(context.scrub(text)) for text in texts[:_NOTIFICATIONS_SHOWN])
            raise Unverified(f"{app} has no such notification", expected=show_text(step.text), seen=seen or "none")

    context.poller.until(state, posted)
    state.effect = "it is posted"


@handles(steps.WaitForRest)
def wait_for_rest(context: StepContext, state: StepState, step: steps.WaitForRest) -> None:
    settled(context, state, longest=state.deadline.seconds)


def _begin(context: StepContext, state: StepState, step: steps.ActionStep) -> tuple[Controls, Screen | None]:
    controls = controls_of(context.screens.device)
    approve(context, state)
    before = context.screens.current() if step.expect else None
    state.acted = context.changed_device = True
    return controls, before


def _end(context: StepContext, state: StepState, step: steps.ActionStep, before: Screen | None, effect: str) -> None:
    context.screens.forget()
    state.effect = effect
    if before:
        await_stated_effect(context, state, step, before)


def _word(on: bool) -> str:
    return "on" if on else "off"

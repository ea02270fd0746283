"""The steps `shell` and `reverse`. What they change is put back when the scenario ends."""

from collections.abc import Callable, Sequence

from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.device.adb.link import Output
from replay.device.android.system.commands import commands_of
from replay.device.android.system.controls import controls_of
from replay.playback.context import StepContext
from replay.playback.handlers.data import keep
from replay.playback.handlers.registry import handles
from replay.playback.loop.approval import approve
from replay.playback.loop.verification import await_stated_effect
from replay.playback.state import StepState
from replay.scenario import steps

_OUTPUT_SHOWN = 300


@handles(steps.Shell)
def shell(context: StepContext, state: StepState, step: steps.Shell) -> None:
    device = commands_of(context.screens.device)
    approve(context, state)
    before = context.screens.current() if step.expect else None
    command = device.command(step.command, step.undo, state.deadline.seconds)

    def succeed(words: Sequence[str], run: Callable[[], Output], when: str = "") -> Output:
        output = run()
        if output.status:
            said = "" if step.secret else context.scrub(output.everything[: 100 * _OUTPUT_SHOWN])
            seen = said and quoted(context.secrets.scrub_pieces(said), _OUTPUT_SHOWN)
            raise Unverified(f"{when}{words[0]} ended with the status {output.status}", seen=seen)
        return output

    state.acted = True
    if command.undo_words:
        # Noted first, since a command whose answer is lost may have run.
        context.cleanup.callback(succeed, command.undo_words, command.undo, "to undo a `shell` step, ")
        if not any(map(context.secrets.found_in, command.undo_words)) and not step.secret:
            command.journal.add(command.undo_words)
    output = succeed(step.command, command.run)
    context.screens.forget()
    if step.into:
        keep(context, step.into, {"": output.text.strip()}, secret=step.secret)
    state.effect = "it ended with the status 0"
    if before:
        await_stated_effect(context, state, step, before)


@handles(steps.Reverse)
def reverse(context: StepContext, state: StepState, step: steps.Reverse) -> None:
    controls = controls_of(context.screens.device)
    approve(context, state)
    before = context.screens.current() if step.expect else None
    state.acted = context.changed_device = True
    controls.reverse(step.port, step.to or step.port)
    state.effect = f"the phone's port {step.port} leads to the host's port {step.to or step.port}"
    if before:
        context.screens.forget()
        await_stated_effect(context, state, step, before)

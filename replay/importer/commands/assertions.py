"""Commands that assert, wait, or keep a picture."""

from typing import Any

from replay.evidence.selectors.target import Target
from replay.importer.commands.registry import converts
from replay.importer.context import Context
from replay.importer.selectors import inner_selector, script_condition, selector
from replay.importer.source import NeedsPython, Options
from replay.scenario import steps
from replay.scenario.steps import Step
from replay.scenario.values import Code, Pending

_LOOKUP_SECONDS = 17.0
_ANIMATION_SECONDS = 15.0


@converts("assertVisible", main="text")
def _assert_visible(context: Context, options: Options) -> list[Step]:
    target = selector(context, options)
    if target == Target() and options.text("text") == "":
        return context.leave_out("it holds on every screen")
    if target == Target():
        raise options.node.error("`assertVisible` names nothing to look for; a `label` is only a title")
    return [steps.AssertVisible(target=target)]


@converts("assertNotVisible", main="text")
def _assert_not_visible(context: Context, options: Options) -> list[Step]:
    return [steps.AssertNotVisible(target=selector(context, options, may_miss=True))]


@converts("extendedWaitUntil")
def _wait(context: Context, options: Options) -> list[Step]:
    context.optional |= bool(options.flag("optional"))
    seconds = context.seconds(options, "timeout", _LOOKUP_SECONDS)
    waits: list[Step] = [
        steps.WaitFor(target=inner_selector(context, node, key, may_miss=gone), gone=gone, timeout=seconds)
        for key, gone in (("visible", False), ("notVisible", True))
        if (node := options.get(key))
    ]
    if not waits:
        raise options.node.error("`extendedWaitUntil` needs `visible` or `notVisible`")
    return waits


@converts("waitForAnimationToEnd")
def _wait_for_rest(context: Context, options: Options) -> list[Step]:
    return [steps.WaitForRest(timeout=context.seconds(options, "timeout", _ANIMATION_SECONDS))]


@converts("assertTrue", main="condition")
def _assert_true(context: Context, options: Options) -> list[Step]:
    truth = script_condition(context, options.required_text("condition"))
    if truth is True:
        return context.leave_out("it always holds on Android")
    return [steps.AssertTrue(condition=truth or steps.Condition(script=Code("false")))]


@converts("assertDarkMode", "assertLightMode")
def _assert_mode(context: Context, options: Options) -> list[Step]:
    device = steps.DeviceFilter(dark=context.command.name == "assertDarkMode")
    return [steps.AssertTrue(condition=steps.Condition(device=device))]


@converts("assertScreenshot", main="path")
def _assert_screenshot(context: Context, options: Options) -> list[Step]:
    context.note("baselines are kept for each device: take this one with `replay run --update-baselines`")
    match = context.number(options, "thresholdPercentage", "1 - value / 100")
    tolerance: Any = match if isinstance(match, Pending) else round(1 - (95 if match is None else match) / 100, 6)
    crop = options.get("cropOn")
    return [
        steps.AssertScreenshot(
            baseline=context.text(options, "path").removesuffix(".png"),
            target=inner_selector(context, crop, "cropOn") if crop else None,
            tolerance=tolerance,
        )
    ]


@converts("assertWithAI", "assertNoDefectsWithAI", main="assertion")
def _ask_a_model(context: Context, options: Options) -> list[Step]:
    raise NeedsPython("it asks a language model")


@converts("extractTextWithAI", main="query")
def _extract_with_a_model(context: Context, options: Options) -> list[Step]:
    options.require("query")
    into = options.text("outputVariable") or "aiOutput"
    return [context.command_stub(NeedsPython("it asks a language model"), into=into, returns="the text")]


@converts("takeScreenshot", main="path")
def _screenshot(context: Context, options: Options) -> list[Step]:
    if options.get("cropOn"):
        context.note("`cropOn` is not kept: the picture shows the whole screen")
    return [steps.Screenshot(title=context.text(options, "path"))]


@converts("startRecording", "stopRecording", main="path")
def _recording(context: Context, options: Options) -> list[Step]:
    options.get("path")
    return context.leave_out("`replay run --video always` films whole scenarios")

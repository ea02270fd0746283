"""The steps for each Maestro command that holds no others."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from replay.evidence.effects.effect import Effect
from replay.evidence.target import Target
from replay.importer.context import Context
from replay.importer.javascript import whole_script
from replay.importer.selectors import OPTIONAL_SECONDS, inner_selector, point, selector, touch_target
from replay.importer.source import NeedsPython, Options
from replay.importer.stubs import Stub, function_name
from replay.importer.syntax import COPIED_TEXT, LONGEST_SCRIPT
from replay.scenario import steps
from replay.scenario.language.codecs import ChoiceCodec
from replay.scenario.language.nodes import YamlScalar
from replay.scenario.steps import Step
from replay.scenario.variables import escape

Converter = Callable[[Context, Options], list[Step]]

CONVERTERS: dict[str, tuple[Converter, str | None]] = {}
"""By command: its converter, and the option that a bare value stands for."""

_LOOKUP_SECONDS = 17.0
_SCROLL_SECONDS = 20.0
_ANIMATION_SECONDS = 15.0
_FOCUSED_FIELD = Target(role="field", focused=True)
_OUTPUT = 'what the script puts into `output`, as a dict: {"user": {"id": 7}} sets ${output.user.id}'
_RANDOM: dict[str, Any] = {
    "inputRandomText": "text",
    "inputRandomNumber": "number",
    "inputRandomEmail": "email",
    "inputRandomPersonName": "name",
    "inputRandomCityName": "city",
    "inputRandomCountryName": "country",
    "inputRandomColorName": "color",
}
_KEYS_THAT_SHOW = {
    **{name: name for name in ("Enter", "Backspace", "Back", "Home", "Escape", "Tab")},
    **{f"Remote Dpad {side}": side for side in ("Up", "Down", "Left", "Right", "Center")},
    "Remote Menu": "menu",
}
_KEYS = {
    **_KEYS_THAT_SHOW,
    "Power": "power",
    "Lock": "soft_sleep",
    "Volume Up": "volume_up",
    "Volume Down": "volume_down",
    "Remote Media Play Pause": "play_pause",
    **{f"Remote Media {name}": f"media_{name}" for name in ("Stop", "Next", "Previous", "Rewind", "Fast Forward")},
    **{f"Remote System Navigation {side}": f"navigation_{side}" for side in ("Up", "Down")},
    **{f"Remote Button {letter}": f"button_{letter}" for letter in "AB"},
    **{name: name for name in ("TV Input", "TV Input HDMI 1", "TV Input HDMI 2", "TV Input HDMI 3")},
}
_ORIENTATIONS: dict[str, steps.Orientation] = {
    "PORTRAIT": "portrait",
    "LANDSCAPE_LEFT": "landscape",
    "UPSIDE_DOWN": "reverse_portrait",
    "LANDSCAPE_RIGHT": "reverse_landscape",
}
_PERMISSIONS = {"bluetooth": "nearby", "storage": "media", "medialibrary": "media"}
_IOS_PERMISSIONS = ("health", "homekit", "motion", "photos", "reminders", "siri", "speech", "usertracking")
# Where Maestro's finger lands and lifts. The start decides which list takes the swipe.
_STROKES = {
    "up": ((0.5, 0.5), (0.5, 0.1)),
    "down": ((0.5, 0.2), (0.5, 0.9)),
    "left": ((0.9, 0.5), (0.1, 0.5)),
    "right": ((0.1, 0.5), (0.9, 0.5)),
}


def converts(*names: str, main: str | None = None) -> Callable[[Converter], Converter]:
    def register(converter: Converter) -> Converter:
        CONVERTERS.update(dict.fromkeys(names, (converter, main)))
        return converter

    return register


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


@converts("tapOn", "doubleTapOn", "longPressOn", main="text")
def _touch(context: Context, options: Options) -> list[Step]:
    kinds: dict[str, Any] = {"tapOn": steps.Tap, "doubleTapOn": steps.DoubleTap, "longPressOn": steps.LongPress}
    target = touch_target(context, options)
    step = kinds[context.command.name](target=target)
    times = int(context.number(options, "repeat") or 1)
    if options.get("delay"):
        context.note("`delay` is not kept")
    if times <= 1 or isinstance(step, steps.DoubleTap):
        return [step]
    context.note("each tap is verified before the next, so they do not come in quick succession")
    return [steps.Repeat(times=times, steps=(replace(step, expect=Effect()),))]


@converts("assertVisible", main="text")
def _assert_visible(context: Context, options: Options) -> list[Step]:
    target = selector(context, options)
    if target == Target() and options.text("text") == "":
        return context.leave_out("it holds on every screen")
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
    truth = context.script.condition(options.required_text("condition"))
    if truth is True:
        return context.leave_out("it always holds on Android")
    if truth is False:
        context.note("this never holds on Android")
        context.script.before.append(steps.Assign(values={(name := context.new_variable()): "false"}))
        truth = steps.Condition(variables={name: "true"})
    return [steps.AssertTrue(condition=truth)]


@converts("assertDarkMode", "assertLightMode")
def _assert_mode(context: Context, options: Options) -> list[Step]:
    device = steps.DeviceFilter(dark=context.command.name == "assertDarkMode")
    return [steps.AssertTrue(condition=steps.Condition(device=device))]


@converts("assertScreenshot", main="path")
def _assert_screenshot(context: Context, options: Options) -> list[Step]:
    context.note("baselines are kept for each device: take this one with `replay run --update-baselines`")
    match = context.number(options, "thresholdPercentage")
    crop = options.get("cropOn")
    return [
        steps.AssertScreenshot(
            baseline=context.text(options, "path").removesuffix(".png"),
            target=inner_selector(context, crop, "cropOn") if crop else None,
            tolerance=round(1 - (95 if match is None else match) / 100, 6),
        )
    ]


@converts("assertWithAI", "assertNoDefectsWithAI", main="assertion")
def _ask_a_model(context: Context, options: Options) -> list[Step]:
    raise NeedsPython("it asks a language model")


@converts("extractTextWithAI", main="query")
def _extract_with_a_model(context: Context, options: Options) -> list[Step]:
    options.require("query")
    into = options.text("outputVariable") or "aiOutput"
    return [context.command_stub("it asks a language model", into=into, returns="the text")]


@converts("inputText", main="text")
def _input_text(context: Context, options: Options) -> list[Step]:
    return [_typing(context, context.text(options, "text"))]


@converts(*_RANDOM)
def _input_random(context: Context, options: Options) -> list[Step]:
    length = int(context.number(options, "length") or 0)
    into = context.new_variable()
    made = steps.Generate(kind=_RANDOM[context.command.name], into=into, length=length if length > 0 else None)
    context.script.before.append(made)
    return [_typing(context, f"${{{into}}}")]


@converts("eraseText", main="charactersToErase")
def _erase(context: Context, options: Options) -> list[Step]:
    characters = context.number(options, "charactersToErase")
    if characters == 0:
        return context.leave_out("it erases nothing")
    return [steps.Clear(target=_FOCUSED_FIELD, characters=None if characters is None else min(int(characters), 1000))]


@converts("copyTextFrom", main="text")
def _copy(context: Context, options: Options) -> list[Step]:
    return [steps.Read(target=selector(context, options), into=COPIED_TEXT, or_hint=True)]


@converts("setClipboard", main="text")
def _set_clipboard(context: Context, options: Options) -> list[Step]:
    # Maestro's clipboard is a variable of its own, and not the device's.
    return [steps.Assign(values={COPIED_TEXT: context.text(options, "text")})]


@converts("pasteText")
def _paste(context: Context, options: Options) -> list[Step]:
    return [_typing(context, f"${{{COPIED_TEXT}}}")]


@converts("back")
def _back(context: Context, options: Options) -> list[Step]:
    return [steps.Press(button="back")]


@converts("pressKey", main="key")
def _press(context: Context, options: Options) -> list[Step]:
    key = _choice(context, options, "key", _KEYS)
    button = _KEYS[key].lower().replace(" ", "_")
    return [steps.Press(button=button, expect=None if key in _KEYS_THAT_SHOW else Effect())]


@converts("hideKeyboard")
def _hide_keyboard(context: Context, options: Options) -> list[Step]:
    return [steps.HideKeyboard()]


@converts("scroll")
def _scroll(context: Context, options: Options) -> list[Step]:
    return [_stroke("up")]


@converts("swipe")
def _swipe(context: Context, options: Options) -> list[Step]:
    options.get("waitToSettleTimeoutMs")
    if options.get("duration"):
        context.note("`duration` is not kept")
    if options.get("start") or options.get("end"):
        start, end = point(context, options, "start"), point(context, options, "end")
        across, down = end[0] - start[0], end[1] - start[1]
        if start == end:
            return [steps.LongPress(target=Target(point=start))]
        ways: dict[steps.Direction, float] = {"up": -down, "down": down, "left": -across, "right": across}
        return [steps.Swipe(direction=max(ways, key=ways.__getitem__), start=start, end=end, expect=Effect())]
    direction = _choice(context, options, "direction", get_args(steps.Direction))
    if node := options.get("from"):
        inner = Options(node, "from", "text")
        target = touch_target(context, inner)
        inner.finish()
        return [steps.Swipe(direction=direction, target=target, to_edge=True, expect=Effect())]
    return [_stroke(direction)]


@converts("scrollUntilVisible")
def _scroll_until_visible(context: Context, options: Options) -> list[Step]:
    context.optional |= bool(options.flag("optional"))
    # The search measures each scroll, and brings its target wholly into view.
    for key in ("speed", "visibilityPercentage", "centerElement", "waitToSettleTimeoutMs"):
        if options.get(key) and key != "waitToSettleTimeoutMs":
            context.note(f"`{key}` is not kept: `scroll_to` sets its own pace, and brings the control into view")
    direction: steps.Direction = "down"
    if options.get("direction"):
        direction = _choice(context, options, "direction", get_args(steps.Direction))
    target = inner_selector(context, options.require("element"), "element")
    seconds = context.seconds(options, "timeout", _SCROLL_SECONDS)
    return [steps.ScrollTo(target=target, direction=direction, timeout=seconds)]


@converts("takeScreenshot", main="path")
def _screenshot(context: Context, options: Options) -> list[Step]:
    if options.get("cropOn"):
        context.note("`cropOn` is not kept: the picture shows the whole screen")
    return [steps.Screenshot(title=context.text(options, "path"))]


@converts("startRecording", "stopRecording", main="path")
def _recording(context: Context, options: Options) -> list[Step]:
    options.get("path")
    return context.leave_out("`replay run --video always` films whole scenarios")


@converts("setOrientation", main="orientation")
def _set_orientation(context: Context, options: Options) -> list[Step]:
    return [steps.Rotate(orientation=_ORIENTATIONS[_choice(context, options, "orientation", _ORIENTATIONS)])]


@converts("setLocation")
def _set_location(context: Context, options: Options) -> list[Step]:
    return [steps.SetLocation(position=f"{context.text(options, 'latitude')}, {context.text(options, 'longitude')}")]


@converts("travel")
def _travel(context: Context, options: Options) -> list[Step]:
    options.require("points")
    options.get("speed")
    context.note("the device jumps from point to point, with no positions between them and no `speed`")
    return [steps.SetLocation(position=context.script.text(text)) for text in options.texts("points")]


@converts("setAirplaneMode", "toggleAirplaneMode", "setDarkMode", "toggleDarkMode", main="value")
def _switch_mode(context: Context, options: Options) -> list[Step]:
    name = context.command.name
    to: Any = "toggle"
    if name.startswith("set"):
        to = "on" if _choice(context, options, "value", ("enabled", "disabled")) == "enabled" else "off"
    return [steps.AirplaneMode(to=to) if "Airplane" in name else steps.DarkMode(to=to)]


@converts("addMedia", main="files")
def _add_media(context: Context, options: Options) -> list[Step]:
    node = options.require("files")
    if any("${" in text for text in options.texts("files")):
        raise NeedsPython("a file's name is computed")
    files = tuple(context.workspace.resolve(text, node) for text in options.texts("files"))
    for missing in (file for file in files if not file.is_file()):
        context.note(f"there is no file {missing.name} yet; a run needs it")
    return [steps.AddMedia(files=files)]


@converts("evalScript", main="script")
def _eval_script(context: Context, options: Options) -> list[Step]:
    script = whole_script(options.required_text("script"))
    try:
        if script is None:
            raise NeedsPython("it is JavaScript")
        return context.script.statements(script) or context.leave_out("it sets no variable")
    except NeedsPython as obstacle:
        return [context.command_stub(str(obstacle), into="output", returns=_OUTPUT)]


@converts("runScript", main="file")
def _run_script(context: Context, options: Options) -> list[Step]:
    path = context.workspace.resolve(options.required_text("file"), options.require("file"))
    env, script, reason = context.env(options), "", f"{path.name} was not in the workspace"
    if path.is_file():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            script = file.read(LONGEST_SCRIPT)
        before = list(context.script.before)
        try:
            converted = context.with_env(env, context.script.statements(script))
        except NeedsPython as obstacle:
            context.script.before, reason = before, f"in {path.name}, {obstacle}"
        else:
            if not converted:
                return context.leave_out(f"{path.name} sets no variable")
            return [steps.Group(steps=converted, name=escape(path.name))]
    stub = Stub(path, function_name(path.stem), reason, script.splitlines(), _OUTPUT)
    return [context.stub(stub, into="output", arguments=env)]


def with_patience(step: Step) -> Step:
    """The step as an optional one, which is looked for as long as Maestro would."""
    looks = any(isinstance(value, Target) for value in vars(step).values())
    return replace(step, optional=True, timeout=OPTIONAL_SECONDS if looks and step.timeout is None else step.timeout)


def _stroke(direction: steps.Direction) -> Step:
    """It expects nothing: flows swipe a fixed number of times, and so past a list's end."""
    start, end = _STROKES[direction]
    return steps.Swipe(direction=direction, start=start, end=end, expect=Effect())


def _typing(context: Context, text: str) -> Step:
    previous = context.previous
    emptied = previous is not None and previous.name == "eraseText" and previous.value.blank
    return steps.Type(text=text, append=not emptied)


def _choice(context: Context, options: Options, key: str, choices: Any) -> Any:
    node = options.require(key)
    if (text := context.fixed(options.required_text(key))) is None:
        raise NeedsPython(f"`{key}` is computed")
    return ChoiceCodec(choices).decode(YamlScalar(node.path, node.start, node.end, text), key)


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

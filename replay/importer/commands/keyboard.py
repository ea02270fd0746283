"""Commands that type, press keys, and use Maestro's clipboard."""

from typing import Any

from replay.evidence.effects.effect import Effect
from replay.evidence.selectors.target import Target
from replay.importer.commands.registry import choice, converts
from replay.importer.context import Context
from replay.importer.expressions import COPIED_TEXT
from replay.importer.selectors import selector
from replay.importer.source import Options
from replay.scenario import steps
from replay.scenario.steps import Step

_FOCUSED_FIELD = Target(role="field", focused=True)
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


@converts("inputText", main="text")
def _input_text(context: Context, options: Options) -> list[Step]:
    return [_typing(context, context.text(options, "text"))]


@converts(*_RANDOM)
def _input_random(context: Context, options: Options) -> list[Step]:
    length = int(context.number(options, "length") or 0)
    into = context.new_variable()
    made = steps.Generate(kind=_RANDOM[context.command.name], into=into, length=length if length > 0 else None)
    context.before.append(made)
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
    key = choice(options, "key", _KEYS)
    button = _KEYS[key].lower().replace(" ", "_")
    return [steps.Press(button=button, expect=None if key in _KEYS_THAT_SHOW else Effect())]


@converts("hideKeyboard")
def _hide_keyboard(context: Context, options: Options) -> list[Step]:
    return [steps.HideKeyboard()]


def _typing(context: Context, text: str) -> Step:
    previous = context.previous
    emptied = previous is not None and previous.name == "eraseText" and previous.value.blank
    return steps.Type(text=text, append=not emptied)

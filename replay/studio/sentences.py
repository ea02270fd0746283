"""A step as a sentence, for a tester who does not read YAML."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from replay.evidence.selectors.target import Regex, Target, show, show_text
from replay.scenario import steps

_SENTENCES = {
    "tap": "Tap {target}",
    "double_tap": "Double-tap {target}",
    "long_press": "Press and hold {target}",
    "clear": "Empty {target}",
    "set_value": "Set {target} to {to}",
    "press": "Press the {button} key",
    "scroll_to": "Scroll to {target}",
    "drag": "Drag {target} onto {to}",
    "pinch": "Pinch {target} to {scale} times its size",
    "hide_keyboard": "Close the keyboard",
    "assert_visible": "Check that {target} shows",
    "assert_not_visible": "Check that {target} does not show",
    "assert_text": "Check that {target} says {equals}",
    "assert_count": "Check that {equals} of {target} show",
    "assert_toast": "Check that a toast says {text}",
    "wait_for_rest": "Wait until the screen is still",
    "read": "Read {target} into ${{{into}}}",
    "generate": "Generate a new {kind} as ${{{into}}}",
    "group": "Take these steps together",
    "retry": "Take these steps, and try again up to {times} times",
    "run": "Take the steps of {flow}",
}
_LAUNCHES = {"clear": "Start the app with its data cleared", "restart": "Restart the app", "keep": "Open the app"}
_QUOTED = ("text", "equals", "to")
_RELATIONS = {"row": "beside", "within": "in", "below": "below", "above": "above"}
_NAMES = ("text", "desc", "hint", "label", "ocr", "drawn")


def sentence(step: steps.Step, labels: Mapping[str, str]) -> str:
    """The step in words. `labels` has, by field, what each target showed when it was recorded."""
    words = {name: _value(name, value, labels.get(name, "")) for name, value in vars(step).items()}
    match step:
        case steps.Step(name=str(name)):
            return name
        case steps.Launch():
            return _LAUNCHES[step.mode]
        case steps.Type():
            into = f" into {words['into']}" * bool(step.into)
            return f"Type {words['text']}{into}{', then press Enter' * step.enter}"
        case steps.SetSwitch():
            return f"Turn {words['target']} {'on' if step.to else 'off'}"
        case steps.WaitFor():
            return f"Wait until {words['target']} {'has gone' if step.gone else 'shows'}"
        case steps.Swipe():
            return f"Swipe {step.direction}" + f" on {words['target']}" * bool(step.target)
        case steps.AssertState():
            return f"Check that {words['target']} is {step.caption.rpartition(' is ')[2]}"
    if step.key in _SENTENCES:
        return _SENTENCES[step.key].format_map(words)
    return step.key.replace("_", " ").replace("assert", "check").capitalize() + step.caption.removeprefix(step.key)


def _value(name: str, value: object, label: str) -> str:
    if isinstance(value, Target):
        return _control(value, label)
    if isinstance(value, Regex) or (isinstance(value, str) and name in _QUOTED):
        return _text(value)
    return value.as_posix() if isinstance(value, Path) else str(value)


def _control(target: Target, label: str = "") -> str:
    """A target in words: its name and its place. A selector that words cannot express is shown as it is."""
    plain = replace(target, id=None, role=None, **dict.fromkeys((*_NAMES, *_RELATIONS)))
    if plain != Target():
        return show(target).replace("${$}{", "${")
    if name := next(filter(None, (*(getattr(target, key) for key in _NAMES), label)), None):
        words = _text(name)
    else:
        words = f"the {target.id.replace('_', ' ') if isinstance(target.id, str) else target.role or 'control'}"
    others = ((word, getattr(target, key)) for key, word in _RELATIONS.items())
    return words + "".join(f" {word} {_value('text', other, '')}" for word, other in others if other)


def _text(text: str | Regex) -> str:
    return show_text(text) if isinstance(text, Regex) else f"“{text}”"

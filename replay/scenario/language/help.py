"""The help that editors and the reference page show, taken from the docstrings of the definitions."""

import ast
import inspect
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from replay.evidence.effects.effect import Effect
from replay.evidence.target import Target
from replay.scenario.model import Scenario
from replay.scenario.steps import Override

# The docstrings of these classes speak to programmers, so their help is written here.
_SUMMARIES: Mapping[type, str] = {
    Target: "A control, by keys that must all hold. A bare text is short for `{text: ...}`.",
    Effect: "Everything named must come about after the action. `nothing` leaves the step unchecked.",
    Override: "Other values for a step on some devices: `device`, and any of the step's keys that differ.",
}
_FIELDS: Mapping[type, Mapping[str, str]] = {
    Target: {
        "id": "The resource id or test tag, without its package.",
        "text": "The whole text.",
        "desc": "The content description.",
        "hint": "A field's hint.",
        "role": "The kind of widget, whichever class draws it.",
        "row": "A text in the same row or card.",
        "within": "A control that holds this one.",
        "containing": "A control that this one holds.",
        "below": "A control that this one is below.",
        "above": "A control that this one is above.",
        "left_of": "A control that this one is to the left of.",
        "right_of": "A control that this one is to the right of.",
        "index": "Which of several matches, in reading order from 0. Negative counts from the end.",
        "image": "A picture of the control, relative to this file.",
        "ocr": "Text that only the pixels show.",
        "point": "A spot in the control that the other keys pick, or else on the screen.",
        "drawn": "The recorder's name for a spot that only its snapshot identifies.",
    },
    Effect: {
        "appears": "What shows afterwards and did not before. With `checked` or `text`, that is a change of state.",
        "vanishes": "What showed before and no longer does.",
        "app": "The package that comes to the foreground.",
        "toast": "The text of a toast.",
        "pixels": "The picture changes around the touch, as it did in the snapshot.",
    },
    Override: {
        "device": "The devices that it is for.",
        "without": "Keys of the step to drop.",
    },
    Scenario: {"format": "The version of this file's format. Without it, 1."},
}


def summary(kind: type) -> str:
    return _SUMMARIES.get(kind) or (inspect.getdoc(kind) or "").split("\n")[0]


def field_help(kind: type, name: str) -> str:
    if name in _FIELDS.get(kind, {}):
        return _FIELDS[kind][name]
    return next((texts[name] for base in kind.__mro__[:-1] if name in (texts := _docstrings(base))), "")


@cache
def _docstrings(kind: type) -> Mapping[str, str]:
    """Python drops the string under a field, so it is read from the source."""
    definition = ast.parse(inspect.getsource(kind)).body[0]
    assert isinstance(definition, ast.ClassDef)
    texts = {}
    for statement, following in pairwise(definition.body):
        match statement, following:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                texts[name] = " ".join(text.split())
    return texts

"""Maestro's selectors and conditions."""

import re
from dataclasses import replace
from typing import Any

from replay.evidence.selectors.select import STATES
from replay.evidence.selectors.target import Regex, Target, Text
from replay.importer.context import Context
from replay.importer.expressions import as_code, default_in, holds_on_android, pieces
from replay.importer.source import NeedsPython, Options
from replay.scenario.language.nodes import YamlNode
from replay.scenario.maestro_patterns import id_from, is_pattern, label_from
from replay.scenario.steps import Condition
from replay.scenario.values import MaestroText
from replay.scenario.variables import references

Truth = Condition | bool
"""A condition. One that is known while importing, such as the platform, is a bool."""

OPTIONAL_SECONDS = 7.0
"""How long Maestro looks for something that may not come."""

_SIDES = {"below": "below", "above": "above", "leftOf": "left_of", "rightOf": "right_of"}
_RELATIVES = {**_SIDES, "childOf": "within", "containsChild": "containing"}
_TRAITS = {"text": Regex(".+"), "long_text": Regex(".{201,}")}
_POINT = re.compile(r"\s*(\d{1,5}(?:\.\d+)?)(%?)\s*,\s*(\d{1,5}(?:\.\d+)?)(%?)\s*")
# They tune how Maestro taps, and any selector may carry them.
_TIMING = ("waitToSettleTimeoutMs", "waitUntilVisible", "repeat", "delay")


def selector(context: Context, options: Options, *, may_miss: bool = False) -> Target:
    """A Maestro selector as a target.

    `may_miss` says that finding nothing is no failure here, so a selector that is too narrow would go unnoticed.
    """
    context.optional |= bool(options.flag("optional"))
    may_miss |= context.optional
    keys: dict[str, Any] = {state: options.flag(state) for state in STATES}
    if (text := options.text("text")) == "":
        context.note("an empty `text` is not kept: in Maestro it fits any node that lacks a text, description or hint")
    elif text is not None:
        template = context.template(text)
        keys["label"] = _late(context, template) or label_from(template, variables=True)
    if (written := options.text("id")) is not None:
        template = context.template(written)
        keys["id"] = _late(context, template) or id_from(template, any_case=may_miss, variables=True)
        if type(keys["id"]) is str:
            context.note_once("an id must have the app's own letter case; Maestro ignores case")
    for key, name in _RELATIVES.items():
        if node := options.get(key):
            keys[name] = inner_selector(context, node, key, may_miss=may_miss)
            if may_miss and key in _SIDES:
                context.note(f"`{name}` needs the control to lie past the other's edge; Maestro compares only corners")
    parts = [
        inner_selector(context, node, "a part", may_miss=may_miss) for node in options.items("containsDescendants")
    ]
    if parts:
        parts += filter(None, [keys.pop("containing", None)])
        keys |= {"containing": parts[0]} if len(parts) == 1 else {"containing_all": tuple(parts)}
    for trait in (options.text("traits") or "").lower().replace("-", "_").split():
        if trait not in _TRAITS:
            raise NeedsPython(f"no selector has the trait `{trait}`")
        keys["text"] = _TRAITS[trait]
    keys["index"] = context.number(options, "index", "value")
    if css := options.text("css"):
        keys["css"] = context.template(css)
        context.note_once("`css` needs a build whose WebViews can be debugged")
    for key in ("width", "height"):
        if options.get(key):
            raise NeedsPython(f"no selector goes by `{key}`")
    for key in _TIMING:
        options.get(key)
    if options.flag("retryTapIfNoChange"):
        context.note("`retryTapIfNoChange` is not kept: a tap is sent once")
    target = Target(**keys)
    if target == Target(index=target.index) and target.index is not None:
        raise NeedsPython("`index` alone counts every node of Maestro's tree")
    return target


def _late(context: Context, template: str) -> Text | None:
    """A text that is interpreted at run time, if one of its variables may hold a pattern; otherwise None.

    Such a variable comes from a script, or some `env` gives it a pattern.
    """
    names = references(template)
    for name in names:
        values = ((default_in(value) or ("", value))[1] for value in context.workspace.values.get(name, ()))
        parts = [part for value in values for part in pieces(value)]
        if not name.isidentifier() or name in context.made or any(is_pattern(plain) for plain, _ in parts):
            return MaestroText(template)
        names += {script for _, script in parts if script}.difference(names)
    return None


def inner_selector(context: Context, node: YamlNode, owner: str, *, may_miss: bool = False) -> Target:
    options = Options(node, owner, "text")
    target = selector(context, options, may_miss=may_miss)
    options.get("label")
    options.finish()
    return target


def touch_target(context: Context, options: Options) -> Target:
    target = selector(context, options)
    if options.get("point") is None:
        return target
    return replace(target, point=point(context, options, "point", in_control=target != Target()))


def point(context: Context, options: Options, key: str, *, in_control: bool = False) -> tuple[Any, Any]:
    """A point as fractions, which are `Pending` if computed. Computed pixels that cannot be converted give NaN."""
    if "${" in (text := options.required_text(key)):
        pixels = f"{list(context.screen)}[axis]" if context.screen and not in_control else "NaN"
        formula = f"value.split(',').map((part, axis) => parseFloat(part) / (value.includes('%') ? 100 : {pixels}))"
        across, down = context.computed(text, formula, ("[0]", "[1]"))
        return across, down
    found = _POINT.fullmatch(text)
    if not found:
        raise options.require(key).error(f'`{key}` takes a point such as "50%,75%", not {text!r}')
    size = (100, 100) if "%" in text else None if in_control else context.screen
    if size is None:
        hint = "" if in_control else "; import with --screen WIDTHxHEIGHT to convert it"
        raise NeedsPython(f"`{key}` is in pixels{hint}")
    x, y = round(float(found[1]) / size[0], 4), round(float(found[3]) / size[1], 4)
    if max(x, y) > 1:
        raise options.require(key).error(f"the point {text} is off the screen")
    return x, y


def condition(context: Context, node: YamlNode | None, owner: str) -> Truth:
    if node is None:
        return True
    options = Options(node, owner)
    platform = (options.text("platform") or "android").lower()
    if platform not in ("android", "ios", "web"):
        raise options.require("platform").error("`platform` takes Android, iOS or Web")
    if platform != "android":
        return False
    truth = True if (script := options.text("true")) is None else script_condition(context, script)
    optional = context.optional
    looks: dict[str, Any] = {
        name: inner_selector(context, look, key, may_miss=True)
        for key, name in (("visible", "visible"), ("notVisible", "not_visible"))
        if (look := options.get(key))
    }
    context.optional = optional
    options.get("label")
    options.get("optional")
    options.finish()
    if truth is False or not looks:
        return truth
    return replace(Condition() if truth is True else truth, **looks, wait=OPTIONAL_SECONDS)


def script_condition(context: Context, written: str) -> Truth:
    known = holds_on_android(written)
    if known is None and any(re.search("[=<>&|]", plain) for plain, _ in pieces(written)):
        context.note("as in Maestro, this condition always holds: what stands outside `${...}` is only text")
    return Condition(script=context.code(as_code(written))) if known is None else known

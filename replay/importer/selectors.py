"""Maestro's selectors and conditions."""

import re
from dataclasses import replace
from typing import Any

from replay.evidence.select import STATES
from replay.evidence.target import Regex, Target
from replay.importer.conditions import Truth, both
from replay.importer.context import Context
from replay.importer.patterns import id_from, is_pattern, label_from
from replay.importer.source import NeedsPython, Options
from replay.scenario.language.nodes import YamlNode
from replay.scenario.steps import Condition

OPTIONAL_SECONDS = 7.0
"""How long Maestro looks for something that may not come."""

_SIDES = {"below": "below", "above": "above", "leftOf": "left_of", "rightOf": "right_of"}
_RELATIVES = {**_SIDES, "childOf": "within", "containsChild": "containing"}
_TRAITS = {"text": Regex(".+"), "long_text": Regex(".{201,}")}
_POINT = re.compile(r"\s*(\d{1,5}(?:\.\d+)?)(%?)\s*,\s*(\d{1,5}(?:\.\d+)?)(%?)\s*")
# They tune how Maestro taps, and any selector may carry them.
_TIMING = ("waitToSettleTimeoutMs", "waitUntilVisible")


def selector(context: Context, options: Options, *, may_miss: bool = False) -> Target:
    """`may_miss`: finding nothing is no failure here, so a selector that is too narrow would go unnoticed."""
    context.optional |= bool(options.flag("optional"))
    may_miss |= context.optional
    keys: dict[str, Any] = {state: options.flag(state) for state in STATES}
    if (text := options.text("text")) == "":
        context.note("an empty `text` is not kept: in Maestro it fits any node that lacks a text, description or hint")
    elif text is not None:
        values = context.workspace.values
        keys["label"] = label_from(context.script.text(text), lambda name: any(map(is_pattern, values.get(name, ()))))
    if (written := options.text("id")) is not None:
        keys["id"] = id_from(context.script.text(written), any_case=may_miss)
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
    if (index := context.number(options, "index")) is not None:
        keys["index"] = int(index)
    for key in ("width", "height", "css"):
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


def point(context: Context, options: Options, key: str, *, in_control: bool = False) -> tuple[float, float]:
    if (text := context.fixed(options.required_text(key))) is None:
        raise NeedsPython(f"`{key}` is computed")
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
    truth: Truth = True
    if (script := options.text("true")) is not None:
        truth = context.script.condition(script)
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
    return both(truth, Condition(**looks, wait=OPTIONAL_SECONDS)) if looks else truth

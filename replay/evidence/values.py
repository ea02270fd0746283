"""Sliders, ratings and picker wheels, and the values that the tree gives for them."""

import re

from replay.base.text import normalise
from replay.evidence.matching.captions import wheel_of
from replay.screen import Node

_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?(?:[eE]-?\d{1,2})?")


def chooser_of(node: Node) -> Node | None:
    """The slider or wheel that the node is, is part of, or is the only one to hold."""
    if wheel := wheel_of(node):
        return wheel
    found = [part for part in node.walk() if part.role == "slider" or part.class_name.endswith("NumberPicker")]
    return found[0] if len(found) == 1 else None


def value_of(chooser: Node) -> str | None:
    """The value of a slider or a wheel, or None if the tree does not tell.

    Android gives a slider's value as its text, such as "7.0".
    """
    if chooser.role == "slider":
        number = as_number(chooser.text)
        return None if number is None else f"{number:.10g}"
    row = chosen_row(chooser)
    return normalise(row.text) if row else None


def chosen_row(wheel: Node) -> Node | None:
    return next((row for row in wheel.children if row.text and row.bounds.holds(wheel.bounds.centre)), None)


def as_number(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text.strip()) else None


def same_value(one: str, other: str) -> bool:
    """Whether the two are one number, or one text in any letter case. A wheel may show 5 as "05"."""
    if (number := as_number(one)) is not None:
        return number == as_number(other)
    return normalise(one).casefold() == normalise(other).casefold()


def same_chooser(chooser: Node, nodes: list[Node]) -> Node | None:
    """The same slider or wheel among the nodes of a later reading. None unless just one fits."""
    kind = chooser.class_name, chooser.resource_id
    found = [
        node
        for node in nodes
        if (node.class_name, node.resource_id) == kind and node.bounds.holds(chooser.bounds.centre)
    ]
    return found[0] if len(found) == 1 else None

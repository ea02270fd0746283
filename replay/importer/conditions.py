"""Joining and negating conditions. One that is known while importing, such as the platform, is a bool."""

from dataclasses import fields, replace

from replay.scenario.steps import Condition

Truth = Condition | bool

_EMPTY = Condition()


def negated(truth: Truth) -> Truth:
    if isinstance(truth, bool):
        return not truth
    if len(truth.none_of) == 1 and truth == Condition(none_of=truth.none_of):
        return truth.none_of[0]
    return Condition(none_of=truth.any_of if truth == Condition(any_of=truth.any_of) else (truth,))


def both(first: Truth, second: Truth) -> Truth:
    if isinstance(first, bool):
        return first and second
    if isinstance(second, bool):
        return second and first
    given = {name: getattr(second, name) for name in _keys(second)}
    if given.keys().isdisjoint(_keys(first)):
        return replace(first, **given)
    if list(given) == ["variables"] and second.variables.keys().isdisjoint(first.variables):
        return replace(first, variables={**first.variables, **second.variables})
    return negated(either(negated(first), negated(second)))


def either(first: Truth, second: Truth) -> Truth:
    if isinstance(first, bool):
        return first or second
    if isinstance(second, bool):
        return second or first
    return Condition(any_of=(*(first.any_of if _keys(first) == ["any_of"] else (first,)), second))


def _keys(condition: Condition) -> list[str]:
    return [key.name for key in fields(condition) if getattr(condition, key.name) != getattr(_EMPTY, key.name)]

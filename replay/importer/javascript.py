"""The JavaScript in `${...}` that steps can say too: variables, comparisons, defaults and counters. None is run."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from tree_sitter import Node

from replay.evidence.target import Regex, Text
from replay.importer.conditions import Truth, both, either, negated
from replay.importer.patterns import containing
from replay.importer.source import NeedsPython
from replay.importer.syntax import (
    MEMBER,
    assigned_variable,
    beyond,
    children,
    constant_of,
    expression,
    has_effect,
    is_string,
    length_of,
    method_call,
    number_from,
    operator_of,
    parse,
    part_of,
    source_of,
    variable_of,
    walk,
)
from replay.scenario.steps import Assign, Bounds, Condition, Generate, Group, Increase, Step
from replay.scenario.variables import escape, references

# As Maestro finds them: up to the last `}` before the next `$`, unless a backslash comes first.
_SCRIPT = re.compile(r"(\\?)\$\{([^$]*)\}")
_FALSE_TO_MAESTRO = Regex(r"(?i)|false|undefined|null|[+-]?(0+\.?0*|\.0+)")
_FALSE_TO_JAVASCRIPT = Regex("|false|0")
_BOUNDS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EQUALITY = {"==": True, "===": True, "!=": False, "!==": False}
_AROUND = {"includes": (".*", ".*"), "startsWith": ("", ".*"), "endsWith": (".*", "")}
_BY_INDEX = {
    ("==", "-1"): ("includes", False),
    ("<", "0"): ("includes", False),
    (">", "-1"): ("includes", True),
    (">=", "0"): ("includes", True),
    ("==", "0"): ("startsWith", True),
}
_GENERATED: dict[str, Any] = {
    "Date.now()": "timestamp",
    "newDate().getTime()": "timestamp",
    "faker.name().fullName()": "name",
    "faker.name().firstName()": "first_name",
    "faker.name().lastName()": "last_name",
    "faker.internet().emailAddress()": "email",
    "faker.address().city()": "city",
    "faker.address().country()": "country",
}
_MOST_STEPS = 100


class Translator:
    """A value that takes steps to work out gets a variable, and those steps are added to `before`."""

    def __init__(self, new_variable: Callable[[], str], stub: Callable[[str, str], Step]) -> None:
        """`stub(script, variable)` gives a step that puts the script's value into the variable."""
        self.before: list[Step] = []
        self._new_variable = new_variable
        self._stub = stub

    def text(self, written: str) -> str:
        pieces, end = [], 0
        for found in _SCRIPT.finditer(written):
            pieces.append(escape(written[end : found.start()]))
            pieces.append(escape(found.group()[1:]) if found[1] else self._script_value(found[2]))
            end = found.end()
        return "".join([*pieces, escape(written[end:])])

    def condition(self, written: str) -> Truth:
        if (script := whole_script(written)) is not None:
            kept = len(self.before)
            try:
                return self._truth(expression(script), outermost=True)
            except NeedsPython:
                del self.before[kept:]
        return self._is_true(self.text(written), _FALSE_TO_MAESTRO)

    def statements(self, script: str) -> list[Step]:
        return self._block(parse(script))

    def _block(self, statements: list[Node]) -> list[Step]:
        steps: list[Step] = []
        for statement in statements:
            kept = len(self.before)
            taken = self._statement(statement)
            steps += [*self.before[kept:], *taken]
            del self.before[kept:]
        return steps

    def _script_value(self, script: str) -> str:
        if not script.strip():
            return ""
        kept = len(self.before)
        try:
            return self._value(expression(script))
        except NeedsPython:
            variable = self._new_variable()
            self.before[kept:] = [self._stub(script.strip(), variable)]
            return _reference(variable)

    def _statement(self, node: Node) -> list[Step]:
        match node.type:
            case "expression_statement":
                return self._effect(children(node)[0])
            case "statement_block" | "else_clause" | "empty_statement":
                return self._block(children(node))
            case "if_statement":
                return self._branches(node)
        raise beyond(node)

    def _branches(self, node: Node) -> list[Step]:
        parts = {"true": part_of(node, "consequence"), "false": node.child_by_field_name("alternative")}
        # The answer is kept, since the first branch may change what the condition asks about.
        answer = self._as_text(self._truth(part_of(node, "condition")))
        steps: list[Step] = []
        for word, part in parts.items():
            if part and answer == word:
                return self._block([part])
            if part and references(answer) and (body := self._block([part])):
                steps.append(Group(steps=tuple(body), when=_has(self._named(answer), word)))
        return steps

    def _effect(self, node: Node) -> list[Step]:
        if node.type == "call_expression" and source_of(part_of(node, "function")) == "console.log":
            if not any(map(has_effect, walk(part_of(node, "arguments")))):
                return []
        elif node.type == "update_expression":
            return [
                Increase(
                    variable=assigned_variable(part_of(node, "argument")), by=1 if operator_of(node) == "++" else -1
                )
            ]
        elif node.type == "augmented_assignment_expression" and operator_of(node) in ("+=", "-="):
            return [_increase(assigned_variable(part_of(node, "left")), operator_of(node)[0], part_of(node, "right"))]
        elif node.type == "assignment_expression":
            name, value = assigned_variable(part_of(node, "left")), part_of(node, "right")
            is_sum = value.type == "binary_expression" and operator_of(value) in ("+", "-")
            if is_sum and variable_of(part_of(value, "left")) == name and part_of(value, "right").type == "number":
                return [_increase(name, operator_of(value), part_of(value, "right"))]
            if value.type == "binary_expression" and operator_of(value) == "||" and source_of(value).endswith("{}"):
                return []
            values = dict(self._members(name, value))
            return [Assign(values=values)] if values else []
        raise beyond(node)

    def _members(self, name: str, node: Node) -> Iterator[tuple[str, str]]:
        """An object or an array becomes one variable for each value in it, as the result of a `call` does."""
        if node.type == "object":
            for pair in children(node):
                key = part_of(pair, "key")
                if key.type not in ("string", "property_identifier"):
                    raise beyond(key)
                member = constant_of(key) if key.type == "string" else source_of(key)
                if not MEMBER.fullmatch(member or ""):
                    raise beyond(key)
                yield from self._members(f"{name}.{member}", part_of(pair, "value"))
        elif node.type == "array":
            for position, item in enumerate(children(node)):
                yield from self._members(f"{name}[{position}]", item)
            yield f"{name}.length", str(len(children(node)))
        else:
            yield name, self._value(node)

    def _value(self, node: Node) -> str:
        if (constant := constant_of(node)) is not None:
            return escape(constant)
        if name := variable_of(node):
            return _reference(name)
        if node.type == "template_string":
            return "".join(map(self._template_piece, node.named_children))
        if kind := _GENERATED.get("".join(source_of(node).split())):
            self.before.append(Generate(kind=kind, into=(variable := self._new_variable())))
            return _reference(variable)
        if _is_boolean(node):
            return self._as_text(self._truth(node))
        if node.type == "ternary_expression":
            truth = self._truth(part_of(node, "condition"))
            return self._choice(truth, part_of(node, "consequence"), part_of(node, "alternative"))
        if node.type == "binary_expression":
            left, right = part_of(node, "left"), part_of(node, "right")
            if operator_of(node) == "+" and is_string(node):
                return self._value(left) + self._value(right)
            if operator_of(node) == "||":
                return self._choice(self._truth(left), left, right)
            if operator_of(node) == "??" and variable_of(left):
                return self._choice(negated(_has(self._variable(left), "")), left, right)
        raise beyond(node)

    def _template_piece(self, piece: Node) -> str:
        if piece.type == "template_substitution":
            return self._value(children(piece)[0])
        if piece.type != "string_fragment":
            raise beyond(piece)
        return escape(source_of(piece))

    def _choice(self, truth: Truth, chosen: Node, otherwise: Node) -> str:
        if isinstance(truth, bool):
            return self._value(chosen if truth else otherwise)
        if len(self.before) > _MOST_STEPS:
            raise NeedsPython("it has too many alternatives")
        return self._one_of(truth, self._value(chosen), self._value(otherwise))

    def _as_text(self, truth: Truth) -> str:
        return str(truth).lower() if isinstance(truth, bool) else self._one_of(truth, "true", "false")

    def _one_of(self, truth: Condition, first: str, second: str) -> str:
        variable, opposite = self._new_variable(), negated(truth)
        assert isinstance(opposite, Condition)
        self.before += [Assign(values={variable: first}, when=truth), Assign(values={variable: second}, when=opposite)]
        return _reference(variable)

    def _truth(self, node: Node, *, outermost: bool = False) -> Truth:
        """Maestro reads the outermost value as text, in which `false` is false. To JavaScript that text is true."""
        operator = operator_of(node)
        if node.type == "unary_expression" and operator == "!":
            return negated(self._truth(part_of(node, "argument")))
        if node.type == "binary_expression":
            left, right = part_of(node, "left"), part_of(node, "right")
            if operator == "&&":
                return both(self._truth(left), self._truth(right, outermost=outermost))
            if operator == "||":
                first = self._truth(left, outermost=outermost)
                rest = self._truth(right, outermost=outermost)
                plainly_false = negated(self._truth(left)) if outermost and is_string(left) else True
                return either(first, both(plainly_false, rest))
            if operator in _EQUALITY or operator in _BOUNDS:
                if constant_of(left) is not None and constant_of(right) is None:
                    return self._comparison(right, _MIRRORED.get(operator, operator), left)
                return self._comparison(left, operator, right)
        if call := method_call(node):
            receiver, method, argument = call
            if method in _AROUND and is_string(argument):
                return self._holds(receiver, method, argument)
            if method in ("test", "match"):
                pattern, text = (receiver, argument) if method == "test" else (argument, receiver)
                return _has(self._variable(text), _searching(pattern))
        if _is_boolean(node):
            raise beyond(node)
        false = _FALSE_TO_MAESTRO if outermost else Regex("") if is_string(node) else _FALSE_TO_JAVASCRIPT
        return self._is_true(self._value(node), false)

    def _comparison(self, left: Node, operator: str, right: Node) -> Truth:
        if _EQUALITY.get(operator) is False:
            return negated(self._comparison(left, operator.replace("!", "="), right))
        constant = constant_of(right)
        call = method_call(left)
        if call and call[1] == "indexOf" and (known := _BY_INDEX.get((operator[:2], constant or ""))):
            holds = self._holds(call[0], known[0], call[2])
            return holds if known[1] else negated(holds)
        if operator in _BOUNDS:
            return self._bounded(left, operator, right)
        if right.type == "number" and (number_from(left) or length_of(left)):
            return both(self._bounded(left, ">=", right), self._bounded(left, "<=", right))
        if operator_of(left) == "typeof" and constant == "undefined":
            return _has(self._variable(part_of(left, "argument")), "")
        if constant_of(left) is not None:
            return constant_of(left) == constant
        # An `env` value is a string, which equals no boolean, and no number under `===`.
        if is_string(left) and (right.type in ("true", "false") or (operator == "===" and right.type == "number")):
            return False
        if right.type == "number" and is_string(left):
            return both(self._bounded(left, ">=", right), self._bounded(left, "<=", right))
        return _has(self._variable(left), self._value(right))

    def _bounded(self, left: Node, operator: str, right: Node) -> Truth:
        if is_string(left) and is_string(right):
            raise NeedsPython("two strings are compared by their order")
        limit = constant_of(right) or ""
        if (text := length_of(left)) and limit.isdecimal():
            least = int(limit) + (operator in (">", "<="))
            long_enough = _has(self._variable(text), Regex(f".{{{least},}}"))
            return long_enough if operator[0] == ">" else negated(long_enough)
        left, right = number_from(left) or left, number_from(right) or right
        return Condition(numbers={self._variable(left): Bounds(**{_BOUNDS[operator]: self._value(right)})})

    def _holds(self, receiver: Node, method: str, part: Node) -> Condition:
        return _has(self._variable(receiver), containing(self._value(part), *_AROUND[method]))

    def _is_true(self, template: str, false: Regex) -> Truth:
        if not references(template):
            return not re.fullmatch(false.pattern, template.strip())
        return negated(_has(self._named(template), false if false.pattern else ""))

    def _variable(self, node: Node) -> str:
        return self._named(self._value(node))

    def _named(self, template: str) -> str:
        if len(names := references(template)) == 1 and template == _reference(names[0]):
            return names[0]
        self.before.append(Assign(values={(variable := self._new_variable()): template}))
        return variable


def whole_script(written: str) -> str | None:
    """The script, if the text is nothing but one `${...}`."""
    found = _SCRIPT.fullmatch(written.strip())
    return found[2] if found and not found[1] else None


def default_in(written: str) -> tuple[str, str] | None:
    """The name and the default of `${NAME || "default"}`."""
    try:
        node = expression(whole_script(written) or "")
    except NeedsPython:
        return None
    if node.type != "binary_expression" or operator_of(node) not in ("||", "??"):
        return None
    left, default = part_of(node, "left"), constant_of(part_of(node, "right"))
    return (source_of(left), default) if left.type == "identifier" and default is not None else None


def _is_boolean(node: Node) -> bool:
    operator = operator_of(node)
    if operator in ("&&", "||"):
        return _is_boolean(part_of(node, "left")) and _is_boolean(part_of(node, "right"))
    call = method_call(node)
    return operator in (*_EQUALITY, *_BOUNDS, "!") or (call is not None and call[1] in (*_AROUND, "test"))


def _searching(literal: Node) -> Regex:
    """JavaScript looks for a pattern anywhere in the text."""
    flags = source_of(literal).rpartition("/")[2]
    if literal.type != "regex" or set(flags) - set("gi"):
        raise beyond(literal)
    pattern = f"{'(?i)' * ('i' in flags)}.*(?:{source_of(part_of(literal, 'pattern'))}).*"
    try:
        re.compile(pattern)
    except (re.error, OverflowError):
        raise beyond(literal) from None
    return Regex(escape(pattern))


def _increase(name: str, sign: str, amount: Node) -> Increase:
    if not (source_of(amount).isdecimal() and name.startswith("output")):
        raise beyond(amount)
    return Increase(variable=name, by=int(sign + source_of(amount)))


def _has(name: str, text: Text) -> Condition:
    return Condition(variables={name: text})


def _reference(name: str) -> str:
    return f"${{{name}}}"

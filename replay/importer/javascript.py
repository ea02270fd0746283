"""The JavaScript in `${...}` that steps can say too: variables, comparisons, defaults and counters. None is run."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import tree_sitter
import tree_sitter_javascript
from tree_sitter import Node

from replay.base.text import quoted
from replay.evidence.target import Regex, Text
from replay.importer.conditions import Truth, both, either, negated
from replay.importer.patterns import containing
from replay.importer.source import NeedsPython
from replay.scenario.steps import Assign, Bounds, Condition, Generate, Increase, Step
from replay.scenario.variables import by_position, escape, references

COPIED_TEXT = "maestro.copiedText"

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
_BUILT_IN = frozenset({"maestro", "faker", "http", "json", "Math", "Date", "JSON", "console", "NaN", "Infinity"})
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
_MEMBER = re.compile(r"[\w-]+")
_MOST_STEPS = 100
LONGEST_SCRIPT = 100_000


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
                return self._truth(_expression(script), outermost=True)
            except NeedsPython:
                del self.before[kept:]
        return self._is_true(self.text(written), _FALSE_TO_MAESTRO)

    def statements(self, script: str) -> list[Step]:
        steps: list[Step] = []
        for statement in _parse(script):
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
            return self._value(_expression(script))
        except NeedsPython:
            variable = self._new_variable()
            self.before[kept:] = [self._stub(script.strip(), variable)]
            return _reference(variable)

    def _statement(self, node: Node) -> list[Step]:
        if node.type == "call_expression" and _source(_part(node, "function")) == "console.log":
            if not any(map(_has_effect, _walk(_part(node, "arguments")))):
                return []
        elif node.type == "update_expression":
            return [Increase(variable=_target(_part(node, "argument")), by=1 if _operator(node) == "++" else -1)]
        elif node.type == "augmented_assignment_expression" and _operator(node) in ("+=", "-="):
            return [_increase(_target(_part(node, "left")), _operator(node)[0], _part(node, "right"))]
        elif node.type == "assignment_expression":
            name, value = _target(_part(node, "left")), _part(node, "right")
            is_sum = value.type == "binary_expression" and _operator(value) in ("+", "-")
            if is_sum and _path(_part(value, "left")) == name and _part(value, "right").type == "number":
                return [_increase(name, _operator(value), _part(value, "right"))]
            if value.type == "binary_expression" and _operator(value) == "||" and _source(value).endswith("{}"):
                return []
            values = dict(self._members(name, value))
            return [Assign(values=values)] if values else []
        raise _beyond(node)

    def _members(self, name: str, node: Node) -> Iterator[tuple[str, str]]:
        """An object or an array becomes one variable for each value in it, as the result of a `call` does."""
        if node.type == "object":
            for pair in _children(node):
                key = _part(pair, "key")
                if key.type not in ("string", "property_identifier"):
                    raise _beyond(key)
                member = _constant(key) if key.type == "string" else _source(key)
                if not _MEMBER.fullmatch(member or ""):
                    raise _beyond(key)
                yield from self._members(f"{name}.{member}", _part(pair, "value"))
        elif node.type == "array":
            for position, item in enumerate(_children(node)):
                yield from self._members(f"{name}[{position}]", item)
            yield f"{name}.length", str(len(_children(node)))
        else:
            yield name, self._value(node)

    def _value(self, node: Node) -> str:
        if (constant := _constant(node)) is not None:
            return escape(constant)
        if name := _path(node):
            return _reference(name)
        if node.type == "template_string":
            return "".join(map(self._template_piece, node.named_children))
        if kind := _GENERATED.get("".join(_source(node).split())):
            self.before.append(Generate(kind=kind, into=(variable := self._new_variable())))
            return _reference(variable)
        if node.type == "ternary_expression":
            truth = self._truth(_part(node, "condition"))
            return self._choice(truth, _part(node, "consequence"), _part(node, "alternative"))
        if node.type == "binary_expression":
            left, right = _part(node, "left"), _part(node, "right")
            if _operator(node) == "+" and _is_string(node):
                return self._value(left) + self._value(right)
            if _operator(node) == "||":
                return self._choice(self._truth(left), left, right)
            if _operator(node) == "??" and _path(left):
                return self._choice(negated(_has(self._variable(left), "")), left, right)
        raise _beyond(node)

    def _template_piece(self, piece: Node) -> str:
        if piece.type == "template_substitution":
            return self._value(_children(piece)[0])
        if piece.type != "string_fragment":
            raise _beyond(piece)
        return escape(_source(piece))

    def _choice(self, truth: Truth, chosen: Node, otherwise: Node) -> str:
        if isinstance(truth, bool):
            return self._value(chosen if truth else otherwise)
        if len(self.before) > _MOST_STEPS:
            raise NeedsPython("it has too many alternatives")
        variable, first, second = self._new_variable(), self._value(chosen), self._value(otherwise)
        opposite = negated(truth)
        assert isinstance(opposite, Condition)
        self.before += [Assign(values={variable: first}, when=truth), Assign(values={variable: second}, when=opposite)]
        return _reference(variable)

    def _truth(self, node: Node, *, outermost: bool = False) -> Truth:
        """Maestro reads the outermost value as text, in which `false` is false. To JavaScript that text is true."""
        operator = _operator(node)
        if node.type == "unary_expression" and operator == "!":
            return negated(self._truth(_part(node, "argument")))
        if node.type == "binary_expression":
            left, right = _part(node, "left"), _part(node, "right")
            if operator == "&&":
                return both(self._truth(left), self._truth(right, outermost=outermost))
            if operator == "||":
                first = self._truth(left, outermost=outermost)
                rest = self._truth(right, outermost=outermost)
                plainly_false = negated(self._truth(left)) if outermost and _is_string(left) else True
                return either(first, both(plainly_false, rest))
            if operator in _EQUALITY or operator in _BOUNDS:
                if _constant(left) is not None and _constant(right) is None:
                    return self._comparison(right, _MIRRORED.get(operator, operator), left)
                return self._comparison(left, operator, right)
        if call := _method_call(node):
            receiver, method, argument = call
            if method in _AROUND and _is_string(argument):
                return self._holds(receiver, method, argument)
        false = _FALSE_TO_MAESTRO if outermost else Regex("") if _is_string(node) else _FALSE_TO_JAVASCRIPT
        return self._is_true(self._value(node), false)

    def _comparison(self, left: Node, operator: str, right: Node) -> Truth:
        if _EQUALITY.get(operator) is False:
            return negated(self._comparison(left, operator.replace("!", "="), right))
        constant = _constant(right)
        call = _method_call(left)
        if call and call[1] == "indexOf" and (known := _BY_INDEX.get((operator[:2], constant or ""))):
            holds = self._holds(call[0], known[0], call[2])
            return holds if known[1] else negated(holds)
        if operator in _BOUNDS:
            return self._bounded(left, operator, right)
        if _operator(left) == "typeof" and constant == "undefined":
            return _has(self._variable(_part(left, "argument")), "")
        if _constant(left) is not None:
            return _constant(left) == constant
        # An `env` value is a string, which equals no boolean, and no number under `===`.
        if _is_string(left) and (right.type in ("true", "false") or (operator == "===" and right.type == "number")):
            return False
        if right.type == "number" and _is_string(left):
            return both(self._bounded(left, ">=", right), self._bounded(left, "<=", right))
        return _has(self._variable(left), self._value(right))

    def _bounded(self, left: Node, operator: str, right: Node) -> Truth:
        if _is_string(left) and _is_string(right):
            raise NeedsPython("two strings are compared by their order")
        limit = _constant(right) or ""
        if _source(left).endswith(".length") and _is_string(_part(left, "object")) and limit.isdecimal():
            least = int(limit) + (operator in (">", "<="))
            long_enough = _has(self._variable(_part(left, "object")), Regex(f".{{{least},}}"))
            return long_enough if operator[0] == ">" else negated(long_enough)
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
        node = _expression(whole_script(written) or "")
    except NeedsPython:
        return None
    if node.type != "binary_expression" or _operator(node) not in ("||", "??"):
        return None
    left, default = _part(node, "left"), _constant(_part(node, "right"))
    return (_source(left), default) if left.type == "identifier" and default is not None else None


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language()))


def _parse(script: str) -> list[Node]:
    if len(script) >= LONGEST_SCRIPT:
        raise NeedsPython("it is a long script")
    root = _parser().parse(script.encode(errors="replace")).root_node
    statements = [child for child in _children(root) if child.type != "empty_statement"]
    if root.has_error:
        raise _beyond(root)
    if other := next((statement for statement in statements if statement.type != "expression_statement"), None):
        raise _beyond(other)
    return [_children(statement)[0] for statement in statements]


def _expression(script: str) -> Node:
    nodes = _parse(script)
    if len(nodes) != 1:
        raise NeedsPython("it is not one expression")
    return nodes[0]


def _beyond(node: Node) -> NeedsPython:
    return NeedsPython(f"{quoted(_source(node))} is JavaScript that no step can say")


def _source(node: Node) -> str:
    return (node.text or b"").decode()


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = next(child for child in node.named_children if child.type != "comment")
    return node


def _children(node: Node) -> list[Node]:
    return [_bare(child) for child in node.named_children if child.type != "comment"]


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _walk(child)


def _has_effect(node: Node) -> bool:
    if node.type == "call_expression":
        return _source(_part(node, "function")) != "JSON.stringify"
    return node.type.endswith(("assignment_expression", "update_expression"))


def _part(node: Node, name: str) -> Node:
    if (part := node.child_by_field_name(name)) is None:
        raise _beyond(node)
    return _bare(part)


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _method_call(node: Node) -> tuple[Node, str, Node] | None:
    """The receiver, the method and its only argument."""
    if node.type != "call_expression" or (function := _part(node, "function")).type != "member_expression":
        return None
    arguments = _children(_part(node, "arguments"))
    if len(arguments) != 1:
        return None
    return _part(function, "object"), _source(_part(function, "property")), arguments[0]


def _constant(node: Node) -> str | None:
    """A variable that was never set is empty here, so `undefined` and `null` are too."""
    text = _source(node)
    if node.type == "string":
        try:
            return "".join(map(_characters, node.named_children))
        except ValueError:
            return None
    if node.type in ("true", "false") or re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", text):
        return text
    return {"undefined": "", "null": "", "maestro.platform": "android"}.get(text)


def _characters(piece: Node) -> str:
    text = _source(piece)
    return text if piece.type == "string_fragment" else "'" if text == "\\'" else str(json.loads(f'"{text}"'))


def _path(node: Node) -> str | None:
    """The variable's name, for `NAME`, `output.a.b[0]`, `output.a[output.turn]` and the copied text."""
    if node.type == "identifier":
        return name if (name := _source(node)) not in _BUILT_IN and "$" not in name else None
    if _source(node) == COPIED_TEXT:
        return COPIED_TEXT
    if node.type not in ("member_expression", "subscript_expression"):
        return None
    holder = _path(_part(node, "object"))
    if not holder or not re.match(r"output\b", holder):
        return None
    if node.type == "member_expression":
        return f"{holder}.{_source(_part(node, 'property'))}"
    index = _part(node, "index")
    if (position := _path(index)) and "[" not in holder + position:
        return f"{holder}[{position}]"
    if (key := _constant(index)) is None or not _MEMBER.fullmatch(key):
        return None
    return f"{holder}[{key}]" if index.type == "number" else f"{holder}.{key}"


def _target(node: Node) -> str:
    if (name := _path(node)) is None or by_position(name):
        raise _beyond(node)
    return name


def _is_string(node: Node) -> bool:
    """Certainly a string: `output` may hold numbers, for which `+` is a sum."""
    if node.type == "binary_expression" and _operator(node) == "+":
        return _is_string(_part(node, "left")) or _is_string(_part(node, "right"))
    is_variable = _source(node) == COPIED_TEXT or (node.type == "identifier" and bool(_path(node)))
    return is_variable or node.type in ("string", "template_string")


def _increase(name: str, sign: str, amount: Node) -> Increase:
    if not (_source(amount).isdecimal() and name.startswith("output")):
        raise _beyond(amount)
    return Increase(variable=name, by=int(sign + _source(amount)))


def _has(name: str, text: Text) -> Condition:
    return Condition(variables={name: text})


def _reference(name: str) -> str:
    return f"${{{name}}}"

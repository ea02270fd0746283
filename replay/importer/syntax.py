"""Reading JavaScript's syntax tree: its constants, its variables and the types that are certain."""

import json
import re
from collections.abc import Iterator
from functools import cache

import tree_sitter
import tree_sitter_javascript
from tree_sitter import Node

from replay.base.text import quoted
from replay.importer.source import NeedsPython
from replay.scenario.variables import by_position

COPIED_TEXT = "maestro.copiedText"
_BUILT_IN = frozenset({"maestro", "faker", "http", "json", "Math", "Date", "JSON", "console", "NaN", "Infinity"})
MEMBER = re.compile(r"[\w-]+")
LONGEST_SCRIPT = 100_000


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language()))


def parse(script: str) -> list[Node]:
    if len(script) >= LONGEST_SCRIPT:
        raise NeedsPython("it is a long script")
    root = _parser().parse(script.encode(errors="replace")).root_node
    if root.has_error:
        raise beyond(root)
    return [child for child in children(root) if child.type != "empty_statement"]


def expression(script: str) -> Node:
    nodes = parse(script)
    if [node.type for node in nodes] != ["expression_statement"]:
        raise NeedsPython("it is not one expression")
    return children(nodes[0])[0]


def beyond(node: Node) -> NeedsPython:
    return NeedsPython(f"{quoted(source_of(node))} is JavaScript that no step can say")


def source_of(node: Node) -> str:
    return (node.text or b"").decode()


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = next(child for child in node.named_children if child.type != "comment")
    return node


def children(node: Node) -> list[Node]:
    return [_bare(child) for child in node.named_children if child.type != "comment"]


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from walk(child)


def has_effect(node: Node) -> bool:
    if node.type == "call_expression":
        return source_of(part_of(node, "function")) != "JSON.stringify"
    return node.type.endswith(("assignment_expression", "update_expression"))


def part_of(node: Node, name: str) -> Node:
    if (part := node.child_by_field_name(name)) is None:
        raise beyond(node)
    return _bare(part)


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def method_call(node: Node) -> tuple[Node, str, Node] | None:
    """The receiver, the method and its only argument."""
    if node.type != "call_expression" or (function := part_of(node, "function")).type != "member_expression":
        return None
    arguments = children(part_of(node, "arguments"))
    if len(arguments) != 1:
        return None
    return part_of(function, "object"), source_of(part_of(function, "property")), arguments[0]


def constant_of(node: Node) -> str | None:
    """A variable that was never set is empty here, so `undefined` and `null` are too."""
    text = source_of(node)
    if node.type == "string":
        try:
            return "".join(map(_characters, node.named_children))
        except ValueError:
            return None
    if node.type in ("true", "false") or re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", text):
        return text
    return {"undefined": "", "null": "", "maestro.platform": "android"}.get(text)


def _characters(piece: Node) -> str:
    text = source_of(piece)
    return text if piece.type == "string_fragment" else "'" if text == "\\'" else str(json.loads(f'"{text}"'))


def variable_of(node: Node) -> str | None:
    """The variable's name, for `NAME`, `output.a.b[0]`, `output.a[output.turn]` and the copied text."""
    if node.type == "identifier":
        return name if (name := source_of(node)) not in _BUILT_IN and "$" not in name else None
    if source_of(node) == COPIED_TEXT:
        return COPIED_TEXT
    if node.type not in ("member_expression", "subscript_expression"):
        return None
    holder = variable_of(part_of(node, "object"))
    if not holder or not re.match(r"output\b", holder):
        return None
    if node.type == "member_expression":
        return f"{holder}.{source_of(part_of(node, 'property'))}"
    index = part_of(node, "index")
    if (position := variable_of(index)) and "[" not in holder + position:
        return f"{holder}[{position}]"
    if (key := constant_of(index)) is None or not MEMBER.fullmatch(key):
        return None
    return f"{holder}[{key}]" if index.type == "number" else f"{holder}.{key}"


def assigned_variable(node: Node) -> str:
    if (name := variable_of(node)) is None or by_position(name):
        raise beyond(node)
    return name


def is_string(node: Node) -> bool:
    """Certainly a string: `output` may hold numbers, for which `+` is a sum."""
    if node.type == "binary_expression" and operator_of(node) == "+":
        return is_string(part_of(node, "left")) or is_string(part_of(node, "right"))
    is_variable = source_of(node) == COPIED_TEXT or (node.type == "identifier" and bool(variable_of(node)))
    return is_variable or node.type in ("string", "template_string")


def length_of(node: Node) -> Node | None:
    """The string, for `NAME.length`."""
    is_length = node.type == "member_expression" and source_of(part_of(node, "property")) == "length"
    return text if is_length and is_string(text := part_of(node, "object")) else None


def number_from(node: Node) -> Node | None:
    """The argument, for `Number(NAME)`. Unlike `parseInt`, it takes nothing but a number, as a condition does."""
    is_conversion = node.type == "call_expression" and source_of(part_of(node, "function")) == "Number"
    return next(iter(children(part_of(node, "arguments"))), None) if is_conversion else None

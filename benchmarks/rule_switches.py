"""Load `replay.evidence` with a switch on each rule, so that a rule can be taken out without editing it.

A rule is a comparison with a named number, or a signal of the matcher. Import this before `replay.evidence`.
"""

import ast
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from typing import NamedTuple


class Change(NamedTuple):
    """A comparison that always gives this answer, or (with None) a signal that counts for nothing."""

    rule: str
    answer: bool | None

    def __str__(self) -> str:
        return f"{self.rule}  ->  {'left out' if self.answer is None else f'always {self.answer}'}"


every: set[Change] = set()
made: set[Change] = set()
"""The changes that are in force."""
felt: set[Change] = set()
"""Those that would have given another answer since this was last cleared."""


def _compared(rule: str, answer: object) -> object:
    if getattr(answer, "ndim", 0):  # A whole array is compared, which is image processing and no decision.
        every.difference_update((Change(rule, True), Change(rule, False)))
        return answer
    felt.add(change := Change(rule, not answer))
    return change.answer if change in made else answer


def _signalled(rule: str, signal):
    felt.add(change := Change(rule, None))
    return signal._replace(weight=0, drift=False) if change in made else signal


class _Switches(ast.NodeTransformer):
    def __init__(self, module: str, tree: ast.Module) -> None:
        self._module = module.removeprefix("replay.evidence.")
        constants = (line for line in tree.body if isinstance(line, ast.Assign) and _is_number(line.value))
        self._own = {ast.unparse(line.targets[0]) for line in constants}

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if any(isinstance(operator, ast.In | ast.NotIn | ast.Is | ast.IsNot) for operator in node.ops):
            return node
        names = {ast.unparse(part) for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute)}
        is_rule = names & self._own or names & {"thresholds", "signals"}
        return self._switched(node, "_compared", (True, False)) if is_rule else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        gives_signals = self._module.startswith("matching.") and self._module != "matching.ranking"
        is_signal = gives_signals and ast.unparse(node.value) == "signals"
        return self._switched(node, "_signalled", (None,)) if is_signal else self.generic_visit(node)

    def visit_Set(self, node: ast.Set) -> ast.AST:
        return node  # It lists signals, and gives none.

    def _switched(self, node: ast.expr, function: str, answers: tuple[bool | None, ...]) -> ast.AST:
        rule = f"{self._module}:{node.lineno}  {ast.unparse(node).replace('thresholds.', '')}"
        every.update(Change(rule, answer) for answer in answers)
        return ast.Call(ast.Name(function, ast.Load()), [ast.Constant(rule), node], [])


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)


class _Loader(SourceFileLoader):
    def exec_module(self, module) -> None:
        tree = ast.parse(self.get_source(self.name))
        tree = ast.fix_missing_locations(_Switches(self.name, tree).visit(tree))
        vars(module).update(_compared=_compared, _signalled=_signalled)
        exec(compile(tree, self.path, "exec"), vars(module))


class _Finder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        spec = super().find_spec(name, path, target) if name.startswith("replay.evidence.") else None
        if spec:
            spec.loader = _Loader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder)

"""What can be known about a `call` step's function without running its file."""

import ast
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes


def defines(file: Path, name: str) -> bool:
    """Whether the file may give the name a value."""
    for node in ast.walk(_parse(file)):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() if node.name == name:
                return True
            case ast.Name(ctx=ast.Store()) if node.id == name:
                return True
            case ast.alias() if (node.asname or node.name) in (name, "*"):
                return True
    return False


def is_stub(file: Path, name: str) -> bool:
    """Whether all that the function does is to raise NotImplementedError."""
    for node in _parse(file).body:
        match node:
            case ast.FunctionDef(body=[ast.Raise(exc=ast.Call(func=ast.Name(id="NotImplementedError")))]):
                if node.name == name:
                    return True
    return False


def _parse(file: Path) -> ast.Module:
    try:
        return ast.parse(read_bytes(file, limits.SCENARIO_BYTES))
    except SyntaxError as error:
        raise BadFile(f"is not valid Python: {error.msg}", Place(file, error.lineno or 0, error.offset or 0)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise BadFile(f"is not valid Python: {error}", Place(file)) from None

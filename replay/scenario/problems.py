"""Reporting everything that is wrong with a file at once."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from types import TracebackType

from replay.base.errors import BadFile


class BadFiles(BadFile):
    """Several problems, one a line. `problem` and `place` are those of the first."""

    def __init__(self, problems: Sequence[BadFile]) -> None:
        super().__init__(problems[0].problem, problems[0].place)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def each_problem(error: BadFile) -> Sequence[BadFile]:
    return error.problems if isinstance(error, BadFiles) else (error,)


class Problems:
    """`with problems:` notes a BadFile and goes on, so that one mistake does not hide the next."""

    def __init__(self) -> None:
        self._found: dict[str, BadFile] = {}

    def __enter__(self) -> None:
        return None

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if isinstance(error, BadFile):
            self.add(error)
        return isinstance(error, BadFile)

    def add(self, error: BadFile) -> None:
        for problem in each_problem(error):
            self._found.setdefault(str(problem), problem)

    @property
    def found(self) -> list[BadFile]:
        return list(self._found.values())

    def raise_any(self) -> None:
        if found := self.found:
            raise found[0] if len(found) == 1 else BadFiles(found)


def fold(word: str) -> str:
    """The form in which keys and names are compared, so that `assertVisible` and `Assert-Visible` are one key."""
    return word.casefold().replace("_", "").replace("-", "").replace(" ", "")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    by_fold = {fold(choice): choice for choice in choices}
    close = get_close_matches(fold(word)[:60], by_fold, n=1)
    return by_fold[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The nearest choice as a question, or else all of them."""
    valid = list(choices)
    close = nearest(word, valid)
    return f"did you mean `{close}`?" if close else f"use one of: {', '.join(valid)}"

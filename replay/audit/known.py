"""A project's list of known findings: for each kind, the elements that are known to have it."""

from collections.abc import Iterable
from pathlib import Path

from replay.audit.findings import KINDS
from replay.base import limits
from replay.base.text import normalise, quoted
from replay.base.yaml_text import inline
from replay.scenario.language.nodes import YamlList, YamlMapping, YamlScalar, compose
from replay.scenario.textfile import TextFile

Cause = tuple[str, str]

_HEADING = "# The audit's findings that do not fail a run. Take a line out once its fault is mended.\n"
_EXAMPLE = "`no-label:`, with lines such as `- button search` below it"


def read_known(path: Path | None) -> frozenset[Cause]:
    """The causes that the file lists, which are none if it is not there yet. Raises BadFile."""
    if path is None or not path.exists():
        return frozenset()
    document = compose(TextFile.read(path, limits.SCENARIO_BYTES).unix_text, path)
    if document.blank:
        return frozenset()
    if not isinstance(document, YamlMapping):
        raise document.error(f"must have kinds of finding, as in {_EXAMPLE}")
    known = set()
    for key, elements in document.pairs:
        if (kind := normalise(key.text).lower().replace("_", "-")) not in KINDS:
            raise key.error(f"{quoted(key.text)} is no kind of finding; use one of {', '.join(KINDS)}")
        if not (isinstance(elements, YamlList) or elements.blank):
            raise elements.error(f"must be a list, as in {_EXAMPLE}")
        for element in elements.items if isinstance(elements, YamlList) else ():
            if not isinstance(element, YamlScalar):
                raise element.error("an element must be a text; put it in single quotes if it holds `: `")
            known.add((kind, normalise(element.text)))
    return frozenset(known)


def known_text(causes: Iterable[Cause]) -> str:
    """The file that lists them. It is sorted, so that its diff shows what came and went."""
    ordered = sorted(set(causes))
    lists = {kind: "".join(f"  - {inline(element)}\n" for its, element in ordered if its == kind) for kind in KINDS}
    return _HEADING + "".join(f"{kind}:\n{lines}" for kind, lines in lists.items() if lines)

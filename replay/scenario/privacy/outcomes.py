"""Taking out of an outcome what has been masked on its screens."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from replay.base import limits
from replay.base.files import write_whole
from replay.base.text import normalise
from replay.evidence.compare import compare
from replay.evidence.effects.outcome import SECTIONS
from replay.evidence.masks import ANY, unmasked_part
from replay.evidence.text import has_words, replace_words
from replay.scenario.privacy.secrets import MASK
from replay.scenario.snapshots.outcome_file import read_outcome, rewrite_outcome
from replay.scenario.textfile import TextFile
from replay.scenario.variables import escape, map_texts
from replay.screen import Screen


def changed_texts(screen: Screen, masked: Screen) -> dict[str, str]:
    """Each text that masking has changed, with what has become of it."""
    if masked is screen:
        return {}
    twins = {(node.bounds, node.class_name, node.index): node for node in masked.nodes}
    pairs = [(screen.toast, masked.toast)]
    for node in screen.nodes:
        twin = masked.nodes[node.order] if len(masked.nodes) == len(screen.nodes) else None
        twin = twin or twins.get((node.bounds, node.class_name, node.index))
        pairs += [(getattr(node, key), getattr(twin, key, MASK)) for key in ("text", "desc", "hint")]
    return {normalise(old): normalise(new) or MASK for old, new in pairs if old.strip() and old != new} | {
        normalise(line): MASK for old, new in pairs if new == MASK != old for line in old.splitlines() if line.strip()
    }


def hide_in_outcome(path: Path, hidden: Mapping[str, str], scrub: Callable[[str], str]) -> bool:
    """Put `{any}` in the place of each hidden text in an outcome's file, and return whether the file changed."""
    pieces = sorted({piece for old, new in hidden.items() for piece in _hidden_pieces(old, new)}, key=len, reverse=True)

    def masked(text: str) -> str:
        for piece in pieces:
            text = replace_words(text, piece, MASK)
        return scrub(text)

    def without_secrets(text: str) -> str:
        is_worded = any(map(str.isalnum, unmasked_part(text)))
        shown = (escape(new) for old, new in hidden.items() if is_worded and compare(text, old).verdict == "same")
        new = masked(next(shown, text))
        return text if new == text else re.sub(f"(?:{MASK})+", ANY, new)

    old = read_outcome(path)
    lines = {section: map_texts(getattr(old, section), lambda text, _: without_secrets(text)) for section in SECTIONS}
    texts = [text for found in lines.values() for line in found for text in (line.text, line.row) if text]
    is_changed = replace(old, **lines) != old
    inputs = [one for one in old.inputs if not is_changed or any(has_words(text, one) for text in texts)]
    if is_changed := (new := replace(old, **lines, inputs=tuple(one for one in inputs if scrub(one) == one))) != old:
        rewrite_outcome(path, new)
    file = TextFile.read(path, limits.SCENARIO_BYTES)
    scrubbed = re.sub(r"(?m)^\s*#.*", lambda comment: masked(comment[0]), file.text)
    if scrubbed != file.text:
        write_whole(path, file.encode(scrubbed))
    return is_changed or scrubbed != file.text


def _hidden_pieces(old: str, new: str) -> list[str]:
    found = re.fullmatch("(.+?)".join(map(re.escape, re.split(f"(?:{MASK})+", new))), old, re.DOTALL)
    return [piece for piece in (found.groups() if found else [old]) if len(piece) > 2]

"""The smallest changes to YAML text that give one of its nodes another value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.base.yaml_text import WIDTH, Block, Value, inline, item_lines, pair_lines
from replay.scenario.language.nodes import LINE_BREAK, Position, YamlList, YamlMapping, YamlNode, YamlScalar
from replay.scenario.problems import fold


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class SourceText:
    """A YAML text. Its methods plan splices, and `spliced` applies them."""

    def __init__(self, text: str, line_end: str) -> None:
        self._text = text
        self._line_end = line_end
        breaks = list(LINE_BREAK.finditer(text))
        self._line_starts = [0, *(found.end() for found in breaks)]
        self._line_stops = [*(found.start() for found in breaks), len(text)]

    def spliced(self, splices: Sequence[Splice]) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self._text[done:start], text]
            done = max(done, end)
        return "".join([*pieces, self._text[done:]])

    def change_keys(self, node: YamlMapping, old: dict[str, Value], new: dict[str, Value]) -> Iterator[Splice]:
        """The splices that turn a block mapping from `old` into `new`. Keys whose values stay are not touched."""
        written = {fold(key.text): (key, value) for key, value in node.pairs if node.start <= key.start <= node.end}
        indent = node.pairs[0][0].start[1]
        dropped = [written[fold(name)] for name in old if name not in new and fold(name) in written]
        previous: YamlNode | None = None
        for name, value in new.items():
            if fold(name) in written:
                key, previous = written[fold(name)]
                if name not in old or repr(old[name]) != repr(value):
                    yield from self._change_value(key, previous, old.get(name), value)
            elif name in old and repr(old[name]) == repr(value):
                continue
            elif previous is None and dropped:
                key, previous = dropped.pop(0)
                yield Splice(
                    self._start(key), self._end(previous), self._join(pair_lines(name, value, indent)).lstrip()
                )
            else:
                yield self._lines_after(previous or node, pair_lines(name, value, indent))
        for key, held in dropped:
            yield self._drop_pair(key, held)

    def replace_item(self, items: YamlList, index: int, value: Value) -> Splice:
        item = items.items[index]
        if items.flow or (isinstance(item, YamlMapping) and item.flow):
            return Splice(self._start(item), self._end(item), inline(value, in_flow=True))
        text = self._join(item_lines(value, item.start[1] - 2))
        return Splice(self._start(item), self._end(item), text[item.start[1] :])

    def insert_items(self, parent: YamlMapping, name: str, index: int, values: Sequence[Value]) -> Splice:
        """The splice that inserts items into the list under `name`, which is made if it is not there."""
        key, items = pair_of(parent, name) or (None, None)
        listed = ", ".join(inline(value, in_flow=True) for value in values)
        if key is None or items is None:
            if parent.flow:
                return self._text_after(parent.pairs[-1][1], f", {name}: [{listed}]")
            return self._lines_after(parent, pair_lines(name, Block(values), parent.pairs[0][0].start[1]))
        if not isinstance(items, YamlList) or not items.items:
            if parent.flow:
                return Splice(self._end(key), self._end(items), f": [{listed}]")
            lines = [line for value in values for line in item_lines(value, key.start[1] + 2)]
            stop = self._stop(items)
            return Splice(self._end(key), stop, ":" + self._join([self._text[self._end(items) : stop], *lines]))
        if items.flow:
            if index:
                return self._text_after(items.items[index - 1], f", {listed}")
            return Splice(self._start(items.items[0]), self._start(items.items[0]), f"{listed}, ")
        _, indent = self._dash(items.items[0])
        lines = [line for value in values for line in item_lines(value, indent)]
        # Going in after what comes before keeps a comment with the item that it stands above.
        return self._lines_after(items.items[index - 1] if index else key, lines)

    def delete_items(self, items: YamlList, first: int, stop: int) -> Iterator[Splice]:
        """The splices that delete these items. Comments on lines of their own stay."""
        doomed = items.items[first:stop]
        if not items.flow:
            for item in doomed:
                yield self._drop_lines(self._dash(item)[0], item)
        elif stop < len(items.items):
            yield Splice(self._start(doomed[0]), self._start(items.items[stop]), "")
        else:
            start = self._end(items.items[first - 1]) if first else self._start(items) + 1
            yield Splice(start, self._end(items) - 1, "")

    def _change_value(self, key: YamlScalar, node: YamlNode, old: Value, new: Value) -> Iterator[Splice]:
        if is_block_mapping(node) and isinstance(old, dict) and isinstance(new, dict) and old.keys() & new.keys():
            assert isinstance(node, YamlMapping)
            yield from self.change_keys(node, old, new)
            return
        one_line = inline(new)
        fits = node.start[1] + len(one_line) <= WIDTH and not isinstance(new, Block)
        if one_line and fits and not node.blank and node.start[0] == key.start[0]:
            yield Splice(self._start(node), self._end(node), one_line)
        else:
            text = self._join(pair_lines(key.text, new, key.start[1]))
            yield Splice(self._end(key), self._end(node), text[text.index(":") :])

    def _drop_pair(self, key: YamlScalar, value: YamlNode) -> Splice:
        if self._text[self._line_starts[key.start[0]] : self._start(key)].strip():
            # It shares its line with the item's dash, which must stay.
            return Splice(self._start(key) - 1, self._stop(value), "")
        return self._drop_lines(key.start[0], value)

    def _drop_lines(self, line: int, last: YamlNode) -> Splice:
        return Splice(self._line_stops[line - 1] if line else 0, self._stop(last), "")

    def _lines_after(self, node: YamlNode, lines: list[str]) -> Splice:
        return Splice(self._stop(node), self._stop(node), self._join(["", *lines]))

    def _text_after(self, node: YamlNode, text: str) -> Splice:
        return Splice(self._end(node), self._end(node), text)

    def _dash(self, item: YamlNode) -> Position:
        """Where the `-` of a block list's item is, which need not be on the item's own line."""
        for line in range(item.start[0], -1, -1):
            text = self._text[self._line_starts[line] : self._line_stops[line]]
            if text.lstrip().startswith("-"):
                return line, text.index("-")
        return item.start

    def _join(self, lines: list[str]) -> str:
        return self._line_end.join(lines)

    def _offset(self, position: Position) -> int:
        line, column = position
        return self._line_starts[line] + column if line < len(self._line_starts) else len(self._text)

    def _start(self, node: YamlNode) -> int:
        return self._offset(node.start)

    def _end(self, node: YamlNode) -> int:
        """The offset just past the node. A `|` text takes in the line ends after it, which are left out here."""
        end = self._offset(node.end)
        while end > self._start(node) and self._text[end - 1] in " \r\n":
            end -= 1
        return end

    def _stop(self, node: YamlNode) -> int:
        """The end of its last line, past any comment there."""
        found = LINE_BREAK.search(self._text, self._end(node))
        return found.start() if found else len(self._text)


def is_block_mapping(node: YamlNode) -> bool:
    return isinstance(node, YamlMapping) and not node.flow and not node.alias


def pair_of(node: YamlMapping, name: str) -> tuple[YamlScalar, YamlNode] | None:
    return next(((key, value) for key, value in node.pairs if fold(key.text) == fold(name)), None)

"""Changing a scenario file by as little text as possible. Comments, layout, encoding and line ends stay.

An edit counts only if the new text loads as exactly the scenario that was meant. A Place is that of a loaded step,
and is stale once the lines above it have changed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from replay.base import limits
from replay.base.errors import BadFile, Place
from replay.base.files import read_bytes, write_whole
from replay.base.yaml_text import Value
from replay.scenario.language.nodes import YamlList, YamlMapping, YamlNode, compose, from_value
from replay.scenario.language.records import StepCodec, override_keys, step_keys
from replay.scenario.language.scenario_codec import decode_scenario, encode_scenario
from replay.scenario.language.splice import SourceText, Splice, is_block_mapping, pair_of
from replay.scenario.model import Scenario
from replay.scenario.steps import Block, DeviceFilter, Override, Step, walk
from replay.scenario.textfile import TextFile

Change = Callable[[Step], Sequence[Step]]
Part = Literal["setup", "steps", "teardown"]


class Draft:
    """A scenario file being edited in memory. Nothing is written until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = TextFile.read(path, limits.SCENARIO_BYTES)
        self.text = self._file.text
        self._root, self.scenario = self._parse(self.text)

    def replace_step(self, place: Place, step: Step) -> None:
        """Change the keys that differ. Overrides that are left as they were go on inheriting from the step."""
        old, base = self._step_at(place)
        place = old.place or place
        if base:
            own = next(override for override in base.overrides if override.step is old)
            self._replace_override(base, old, replace(own, step=replace(step, overrides=())))
            return
        old_keys, new_keys = step_keys(old), step_keys(step)
        if old.overrides and step.overrides == old.overrides:
            new_keys["overrides"] = old_keys["overrides"]
            step = self._reread(new_keys, place)
        whole = StepCodec().encode(step)
        self._rewrite_item(place, old_keys, new_keys, whole, self._with(old, lambda _: [step]))

    def add_override(self, place: Place, device: DeviceFilter, step: Step) -> None:
        """Take `step` on these devices. Given an override's place, the new one goes before it, and so wins over it."""
        found, base = self._step_at(place)
        base = base or found
        assert base.place
        new = Override(device=device, step=replace(step, overrides=()))
        if same := next((one for one in base.overrides if one.device == device and not one.variables), None):
            self._replace_override(base, same.step, new)
            return
        index = next((i for i, override in enumerate(base.overrides) if override.step is found), len(base.overrides))
        changed = replace(base, overrides=(*base.overrides[:index], new, *base.overrides[index:]))
        items, number = self._item_at(base.place)
        plans = [[self._source.replace_item(items, number, StepCodec().encode(changed))]]
        if isinstance(node := items.items[number], YamlMapping) and not node.alias:
            plans.insert(0, [self._source.insert_items(node, "overrides", index, [override_keys(base, new)])])
        self._apply(plans, self._with(base, lambda _: [changed]), place)

    def insert_steps(self, index: int | None, steps: Sequence[Step], part: Part = "steps") -> None:
        """Insert steps before the one at `index`; None appends."""
        if not steps:
            return
        old = getattr(self.scenario, part)
        index, values = len(old[:index]), [StepCodec().encode(step) for step in steps]
        change: dict[str, Any] = {part: (*old[:index], *steps, *old[index:])}
        wanted = replace(self.scenario, **change)
        plans: list[Iterable[Splice]] = [[self._source.insert_items(self._root, part, index, values)]]
        if part == "setup" and not pair_of(self._root, part) and is_block_mapping(self._root):
            plans.insert(0, self._key_changes(wanted))  # It belongs above the steps.
        self._apply(plans, wanted, Place(self.path))

    def set_data(self, rows: Sequence[Mapping[str, str]]) -> None:
        wanted = replace(self.scenario, data=tuple(rows))
        self._apply([self._key_changes(wanted)], wanted, Place(self.path))

    def _key_changes(self, wanted: Scenario) -> Iterator[Splice]:
        return self._source.change_keys(self._root, encode_scenario(self.scenario), encode_scenario(wanted))

    def insert_beside(self, place: Place, steps: Sequence[Step], *, behind: bool = False) -> None:
        """Insert steps beside the one at `place`, be that in the set-up, the steps, the tear-down or a block."""
        old, _ = self._step_at(place)
        items, index = self._item_at(old.place or place)
        parent, name = next(
            (node, key.text)
            for node in self._nodes()
            if isinstance(node, YamlMapping)
            for key, value in node.pairs
            if value is items
        )
        splice = self._source.insert_items(parent, name, index + behind, [StepCodec().encode(step) for step in steps])
        self._apply([[splice]], self._with(old, lambda _: [old, *steps] if behind else [*steps, old]), place)

    def list_with(self, step: Step) -> Sequence[Step]:
        """The set-up, the steps, the tear-down or the block's steps that this one stands in."""
        now = self.scenario
        lists = (
            now.setup,
            now.steps,
            now.teardown,
            *(one.steps for one in walk(now.all_steps) if isinstance(one, Block)),
        )
        return next(listed for listed in lists if any(one is step for one in listed))

    def delete_step(self, place: Place) -> None:
        old, base = self._step_at(place)
        place = old.place or place
        if base:
            others = tuple(override for override in base.overrides if override.step is not old)
            wanted = self._with(base, lambda step: [replace(step, overrides=others)])
        else:
            wanted = self._with(old, lambda _: [])
        items, index = self._item_at(place)
        self._apply([self._source.delete_items(items, index, index + 1)], wanted, place)

    def truncate_steps(self, count: int) -> None:
        """Keep the first `count` of `steps:`."""
        kept = self.scenario.steps[:count]
        if len(kept) == len(self.scenario.steps):
            return
        place = self.scenario.steps[len(kept)].place
        assert place
        items, index = self._item_at(place)
        splices = self._source.delete_items(items, index, len(items.items))
        self._apply([splices], replace(self.scenario, steps=kept), place)

    def save(self) -> None:
        if self.text == self._file.text:
            return
        if read_bytes(self.path, limits.SCENARIO_BYTES) != self._file.encode(self._file.text):
            raise BadFile("was changed by something else meanwhile, so it was left as it is", Place(self.path))
        write_whole(self.path, self._file.encode(self.text))
        self._file = replace(self._file, text=self.text)

    @property
    def _source(self) -> SourceText:
        return SourceText(self.text, self._file.line_end)

    def _parse(self, text: str) -> tuple[YamlMapping, Scenario]:
        root = compose(text, self.path)
        scenario = decode_scenario(root, self.path)
        assert isinstance(root, YamlMapping)
        return root, scenario

    def _reread(self, keys: dict[str, Value], place: Place) -> Step:
        try:
            step: Step = StepCodec().decode(from_value(keys, self.path), "step")
        except BadFile as error:
            raise BadFile(f"the edit would break this step's overrides: {error.problem}", place) from None
        return step

    def _replace_override(self, base: Step, old: Step, new: Override) -> None:
        assert old.place
        current = next(override for override in base.overrides if override.step is old)
        overrides = tuple(new if override is current else override for override in base.overrides)
        wanted = self._with(base, lambda step: [replace(step, overrides=overrides)])
        new_keys = override_keys(base, new)
        self._rewrite_item(old.place, override_keys(base, current), new_keys, new_keys, wanted)

    def _rewrite_item(
        self, place: Place, old: dict[str, Value], new: dict[str, Value], whole: Value, wanted: Scenario
    ) -> None:
        if wanted == self.scenario:
            return
        items, index = self._item_at(place)
        plans: list[Iterable[Splice]] = [[self._source.replace_item(items, index, whole)]]
        if isinstance(node := items.items[index], YamlMapping) and is_block_mapping(node):
            plans.insert(0, self._source.change_keys(node, old, new))
        self._apply(plans, wanted, place)

    def _apply(self, plans: Iterable[Iterable[Splice]], wanted: Scenario, place: Place) -> None:
        """Take the first plan that has the wanted result."""
        cause = "it would change other steps too, as happens where they share YAML anchors"
        for plan in plans:
            text = self._source.spliced(list(plan))
            try:
                root, scenario = self._parse(text)
            except BadFile as error:
                cause = error.problem
                continue
            if scenario == wanted:
                self.text, self._root, self.scenario = text, root, scenario
                return
        raise BadFile(f"this edit cannot be made, and the file is as it was: {cause}", place)

    def _step_at(self, place: Place) -> tuple[Step, Step | None]:
        """The step there and, if it is an override, the step that it belongs to."""
        steps = list(walk(self.scenario.all_steps))
        found = next((step for step in steps if step.place and _same_spot(step.place, place)), None)
        if found is None:
            raise BadFile("no step starts here; the file has changed since it was read", place)
        return found, next((step for step in steps if any(other.step is found for other in step.overrides)), None)

    def _item_at(self, place: Place) -> tuple[YamlList, int]:
        lists = (node for node in self._nodes() if isinstance(node, YamlList))
        return next((node, at) for node in lists for at, item in enumerate(node.items) if _same_spot(item.place, place))

    def _nodes(self) -> Iterator[YamlNode]:
        pending: list[YamlNode] = [self._root]
        while pending:
            yield (node := pending.pop())
            if isinstance(node, YamlMapping):
                pending += [value for _, value in node.pairs]
            elif isinstance(node, YamlList):
                pending += node.items

    def _with(self, old: Step, change: Change) -> Scenario:
        """The scenario with one step turned into others."""

        def changed(steps: Sequence[Step]) -> tuple[Step, ...]:
            result: list[Step] = []
            for step in steps:
                if step is old:
                    result += change(step)
                else:
                    result.append(replace(step, steps=changed(step.steps)) if isinstance(step, Block) else step)
            return tuple(result)

        now = self.scenario
        return replace(now, setup=changed(now.setup), steps=changed(now.steps), teardown=changed(now.teardown))


def _same_spot(one: Place, other: Place) -> bool:
    """Whether the places are one. A place that has been through a report may have lost its column."""
    return one.line == other.line and other.column in (0, one.column)


@contextmanager
def editing(path: Path) -> Iterator[Draft]:
    """Several edits, saved together or not at all."""
    draft = Draft(path)
    yield draft
    draft.save()


def replace_step(place: Place, step: Step) -> None:
    with editing(place.path) as draft:
        draft.replace_step(place, step)

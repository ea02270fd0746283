"""Steps that were recorded in one scenario, offered to each other scenario that passes their page."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from replay.base.errors import BadFile, UsageError
from replay.base.text import normalise
from replay.evidence.effects.readings import is_navigation
from replay.evidence.selectors.describe import touched_control
from replay.record.fields import fields_of as text_fields
from replay.repairs.proposal import NewSteps, Proposal, fields_of, load_proposals, save_proposal, snapshots_of, withdraw
from replay.scenario.edit import Draft
from replay.scenario.load import load_scenario, parse_step, yaml_files
from replay.scenario.model import Scenario
from replay.scenario.settings import Settings
from replay.scenario.snapshots.store import Snapshot, SnapshotStore
from replay.scenario.steps import ActionStep, Block, Step, walk
from replay.scenario.variables import ENVIRONMENT, map_leaves, names_in
from replay.scenario.write import dump_step
from replay.screen import Node, Screen


@dataclass(frozen=True)
class _Recorded:
    step: ActionStep
    snapshot: Snapshot

    @property
    def touched(self) -> tuple[str, ...]:
        """The same for two recordings of one control, whichever keys their selectors have."""
        control = touched_control(self.snapshot.before, self.snapshot.points[0]) if self.snapshot.points else None
        row = next((str(target.row) for target in self.step.targets.values() if target.row), "")
        return (control.role, row, control.node.id or control.label) if control else (self.step.caption,)


def offer(run: Path, settings: Settings, path: Path, numbers: range) -> list[Proposal]:
    """A proposal for each place where the scenario's steps with these numbers belong. They are saved in the run.

    Only recorded steps tell which page they are on, so a written one is never such a place.
    """
    source = load_scenario(path)
    if not (numbers and numbers[0] >= 1 and numbers[-1] <= len(source.steps)):
        raise UsageError(f"{path.name} has the steps 1 to {len(source.steps)}")
    start, stop, store = numbers[0] - 1, numbers[-1], SnapshotStore.of(settings, path)
    steps = source.steps[start:stop]
    earlier, own, later = (list(_recorded(part, store)) for part in (source.steps[:start], steps, source.steps[stop:]))
    if not own:
        raise UsageError("only a recorded step tells which page it is on; take one in, as in NAME:4-5")
    page = own[0].snapshot.before
    # A new page on the way is in no other recording, so it is known by the step that leads to it.
    behind = is_navigation(page, own[-1].snapshot.after or page)
    if behind and not earlier:
        raise UsageError("these steps leave their page, and no recorded step before them tells how it is reached")
    said = f"It was recorded in {settings.relative(path)}:{steps[0].place.line if steps[0].place else 0}"
    offered = {one.why: one.added.order for one in load_proposals(run) if one.added}
    order, found = offered.get(said, max(offered.values(), default=0) + 1), []
    for other in (one for one in yaml_files(settings.scenarios, settings) if one.resolve() != path.resolve()):
        scenario = load_scenario(other)
        recorded = list(_recorded(scenario.all_steps, SnapshotStore.of(settings, other)))
        lines = tuple(dump_step(_seen_from(other, step, path)) for step in steps)
        for step in _after(earlier[-1], own, recorded) if behind else _on_page(own, later, recorded):
            assert step.place
            alike = [one.step for one in recorded if one.step.snapshot == step.snapshot]
            turn = next(at for at, one in enumerate(alike) if one is step)
            found.append(
                Proposal(
                    path=settings.relative(other),
                    line=step.place.line,
                    key=step.key,
                    old=fields_of(step),
                    new=fields_of(step),
                    drift=("step",),
                    why=said,
                    added=NewSteps(lines, behind, turn, _texts_of(own), order),
                    obstacle=_lacking(steps, scenario),
                    scenario=scenario.name,
                    revision=step.place.revision,
                )
            )
    for reference in _snapshots_in(steps) if found else ():
        store.copy(reference, snapshots_of(run))
    for proposal in (one for one in load_proposals(run) if one.added and one.why == said):
        withdraw(run, proposal)  # The steps, or the other scenarios, may have been edited since.
    for proposal in found:
        save_proposal(run, proposal)
    return found


def place_of(proposal: Proposal, draft: Draft, proposals: Sequence[Proposal]) -> Step:
    """The step beside which the new ones go. A repair among `proposals` may have given it another snapshot."""
    assert proposal.added
    first = proposal.old["snapshot"]
    names = {first, *(one.new.get("snapshot", first) for one in proposals if one.old.get("snapshot") == first)}
    found = [step for step in _actions(draft.scenario.all_steps) if step.snapshot in names]
    if proposal.added.turn >= len(found):
        raise BadFile("the step beside it has been edited; offer it again")
    return found[proposal.added.turn]


def steps_of(added: NewSteps) -> list[Step]:
    return list(map(parse_step, added.steps))


def has_steps(draft: Draft, place: Step, added: NewSteps) -> bool:
    """Whether the last of them is among the steps beside the place. Its outcome and its text may have changed."""
    listed, steps = draft.list_with(place), steps_of(added)
    at = next(at for at, step in enumerate(listed) if step is place)
    beside = listed[at + 1 : at + 1 + len(steps)] if added.behind else listed[max(0, at - len(steps)) : at]
    return any(step.caption == steps[-1].caption for step in beside)


def snapshots_in(added: NewSteps) -> list[str]:
    return _snapshots_in(steps_of(added))


def _snapshots_in(steps: Sequence[Step]) -> list[str]:
    return [step.snapshot for step in walk(steps) if isinstance(step, ActionStep) and step.snapshot]


def _on_page(own: list[_Recorded], later: list[_Recorded], recorded: list[_Recorded]) -> Iterator[ActionStep]:
    """In each visit to the page: the steps that touch what the source touches next, or else the one that ends it."""
    page = own[0].snapshot.before
    following = [one for one in later[:1] if not is_navigation(page, one.snapshot.before)]
    pages = [one.snapshot.before for one in (own[0], *following)]
    new = [one.touched[-1] for one in own]

    def is_on_page(one: _Recorded) -> bool:
        is_next = any(one.touched == other.touched for other in following)
        return any(_is_page(one.snapshot.before, each, new, has_control=is_next) for each in pages)

    if any(one.touched == own[0].touched and is_on_page(one) for one in recorded):
        return
    for is_there, group in groupby(recorded, is_on_page):
        visit = list(group)
        if is_there:
            alike = [one for one in visit if following and one.touched == following[0].touched]
            yield from (one.step for one in alike or visit[-1:])


def _after(leading: _Recorded, own: list[_Recorded], recorded: list[_Recorded]) -> Iterator[ActionStep]:
    for at, one in enumerate(recorded):
        has_it = own[0].touched in [following.touched for following in recorded[at + 1 : at + 2]]
        if (
            one.touched == leading.touched
            and _is_page(one.snapshot.before, leading.snapshot.before, has_control=True)
            and not has_it
        ):
            yield one.step


def _is_page(screen: Screen, page: Screen, new: Collection[str] = (), *, has_control: bool) -> bool:
    """Whether the screen is that page, with most of its fields.

    Two forms may share their frame, and a dialog lies over its page. Where one control was touched on both, either may
    have more fields, as in a panel that is open behind the form.
    """
    mine, its = ({_name_of_field(node) for node in text_fields(one)} - set(new) for one in (screen, page))
    has_fields = mine == its or 2 * len(mine & its) > (min(len(mine), len(its)) if has_control else len(mine | its))
    return has_fields and screen.activity == page.activity and not is_navigation(screen, page)


def _name_of_field(node: Node) -> str:
    return node.id or normalise(node.hint)


def _actions(steps: Sequence[Step]) -> list[ActionStep]:
    overrides = {id(override.step) for step in walk(steps) for override in step.overrides}
    return [step for step in walk(steps) if isinstance(step, ActionStep) and id(step) not in overrides]


def _recorded(steps: Sequence[Step], store: SnapshotStore) -> Iterator[_Recorded]:
    for step in _actions(steps):
        with suppress(BadFile):  # `replay check` reports a damaged snapshot.
            yield from [_Recorded(step, store.load(step.snapshot))] if step.snapshot else []


def _texts_of(own: list[_Recorded]) -> tuple[str, ...]:
    """The names of the controls that the steps touch."""
    found: list[str] = []
    for before, point in ((one.snapshot.before, point) for one in own for point in one.snapshot.points):
        if control := touched_control(before, point):
            found += control.labels
    return tuple(found)


def _lacking(steps: Sequence[Step], scenario: Scenario) -> str:
    known = {
        *scenario.variables,
        *(name for row in scenario.data for name in row),
        *names_in(tuple(walk(scenario.all_steps))),
    }
    known |= {name for step in walk((*scenario.all_steps, *steps)) for name in step.variables_set}
    names = [name for name in names_in(tuple(walk(steps))) if name not in known and not name.startswith(ENVIRONMENT)]
    return f"It needs the variable ${{{names[0]}}}, which this file does not have" if names else ""


def _seen_from(other: Path, step: Step, source: Path) -> Step:
    def moved(item: object) -> object:
        return Path(os.path.relpath(source.parent / item, other.parent)) if isinstance(item, Path) else item

    if isinstance(step, Block):
        step = replace(step, steps=tuple(_seen_from(other, inner, source) for inner in step.steps))
    return map_leaves(step, moved)

"""The HTML report: one file that holds its styles, script, data and pictures.

The page gets everything from the run as JSON and shows it through `textContent`. Its policy allows only its own script
and styles, and no request to a network.
"""

import base64
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from replay.base import limits
from replay.base.errors import BadFile
from replay.base.files import read_bytes, shown_path, write_whole
from replay.repairs.changes import ProposedChange, changes_in
from replay.repairs.proposal import load_proposals
from replay.results import summary
from replay.results.bundle import assets, bundle
from replay.results.changes import meaningful_nodes, node_line
from replay.results.findings import cause_record, causes, headline
from replay.results.folders import REPORT
from replay.results.proposed import Sighting, is_language_specific, lines_of, sightings
from replay.results.reader import SavedRun, SavedTry, read_run
from replay.results.records import Record, to_record
from replay.results.screens import GLANCE, SCREENS, load_screen, video_addresses
from replay.scenario.settings import load_settings
from replay.screen.pixels import Pixels

EMBEDDED_BYTES = 20_000_000
"""Past this, pictures are linked from the run's folder, so that a huge run still opens quickly."""

_SCRIPTS = ("wording.js", "screens.js", "overview.js", "findings.js", "evidence.js", "detail.js", "main.js")
_STORED_NAME = re.compile(r"[0-9a-f]{16}")
_LONGEST_SIDE = 1200
_MOST_NODES = 400
_LOGCAT_CHARACTERS = 20_000
_TROUBLE = re.compile(r" [EF] (AndroidRuntime|ActivityManager|DEBUG) *:")


def write_report(folder: Path) -> Path:
    """Build the page from whatever the run has saved so far, and return its path."""
    path = folder / REPORT
    write_whole(path, render(read_run(folder)).encode())
    return path


def render(run: SavedRun, *, whole: bool = False) -> str:
    """The report's HTML. With `whole` it holds all of its pictures, so that it can be read without its folder."""
    template, style, *scripts = assets("replay.results", ("report.html", "report.css", *_SCRIPTS))
    sources = "img-src data: file: 'self'; media-src data: file: 'self'"
    return bundle(template, styles=[style], scripts=scripts, sources=sources, data=_page_data(run, whole)).html


def screens_data(run: Path, names: Iterable[str], room: int | None) -> Record:
    """By name, each stored screen's size, picture and nodes. Past `room` bytes, pictures are linked."""
    screens: Record = {}
    for name in filter(_STORED_NAME.fullmatch, dict.fromkeys(names)):
        try:
            screens[name] = _screen_data(run / SCREENS / name, embed=room is None or room > 0)
        except BadFile:
            continue  # The page says that this screen is missing, and shows the rest.
        room = None if room is None else room - len(json.dumps(screens[name]))
    return screens


def _page_data(run: SavedRun, whole: bool) -> Record:
    devices, rows = summary.grid(run.results)
    names = summary.labels(saved.result for saved in run.tries)
    changes = _changes_of(run)
    seen = sightings(run, changes)
    numbers: dict[int, dict[int, None]] = defaultdict(dict)
    for number, found in seen.items():
        for sighting in found:
            numbers[id(sighting.step)][number] = None
    position = {id(saved.result): index for index, saved in enumerate(run.tries)}
    return {
        "project": run.project,
        "started": run.started,
        "folder": summary.command_line([_short_path(run.folder.resolve())]),
        "totals": summary.totals(run.results),
        "steps": summary.step_totals(run.results),
        "tested": summary.tested(run.results),
        "verdicts": summary.VERDICTS,
        "devices": devices,
        "rows": [{"name": name, "cells": [position.get(id(cell)) for cell in cells]} for name, cells in rows],
        "tries": [_try_data(saved, names, numbers) for saved in run.tries],
        "changes": {change.number: _change_data(run, change, seen[change.number]) for change in changes},
        "audit": headline(run.results),
        "findings": [
            cause_record(cause) | {"tests": [[position[id(result)], step] for result, step in cause.tests]}
            for cause in causes(run.results)
        ],
        "screens": screens_data(run.folder, _screen_names(run), None if whole else EMBEDDED_BYTES),
        "clips": video_addresses(run.folder, [saved.video for saved in run.tries if saved.video], EMBEDDED_BYTES),
    }


def _short_path(folder: Path) -> str:
    """The folder's path, relative only if we are in the project's folder, where our commands also look."""
    return shown_path(folder) if load_settings(Path.cwd()).root == Path.cwd() else folder.as_posix()


def _changes_of(run: SavedRun) -> list[ProposedChange]:
    try:
        return changes_in(load_proposals(run.folder))
    except BadFile:
        return []  # `replay review` says what is wrong, and the page is still worth having.


def _change_data(run: SavedRun, change: ProposedChange, seen: Sequence[Sighting]) -> Record:
    can_override = not change.proposals[0].is_of_python
    override = " --override language" * (can_override and is_language_specific(run, seen))
    options = f"--accept {change.number}{override}"
    return {"lines": lines_of(change), "obstacle": change.obstacle, "doubt": change.doubt, "options": options}


def _try_data(
    saved: SavedTry, names: Mapping[tuple[Path | None, str], str], numbers: Mapping[int, Iterable[int]]
) -> Record:
    """A try as the page needs it. `numbers` has the numbers of the changes that each step led to, by its `id`."""
    result, blamed = saved.result, summary.failed_step(saved.result)
    record: Record = to_record(result, Path())
    record["steps"] = [
        _without_blanks(
            {**fields, **stored, "sources": None}
            | {"proposed": list(numbers.get(id(step), ())), "blamed": step is blamed}
            | {"forgiven": summary.is_forgiven(step, result)}
        )
        for step, fields, stored in zip(result.steps, record["steps"], saved.evidence, strict=True)
    ]
    return record | {
        "label": names[result.path, summary.label(result)],
        "verdict": summary.verdict(result),
        "tally": summary.tally(result),
        "remarks": summary.remarks(result),
        "logcat": _shortened(result.logcat),
        "audit": result.audit is not None,
        "cut_short": saved.cut_short,
        "video": saved.video,
        "facts": summary.facts(result),
    }


def _shortened(logcat: str) -> str:
    """The log's end, after any earlier lines about a crash or a hang, which a busy log would push out."""
    if len(logcat) <= _LOGCAT_CHARACTERS:
        return logcat
    cut = logcat.find("\n", len(logcat) - _LOGCAT_CHARACTERS)
    trouble = "\n".join(filter(_TROUBLE.search, logcat[:cut].splitlines()))[:_LOGCAT_CHARACTERS]
    return f"{trouble}\n…{logcat[cut:]}".lstrip()


def _without_blanks(record: Record) -> Record:
    return {key: value for key, value in record.items() if value or key == "seconds"}


def _screen_names(run: SavedRun) -> Iterator[str]:
    """The names of the run's screens, those of failures first, since there may not be room for all."""
    steps = [pair for saved in run.tries for pair in zip(saved.result.steps, saved.evidence, strict=True)]
    for _, stored in sorted(steps, key=lambda pair: (pair[0].status != "failed", not pair[0].drift)):
        yield from (view["screen"] for view in stored.get("views", {}).values())
        yield from stored.get("pictures", {}).values()
    findings = (finding for cause in causes(run.results) for finding in cause.phones.values())
    yield from (name for finding in findings for name in (finding.crop, finding.recorded_crop))
    yield from (stored["glance"]["screen"] for _, stored in steps if "glance" in stored)


def _screen_data(stem: Path, *, embed: bool) -> Record:
    if (glance := stem.with_suffix(GLANCE)).exists():
        picture = _address_of(read_bytes(glance, limits.TREE_BYTES)) if embed else f"{SCREENS}/{glance.name}"
        return {"nodes": [], "picture": picture}
    tree, image = stem.with_suffix(".xml"), stem.with_suffix(".png")
    data: dict[str, Any] = {"nodes": []}
    pixels = Pixels.decode(read_bytes(image, limits.TREE_BYTES)) if image.exists() else None
    if pixels:
        data |= {"size": pixels.size, "picture": _data_address(pixels) if embed else f"{SCREENS}/{image.name}"}
    if pixels is None or (embed and tree.exists()):
        screen = load_screen(tree)
        nodes = [[node.bounds, node_line(node), node.text or node.desc] for node in meaningful_nodes(screen)]
        data |= {"size": screen.size, "nodes": nodes[:_MOST_NODES], "activity": screen.activity or screen.package}
    return data


def _data_address(pixels: Pixels) -> str:
    small = pixels.image.copy()
    small.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    encoded = io.BytesIO()
    small.save(encoded, "WEBP", quality=80, method=1)
    return _address_of(encoded.getvalue())


def _address_of(webp: bytes) -> str:
    return f"data:image/webp;base64,{base64.b64encode(webp).decode()}"

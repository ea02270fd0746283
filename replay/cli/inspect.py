"""`replay inspect`: the controls on a live or saved screen, and what a replay would make of a selector there."""

import argparse
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replay.audit.findings import KINDS
from replay.base import limits
from replay.base.errors import BadFile, Refusal, UsageError
from replay.base.text import counted, one_line, printable, quoted
from replay.base.traits import DeviceInfo
from replay.cli import connect
from replay.cli.columns import print_columns
from replay.scenario.arguments import variable
from replay.scenario.privacy.secrets import Secrets
from replay.translations.catalogue import Dictionary

if TYPE_CHECKING:
    from replay.evidence.selectors.target import Target
    from replay.scenario.settings import Settings
    from replay.screen import Screen

Scrub = Callable[[str], str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", nargs="?", type=Path, metavar="TREE", help="a hierarchy's XML file (default: a device's screen)")
    add("image", nargs="?", type=Path, metavar="IMAGE", help="its screenshot (default: the PNG of the same name)")
    connect.add_device_argument(parser)
    ask = parser.add_mutually_exclusive_group().add_argument
    ask("--select", metavar="SELECTOR", help="locate this selector, as '{text: Add, row: Green tea}'")
    ask("--step", metavar="FILE:LINE", help="locate the target of the step on this line, with its recording")
    ask("--at", metavar="X,Y", type=_point, help="say how a touch at this pixel would be recorded")
    ask("--audit", action="store_true", help="list the screen's faults of layout, language and accessibility")
    add("--density", type=_density, metavar="DPI", help="that of a saved screen that does not tell it, for --audit")
    add("--var", type=variable, action="append", default=[], metavar="NAME=VALUE", help="set a variable for --step")
    add("--save", type=Path, metavar="FOLDER", help="keep the screen, masked, to inspect it again without the device")
    add("--json", action="store_true", help="print the result as JSON")


def main(arguments: argparse.Namespace) -> int:
    from replay.evidence.selectors.describe import describe
    from replay.results.screens import SCREENS, save_screen
    from replay.scenario.load import parse_target
    from replay.scenario.prepare import anchor_paths
    from replay.scenario.privacy.masking import hidden_texts, mask_screen, scrub_text
    from replay.scenario.settings import load_settings
    from replay.scenario.variables import fill

    settings = load_settings(Path.cwd())
    target = _target_of_step(arguments.step, arguments.tree, dict(arguments.var)) if arguments.step else None
    if arguments.select is not None:
        target = anchor_paths(fill(parse_target(arguments.select), {}), Path.cwd())
    screen = _screen(arguments, settings, target)
    secrets = Secrets(hidden_texts(screen, settings.privacy))

    def scrub(text: str) -> str:
        return scrub_text(text, settings.privacy, secrets)

    if arguments.at:
        target = describe(screen, *arguments.at)
    if arguments.audit:
        result = _audited(replace(screen, density=arguments.density or screen.density), settings, scrub)
    else:
        result = _inventory(screen, scrub) if target is None else _located(target, screen, scrub)
    if arguments.save:
        name = save_screen(arguments.save, mask_screen(screen, settings.privacy, secrets))
        result["saved"] = str(arguments.save / SCREENS / f"{name}.xml")
    if arguments.json:
        print(json.dumps(result, indent=2))
    else:
        _print(result)
    return 1 if "refusal" in result else 0


def _screen(arguments: argparse.Namespace, settings: "Settings", target: "Target | None") -> "Screen":
    from replay.device.protocol import ask_css
    from replay.evidence.selectors.css import css_in
    from replay.results.screens import load_screen
    from replay.screen import Screen

    if arguments.tree and arguments.device:
        raise UsageError("give a saved tree or a device, not both")
    if arguments.tree:
        return (
            Screen.load(arguments.tree, arguments.image)
            if arguments.image
            else load_screen(settings.find(arguments.tree))
        )
    with connect.open_device(arguments.device or next(iter(settings.devices), None), steady=False) as device:
        ask_css(device, frozenset(css_in(target)))
        screen = device.read(pixels=settings.pixels != "never")
        if not arguments.audit:
            return screen
        from replay.playback.dictionary import dictionary_of

        strings, locale = dictionary_of(device, settings, lambda: screen.package).app(), device.traits.locale
        return replace(screen, dictionary=Dictionary(lambda: locale, lambda: strings))


def _target_of_step(place: str, tree: Path | None, given: dict[str, str]) -> "Target":
    from replay.scenario.load import load_scenario
    from replay.scenario.prepare import prepare_step
    from replay.scenario.settings import load_settings
    from replay.scenario.steps import Tap, walk
    from replay.scenario.variables import fill, templates_of, with_project_variables

    if not (found := re.fullmatch(r"(.+):([0-9]{1,9})", place)):
        raise UsageError(f"--step takes FILE:LINE as a failure prints it, not {quoted(place)}")
    scenario, line = load_scenario(found[1]), int(found[2])
    written = walk([*scenario.setup, *scenario.steps, *scenario.teardown])
    step = next((step for step in written if step.place and step.place.line == line), None)
    if step is None:
        raise UsageError(f"no step begins at {place}")
    if not step.targets:
        raise UsageError(f"the step at {place} has no target")
    settings = load_settings(scenario.path)
    given = {**next(iter(scenario.data), {}), **_saved_variables(tree), **given}
    variables: dict[str, str] = {}
    for name, template in templates_of(with_project_variables(scenario, settings.variables), given).items():
        with suppress(BadFile):  # A secret that is not set matters only if the target holds it.
            variables[name] = fill(template, variables)
    tap = Tap(target=next(iter(step.targets.values())), snapshot=getattr(step, "snapshot", None), place=step.place)
    try:
        fill(tap, variables)
    except BadFile as error:
        raise UsageError(f"{error.problem.partition(';')[0]}; give a variable with --var NAME=VALUE") from None
    return prepare_step(tap, variables=variables, traits=DeviceInfo(), settings=settings).targets["target"]


def _saved_variables(tree: Path | None) -> dict[str, str]:
    """The variables of the step that saw this screen, if the screen is from a saved run."""
    from replay.results.folders import MANIFEST
    from replay.results.reader import read_run

    if tree is None or not ((run := tree.absolute().parent.parent) / MANIFEST).exists():
        return {}
    for stored in (stored for saved in read_run(run).tries for stored in saved.evidence):
        if stored.get("variables") and any(view["screen"] == tree.stem for view in stored["views"].values()):
            return dict(stored["variables"])
    return {}


def _inventory(screen: "Screen", scrub: Scrub) -> dict[str, Any]:
    from replay.evidence.selectors.inventory import inventory
    from replay.evidence.selectors.target import show
    from replay.evidence.selectors.weakness import weakness

    controls = [
        {
            "summary": scrub(item.control.summary),
            "selector": scrub(show(item.selector)),
            "box": item.control.box,
            "conflict": scrub(f"{item.conflict.reason}: {item.conflict.seen}")
            if position < limits.INSPECTED_CONTROLS and item.conflict
            else None,
            "weakness": weakness(item.selector) if item.control.interactive else None,
        }
        for position, item in enumerate(inventory(screen))
    ]
    evidence = "tree and pixels" if screen.pixels else "tree only"
    return {"app": screen.activity or screen.package, "size": screen.size, "evidence": evidence, "controls": controls}


def _audited(screen: "Screen", settings: "Settings", scrub: Scrub) -> dict[str, Any]:
    from replay.audit.checks import examine, not_checked
    from replay.audit.known import read_known
    from replay.audit.view import View
    from replay.scenario.privacy.masking import mask_screen

    known = read_known(settings.known_findings)
    locale = screen.dictionary.locale() if screen.dictionary else ""
    view = View(screen, None, locale, lambda whole: mask_screen(whole, settings.privacy, Secrets()))
    findings = [
        {"kind": one.kind, "element": one.element, "detail": one.detail, "box": one.box, "known": one.cause in known}
        | KINDS[one.kind]._asdict()
        for one in (sighting.finding(scrub) for sighting in examine(view))
    ]
    return {"findings": findings, "not_checked": not_checked(screen)}


def _located(target: "Target", screen: "Screen", scrub: Scrub) -> dict[str, Any]:
    from replay.evidence.search.locate import locate, show
    from replay.evidence.selectors.weakness import weakness

    result: dict[str, Any] = {"selector": scrub(show(target)), "weakness": weakness(target)}
    try:
        match = locate(target, screen)
    except Refusal as refusal:
        return result | {"refusal": refusal.category, "message": scrub(str(refusal))}
    rivals = [
        asdict(replace(one, summary=scrub(one.summary), selector=scrub(one.selector), evidence=scrub(one.evidence)))
        for one in match.rivals
    ]
    facts = {"point": match.point, "box": match.box, "drift": match.drift, "evidence": match.evidence}
    return result | facts | {"explanation": scrub(match.explanation), "rivals": rivals}


def _print(result: dict[str, Any]) -> None:
    if "controls" in result:
        _print_inventory(result)
    elif "findings" in result:
        _print_findings(result)
    elif "refusal" in result:
        print(printable(f"{result['refusal']}: {result['message']}"))
    else:
        x, y = result["point"]
        rows = [
            ("selector", result["selector"]),
            ("found", f"at {list(result['box'])}, touched at {x},{y}{', with drift' * result['drift']}"),
            ("because", result["explanation"]),
            ("evidence", ", ".join(result["evidence"])),
            *(("runner-up", f"{one['summary']}; select it with {one['selector']}") for one in result["rivals"]),
            ("weak", result["weakness"]),
        ]
        print_columns([row for row in rows if row[1]])
    if "saved" in result:
        print(printable(f"Saved: {result['saved']}"))


def _print_inventory(result: dict[str, Any]) -> None:
    (width, height), controls = result["size"], result["controls"]
    print(printable(f"{result['app'] or 'A screen'}, {width} × {height}, {result['evidence']}\n"))
    print_columns([(one["summary"], one["selector"], str(list(one["box"]))) for one in controls])
    notes = [f"conflict: {one['selector']} {one['conflict']}" for one in controls if one["conflict"]]
    notes += [f"weak: {one['selector']}: {one['weakness']}" for one in controls if one["weakness"]]
    if len(controls) > limits.INSPECTED_CONTROLS:
        notes.append(
            f"Conflicts were looked for in the first {limits.INSPECTED_CONTROLS} controls; --select tries any."
        )
    print(printable("\n".join(["", *notes] if notes else ["", "No conflicts."])))


def _print_findings(result: dict[str, Any]) -> None:
    for _, group in groupby(result["findings"], lambda one: one["kind"]):
        first, *_ = findings = list(group)
        print(f"{first['title']} ({first['kind']})")
        for one in findings:
            line = f"{one['element']} at {list(one['box'])}: {one['detail']}{' (known)' * one['known']}"
            print(f"  {one_line(line)}")
        print(f"  To do: {first['advice']}\n")
    print(f"{counted(len(result['findings']), 'finding')}. Not checked: {'; '.join(result['not_checked'])}.")


def _density(text: str) -> int:
    if not (re.fullmatch("[0-9]{2,4}", text) and 72 <= int(text) <= 1000):
        raise argparse.ArgumentTypeError("give the dots per inch that `adb shell wm density` prints, from 72 to 1000")
    return int(text)


def _point(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r" *([0-9]{1,6}) *, *([0-9]{1,6}) *", text)):
        raise argparse.ArgumentTypeError("write it as X,Y in pixels")
    return int(found[1]), int(found[2])

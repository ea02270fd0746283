"""`replay redact`: apply masks to recordings that exist."""

import argparse
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from replay.base.errors import BadFile, UsageError
from replay.base.files import shown_path
from replay.base.text import printable, quoted
from replay.scenario.privacy.secrets import Secrets

if TYPE_CHECKING:
    from replay.scenario.privacy.redact import Redaction
    from replay.scenario.settings import Settings

_PERSONAL_TEXTS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The masks of the project's settings always apply. To keep a mask for the future, put it there."
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="scenario files or folders (default: all scenarios)")
    add("--mask", action="append", default=[], metavar="SELECTOR", help="also mask these controls, as '{id: avatar}'")
    add("--text", action="append", default=[], metavar="REGEX", help="also mask text in which this is found")
    add("--secret", action="append", default=[], metavar="NAME", help="also mask this environment variable's value")
    add("--personal", action="store_true", help="also mask whatever looks personal: addresses, phone and card numbers")
    add("--keep", choices=("crops", "none"), help="also drop all pixels but those around each touch, or all")
    add("--dry-run", action="store_true", help="say what would change, and write nothing")


def main(arguments: argparse.Namespace) -> int:
    from replay.results.folders import saved_runs
    from replay.scenario.load import discover
    from replay.scenario.settings import load_settings

    settings = load_settings(arguments.paths[0] if arguments.paths else Path.cwd())
    redaction = _redaction(arguments, settings)
    status = 0
    for path in discover(arguments.paths, settings, shared=True):
        try:
            _redact(path, settings, redaction, arguments)
        except BadFile as error:
            # One damaged recording must not leave the others unmasked.
            print(f"replay: {printable(str(error))}", file=sys.stderr)
            status = error.exit_status
    if saved_runs(settings.results):
        print(printable(f"The runs in {shown_path(settings.results)} stay as they are, and may show what is masked."))
    return status


def _redaction(arguments: argparse.Namespace, settings: "Settings") -> "Redaction":
    import regex

    from replay.scenario.load import parse_target
    from replay.scenario.privacy.redact import Redaction

    for pattern in arguments.text:
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise UsageError(f"--text {quoted(pattern)} is not a regular expression: {error}") from None
    if unset := [name for name in arguments.secret if not os.environ.get(name)]:
        # The word given may be the secret itself, by mistake, so it is not repeated.
        position = arguments.secret.index(unset[0]) + 1
        raise UsageError(f"--secret takes the name of an environment variable that is set; number {position} is not")
    known = settings.privacy
    privacy = replace(
        known,
        mask=(*known.mask, *map(parse_target, arguments.mask)),
        mask_text=(*known.mask_text, *arguments.text),
        keep="none" if known.keep == "none" else arguments.keep or known.keep,
    )
    return Redaction(privacy, Secrets(os.environ[name] for name in arguments.secret))


def _redact(path: Path, settings: "Settings", redaction: "Redaction", arguments: argparse.Namespace) -> None:
    from replay.scenario.snapshots.pruning import names_in_file
    from replay.scenario.snapshots.store import REFERENCE, SnapshotStore

    store, name = SnapshotStore.of(settings, path), printable(shown_path(path))
    # A snapshot that the scenario uses in another folder needs the masks as much.
    others = store.borrowed(filter(REFERENCE.fullmatch, names_in_file(path)))
    stores = [store, *(SnapshotStore(folder) for folder in others)]
    personal = [found for one in stores for found in redaction.personal_left(one)]
    if arguments.personal:
        for found in personal:
            redaction.secrets.add(found.text)
        personal = []
    changed = [name for one in stores for name in (redaction.pending if arguments.dry_run else redaction.apply)(one)]
    done = "would be masked" if arguments.dry_run else "masked"
    print(f"{name}: {len(changed)} of {sum(len(one.references()) for one in stores)} snapshots {done}")
    if lines := redaction.lines_left(path):
        where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        print(f"  the file itself holds masked text, on {where}; write ${{env:NAME}} or another selector there")
    if any(store.folder.glob("baselines/*/*.png")):
        print("  baselines have no tree to mask by; write them anew with `replay run --update-baselines`")
    for found in personal[:_PERSONAL_TEXTS_SHOWN]:
        print(f"  looks personal, and is not masked (see --personal): {found.kind} {quoted(found.text)}")
    if len(personal) > _PERSONAL_TEXTS_SHOWN:
        print(f"  and {len(personal) - _PERSONAL_TEXTS_SHOWN} more")

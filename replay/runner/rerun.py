"""The commands that repeat a test, with every option that bears on its verdict."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from replay.device.specs import VIRTUAL
from replay.results.summary import command_line
from replay.runner.options import RunOptions
from replay.scenario.privacy.fields import sounds_secret

_OF_THE_WHOLE_RUN = ("device", "split", "shard", "reporter", "fail_fast", "last_failed")


@dataclass(frozen=True)
class Rerun:
    options: RunOptions
    root: Path
    path: Path
    test: str | None = None
    """Under pytest, what follows the file in the test's id."""
    devices: Sequence[str] = ()
    """Under pytest, the devices that the id was made with."""
    resumable: bool = False
    """Whether it is a scenario file with just one test, which `--from` can resume."""

    def again(self, device: str, scrub: Callable[[str], str]) -> str:
        if self.test is None:
            return self._line(["replay", "run", self._file, "--device", device], "--", scrub)
        devices = [word for name in filter(None, self.devices) for word in ("--replay-device", name)]
        split = ["--replay-split"] * bool(self.options.split)
        return self._line(["pytest", f"{self._file}::{self.test}", *devices, *split], "--replay-", scrub)

    def resume(self, device: str, step: str | None, scrub: Callable[[str], str]) -> str:
        """The command that goes on from this step; empty if there is none. A virtual phone ends with its run."""
        if not (step and self.resumable) or device.startswith(VIRTUAL):
            return ""
        return self._line(["replay", "run", self._file, "--device", device, "--from", step], "--", scrub)

    @property
    def _file(self) -> str:
        """The test's path: relative if the run began in the project's folder, otherwise absolute.

        The command is also saved in the report, whose reader need not be in the folder that the run began in.
        """
        path = Path(os.path.abspath(self.path))  # noqa: PTH100 - a link must stay on the way to its snapshots
        at_home = Path.cwd() == self.root and path.is_relative_to(self.root)
        return (path.relative_to(self.root) if at_home else path).as_posix()

    def _line(self, words: list[str], prefix: str, scrub: Callable[[str], str]) -> str:
        hidden = []
        for option in fields(self.options):
            flag, given = prefix + option.name.replace("_", "-"), getattr(self.options, option.name)
            if option.name in _OF_THE_WHOLE_RUN or given is None:
                continue
            if option.name != "var":
                words += [flag] if given is True else [flag, f"{given:g}" if isinstance(given, float) else str(given)]
                continue
            for name, value in dict(given).items():
                if value and (sounds_secret(name) or scrub(value) != value):
                    hidden.append(f"{flag} {command_line([f'{name}='])}{_from_environment(name, value)}")
                else:
                    words += [flag, f"{name}={value}"]
        return " ".join([command_line(words), *hidden])


def _from_environment(name: str, value: str) -> str:
    """Shell text that reads a secret from the variable that holds it now. A POSIX shell stops if that is unset."""
    holders = (key for key, held in os.environ.items() if held == value and key.isidentifier())
    variable = next(holders, re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII).upper())
    return f'"%{variable}%"' if os.name == "nt" else f'"${{{variable}:?}}"'

"""The options of a run: `replay run --NAME`, and `pytest --replay-NAME`. Nothing heavy is imported here."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from replay.scenario.arguments import MOST_RERUNS, package, seconds, shard, times, variable

NONE_FAILED = "none of these tests failed when it last ran, so there is nothing to run"


def _option(summary: str, **keys: Any) -> Any:
    return field(default=None, metadata={"help": summary, **keys})


def _flag(summary: str) -> Any:
    return _option(summary, action="store_true", default=None)


def _repeated(summary: str, **keys: Any) -> Any:
    return field(default=(), metadata={"help": f"{summary}; may be repeated", "action": "append", **keys})


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options of a run. One that has the name of a setting replaces that setting, unless it is None."""

    device: Sequence[str] = _repeated(
        "an adb serial, HOST:PORT, adb://HOST[:PORT]/SERIAL, appium[+https]://HOST[:PORT], virtual:PROFILE[+FAULT] "
        "or `all` (default: the `devices` setting, or else the only attached device)",
        metavar="DEVICE",
    )
    split: bool | None = _flag("share the tests out between the devices")
    shard: tuple[int, int] | None = _option("run one machine's share of the tests", type=shard, metavar="K/N")
    app: str | None = _option(
        "test this build, in place of the package that tests name", type=package, metavar="PACKAGE"
    )
    var: Sequence[tuple[str, str]] = _repeated("set a variable", type=variable, metavar="NAME=VALUE")
    strict: bool | None = _flag("fail drift and unchecked steps")
    renew: bool | None = _flag("go on past changed outcomes, and leave a proposal for each; the run stays red")
    audit: bool | None = _flag("also report faults of layout, language and accessibility on the screens of the run")
    pixels: str | None = _option("when to take screenshots (default: check)", choices=("check", "needed", "never"))
    timeout: float | None = _option("each step's timeout (default: 10)", type=seconds, metavar="SECONDS")
    reruns: int | None = _option(
        "try a failed test up to N more times", type=int, choices=range(MOST_RERUNS + 1), metavar="N"
    )
    fail_fast: bool | None = _flag("start no further test once one has failed")
    last_failed: bool | None = _flag("only the tests that failed when they last ran")
    repeat: int | None = _option("run each test N times; each time must pass", type=times, metavar="N")
    update: bool | None = _flag("add snapshots and outcomes to the written steps of tests that pass")
    update_baselines: bool | None = _flag("write the baselines of screenshot assertions")
    keep_screens: bool | None = _flag("store the whole screens of passing steps, in place of small pictures")
    video: str | None = _option("which tests to keep a video of (default: off)", choices=("off", "failed", "always"))
    reporter: Sequence[str] = _repeated(
        "also report as json, junit, allure, html, terminal, durations or MODULE:CLASS", metavar="FORMAT[=PATH]"
    )

    @classmethod
    def declare(cls, add: Callable[..., object], prefix: str = "") -> None:
        for option in fields(cls):
            short = ["-d"] if option.name == "device" and not prefix else []
            add(*short, f"--{prefix}{option.name}".replace("_", "-"), **option.metadata)

    @classmethod
    def read(cls, parsed: Namespace, prefix: str = "") -> Self:
        given = {option.name: getattr(parsed, prefix + option.name) for option in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

"""The clouds that take a test's name and verdict, and where each one's users keep their credentials."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Cloud(NamedTuple):
    domain: str
    options: str
    """The capability that holds its own options."""
    credentials: tuple[str, str]
    """The environment variables of the user and the key."""
    name_script: Callable[[str], str]
    verdict_script: Callable[[str, str], str]
    """Makes the script that reports `passed` or `failed`, with the reason."""


def _call(prefix: str, action: str, **arguments: str) -> str:
    return f"{prefix}: {json.dumps({'action': action, 'arguments': arguments})}"


CLOUDS = (
    Cloud(
        "browserstack.com",
        "bstack:options",
        ("BROWSERSTACK_USERNAME", "BROWSERSTACK_ACCESS_KEY"),
        lambda name: _call("browserstack_executor", "setSessionName", name=name),
        lambda status, why: _call("browserstack_executor", "setSessionStatus", status=status, reason=why),
    ),
    Cloud(
        "saucelabs.com",
        "sauce:options",
        ("SAUCE_USERNAME", "SAUCE_ACCESS_KEY"),
        lambda name: f"sauce:job-name={name}",
        lambda status, _: f"sauce:job-result={status}",
    ),
    Cloud(
        "lambdatest.com",
        "lt:options",
        ("LT_USERNAME", "LT_ACCESS_KEY"),
        lambda name: f"lambda-name={name}",
        lambda status, why: _call("lambda-hook", "setTestStatus", status=status, remark=why),
    ),
    Cloud(
        "testingbot.com",
        "tb:options",
        ("TB_KEY", "TB_SECRET"),
        lambda name: f"tb:test-name={name}",
        lambda status, _: f"tb:test-result={status}",
    ),
)


def cloud_at(host: str) -> Cloud | None:
    return next((cloud for cloud in CLOUDS if f".{host}".endswith(f".{cloud.domain}")), None)


def cloud_asked_by(capabilities: Iterable[str]) -> Cloud | None:
    """The cloud whose options are among the capabilities. This finds one behind a company's own address."""
    names = {name.lower() for name in capabilities}
    return next((cloud for cloud in CLOUDS if cloud.options in names), None)

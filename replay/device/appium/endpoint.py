"""From a device's name and the settings to a server's address, its credentials and the capabilities of a session."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replay.base.errors import BadFile, UsageError
from replay.base.text import quoted
from replay.device.specs import ALL, refuse_credentials
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.problems import suggestion
from replay.scenario.settings import Appium
from replay.scenario.variables import look_up, substitute

CREDENTIALS = ("REPLAY_APPIUM_USER", "REPLAY_APPIUM_KEY")

_NAME = re.compile(
    r"(?P<server>appium(?:\+(?P<scheme>https?))?://(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<path>/[^\s#]*)?)(?:#(?P<phone>[ -~]+))?",
    re.ASCII | re.IGNORECASE,
)
_APPIUM_PORT = 4723
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")
# WebDriver's own capabilities. Every other one has a vendor's prefix.
_STANDARD = frozenset(
    {"platformName", "browserName", "browserVersion", "acceptInsecureCerts", "pageLoadStrategy", "proxy", "timeouts"}
)
_DEFAULTS = {
    "platformName": "Android",
    "appium:automationName": "UiAutomator2",
    # Only a step starts or clears the app.
    "appium:autoLaunch": False,
    # It ends the session of a run that was killed. A run that lives keeps its session busy.
    "appium:newCommandTimeout": 90,
}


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


@dataclass(frozen=True)
class Endpoint:
    name: str
    """As the user gave it. It holds no secret."""
    host: str
    lease: str
    """The key of the phone's lease, which is the same for two spellings of its name."""
    cloud: Cloud | None
    url: str = field(repr=False)
    capabilities: Mapping[str, Any] = field(repr=False)
    credentials: tuple[str, str] | None = field(repr=False)
    secrets: Secrets
    """All that came from the environment."""

    @property
    def local(self) -> bool:
        return bool(_LOOPBACK.fullmatch(self.host))

    @property
    def credentials_advice(self) -> str:
        variables = " and ".join(_variables_for(self.host))
        if not (self.local or self.url.startswith("https:")):
            return f"Credentials are sent only over HTTPS: use appium+https://, and set {variables}"
        return f"Check {variables}" if self.credentials else f"Set {variables}"


def names_for(spec: str, settings: Appium) -> list[str]:
    """A name for each phone that the spec means. Any mistake that shows without asking the server is raised now."""
    found = _parse(spec)
    names = [spec]
    if found["phone"] == ALL:
        if not settings.phones:
            raise UsageError(f"{spec} means the phones in [tool.android-replay.appium.phones], and there are none")
        names = [f"{found['server']}#{phone}" for phone in settings.phones]
    for name in names:
        endpoint_of(name, settings)
    return names


def endpoint_of(name: str, settings: Appium) -> Endpoint:
    found, secrets = _parse(name), Secrets()

    def from_environment(variable: str) -> str:
        try:
            secrets.add(value := look_up(variable, {}).strip())
        except BadFile as error:
            raise UsageError(f"{name}: {error.problem}") from None
        return value

    def filled(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: filled(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return list(map(filled, value))
        return substitute(value, from_environment) if isinstance(value, str) else value

    host, scheme = found["host"].lower(), (found["scheme"] or "http").lower()
    port = found["port"] or (_APPIUM_PORT if scheme == "http" else 443)
    path = (found["path"] or "").rstrip("/")
    given = _merged(_prefixed(settings.capabilities), _prefixed(_phone(found["phone"], settings)))
    # With no `app` to install, Appium would otherwise clear the data of `appPackage`.
    capabilities = filled(_DEFAULTS | {"appium:noReset": "appium:app" not in given} | given)
    credentials = None
    if scheme == "https" or _LOOPBACK.fullmatch(host):
        user, key = variables = _variables_for(host)
        if any(map(os.environ.get, variables)):
            credentials = from_environment(f"env:{user}"), from_environment(f"env:{key}")
            secrets.add(":".join(credentials))
    place = "localhost" if _LOOPBACK.fullmatch(host) else host
    lease = f"{place}:{port}#{given.get('appium:udid') or found['phone'] or ''}"
    cloud = cloud_at(host) or cloud_asked_by(given)
    authority = host if (scheme, port) == ("https", 443) else f"{host}:{port}"
    return Endpoint(
        name, host, lease, cloud, f"{scheme}://{authority}{filled(path)}", capabilities, credentials, secrets
    )


def is_on_this_machine(name: str) -> bool:
    return bool(_LOOPBACK.fullmatch(_parse(name)["host"].lower()))


def _parse(name: str) -> re.Match[str]:
    refuse_credentials(name)
    found = _NAME.fullmatch(name)
    if not found or not 0 < int(found["port"] or 1) < 65536:
        raise UsageError(
            f"{quoted(name)} does not name an Appium server: give appium://HOST[:PORT][/PATH][#PHONE], "
            "or the same with appium+https://"
        )
    return found


def _variables_for(host: str) -> tuple[str, str]:
    """The environment variables that hold the host's user and key. A cloud's own go to that cloud alone."""
    cloud = cloud_at(host)
    return cloud.credentials if cloud and not any(map(os.environ.get, CREDENTIALS)) else CREDENTIALS


def _phone(phone: str | None, settings: Appium) -> Mapping[str, object]:
    if not phone:
        return {}
    if not settings.phones:
        return {"udid": phone}
    if phone not in settings.phones:
        raise UsageError(f"the settings have no Appium phone {quoted(phone)}; {suggestion(phone, settings.phones)}")
    return settings.phones[phone]


def _prefixed(capabilities: Mapping[str, object]) -> dict[str, object]:
    return {key if ":" in key or key in _STANDARD else f"appium:{key}": value for key, value in capabilities.items()}


def _merged(common: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """The common capabilities with a phone's own. Tables, such as a cloud's options, are merged and not replaced."""
    tables = (key for key in own if isinstance(own[key], Mapping) and isinstance(common.get(key), Mapping))
    return {**common, **own} | {key: _merged(common[key], own[key]) for key in tables}

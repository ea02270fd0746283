"""The runs that one scenario stands for: one for each data row and device configuration."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from replay.base.traits import Configuration
from replay.scenario.model import Scenario
from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.fields import is_card_number, secret_values, sounds_secret
from replay.scenario.settings import Settings
from replay.scenario.variables import fill_title, with_project_variables

_LONGEST_ROW_NAME = 30


@dataclass(frozen=True)
class Case:
    scenario: Scenario
    settings: Settings
    variables: Mapping[str, str] = field(default_factory=dict)
    configuration: Configuration = field(default_factory=Configuration)
    variant: str = ""
    """What tells it from the scenario's other cases."""
    device: str = ""
    """Empty if any of the run's devices will do."""

    @property
    def id(self) -> str:
        """What stands in the brackets of pytest's test id."""
        return "-".join(filter(None, (self.variant, self.device)))

    @property
    def name(self) -> str:
        given, secrets = self.given, secret_values(self.given)
        return fill_title(
            with_project_variables(self.scenario, self.settings.variables),
            self.variables,
            lambda name: sounds_secret(name) or _gives_away(str(given.get(name, "")), secrets),
        )

    @property
    def given(self) -> Mapping[str, str]:
        """The variables that it begins with, as they are written."""
        return {**self.settings.variables, **self.scenario.variables, **self.variables}

    @property
    def skip(self) -> str | None:
        """Why it is not run."""
        return self.scenario.skip or self._tagged("skip")

    @property
    def xfail(self) -> str | None:
        """Why it is expected to fail."""
        return self.scenario.xfail or self._tagged("xfail")

    @property
    def reruns(self) -> int:
        return self.settings.reruns if self.scenario.reruns is None else self.scenario.reruns

    def _tagged(self, tag: str) -> str | None:
        return f"it has the tag `{tag}`" if tag in self.scenario.tags else None

    def __repr__(self) -> str:
        # Allure tells tests apart by this text, and a variable may be secret.
        return f"Case({self.id!r})"


def cases_of(scenario: Scenario, settings: Settings, variables: Mapping[str, str] | None = None) -> list[Case]:
    """One case for each data row and configuration. The variables given here win over a row's."""
    return [
        Case(
            scenario,
            settings,
            {**row, **(variables or {})},
            configuration,
            ", ".join(filter(None, (name, configuration_name(configuration)))),
        )
        for name, row in _named_rows(scenario)
        for configuration in scenario.matrix or settings.matrix or (Configuration(),)
    ]


def configuration_name(configuration: Configuration) -> str:
    values = {key: value for key, value in vars(configuration).items() if value is not None}
    return " ".join(
        ("dark" if value else "light") if key == "dark" else f"{key}={value}" for key, value in values.items()
    )


def _named_rows(scenario: Scenario) -> list[tuple[str, Mapping[str, str]]]:
    """Each data row with its name: its first cell that is no secret, or its number if that cell is not unique."""
    firsts = [" ".join(_first_plain_cell(row).split())[:_LONGEST_ROW_NAME] for row in scenario.data]
    counts = Counter(firsts)
    names = [first if first and counts[first] == 1 else f"row {number}" for number, first in enumerate(firsts, 1)]
    return list(zip(names, scenario.data, strict=True)) or [("", {})]


def _first_plain_cell(row: Mapping[str, str]) -> str:
    secrets = secret_values(row)
    plain = (cell for name, cell in row.items() if not sounds_secret(name) and not _gives_away(cell, secrets))
    return next(plain, "")


def _gives_away(cell: str, secrets: list[str]) -> bool:
    return is_card_number(cell) or any(secret in cell for secret in secrets if not is_common(secret))

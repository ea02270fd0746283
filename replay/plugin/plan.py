"""What one parametrised test is to run on, and with."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from replay.base.traits import Configuration


@dataclass(frozen=True)
class Plan:
    device: str = ""
    """Empty if any of the run's devices will do."""
    variant: str = ""
    """The data row and the configuration, by name."""
    configuration: Configuration = field(default_factory=Configuration)
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def id(self) -> str:
        """What stands in the brackets of the test's id."""
        return "-".join(filter(None, (self.variant, self.device)))

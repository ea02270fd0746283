"""The steps for each Maestro command that holds no others. Importing a module registers its commands."""

from replay.importer.commands import (
    apps,  # noqa: F401
    assertions,  # noqa: F401
    gestures,  # noqa: F401
    keyboard,  # noqa: F401
    scripts,  # noqa: F401
    system,  # noqa: F401
)
from replay.importer.commands.registry import CONVERTERS, converts

__all__ = ["CONVERTERS", "converts"]

"""The steps for each Maestro command that holds no others. Importing a module registers its commands."""

from replay.importer.commands import apps, gestures, keyboard, scripts, system, watching  # noqa: F401
from replay.importer.commands.registry import CONVERTERS, converts

__all__ = ["CONVERTERS", "converts"]

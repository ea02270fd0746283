"""The secrets that a step handles, known by where their values come from."""

import linecache
import os
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.fields import secret_values
from replay.scenario.privacy.secrets import RunSecrets, Secrets
from replay.scenario.steps import Step, Tap, Type
from replay.scenario.variables import ENVIRONMENT, map_leaves, names_in, spelling


def note_secrets(secrets: RunSecrets, written: Step, step: Step, variables: Mapping[str, str]) -> Secrets:
    """Add what has a secret's name by now, and return the common secrets that were put into the step.

    `step` is `written` with its variables filled in. In its own result, those common values are the secret.
    """
    arguments = secret_values(getattr(step, "arguments", {}))
    for value in (*secret_values(variables), *arguments):
        secrets.add(value)
    common = secrets.common_in(chain(arguments, _put_into(written, variables)))
    if isinstance(step, Type) and step.text in common:
        secrets.add(step.text, typed=True)
    if isinstance(step, Tap):
        # A test may spell a PIN with one tap for each digit.
        digits = "".join(value for value in secrets.values if value.isdigit())
        common |= {
            text for text in (_put_into(written, variables) if digits else ()) if len(text) == 1 and text in digits
        }
    return Secrets(common)


def _put_into(written: Step, variables: Mapping[str, str]) -> Iterator[str]:
    """The texts of the step that its file does not spell out, and so may be made from a secret."""
    path = written.place.path if written.place else Path()
    source = "".join(linecache.getlines(str(path)))
    if path.suffix == ".py":
        texts: list[str] = []
        map_leaves(written, lambda item: texts.append(item) if isinstance(item, str) else None)
        yield from (text for text in texts if f'"{text}"' not in source and f"'{text}'" not in source)
    for name in (*names_in(written), *written.variables_asked):
        if name.startswith(ENVIRONMENT):
            yield os.environ.get(name.removeprefix(ENVIRONMENT), "")
        elif (value := variables.get(spelling(name, variables) or "", "")) not in source or is_common(value):
            yield value

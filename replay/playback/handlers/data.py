"""Steps that set variables: fixed values, counters and random test data."""

import os
import random
import secrets
import string
import time
import uuid
from collections.abc import Callable, Mapping
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING

from replay.base.errors import Unverified
from replay.base.text import quoted
from replay.playback.context import StepContext
from replay.playback.handlers.registry import handles
from replay.playback.state import StepState
from replay.scenario import steps
from replay.scenario.privacy.fields import sounds_secret
from replay.scenario.variables import bounded, is_part_of, look_up

if TYPE_CHECKING:
    from faker import Faker

SEED_VARIABLE = "REPLAY_SEED"

_USUAL_LENGTH = 8
# With ten of these, a million addresses hold a pair that is alike once in seven thousand times.
_UNIQUE_LENGTH = 10
_PLAUSIBLE: dict[str, Callable[["Faker"], str]] = {
    "name": lambda fake: f"{fake.first_name()} {fake.last_name()}",
    "first_name": lambda fake: fake.first_name(),
    "last_name": lambda fake: fake.last_name(),
    "city": lambda fake: fake.city(),
    "country": lambda fake: fake.country(),
    "color": lambda fake: fake.safe_color_name(),
}


@handles(steps.Assign)
def assign(context: StepContext, state: StepState, step: steps.Assign) -> None:
    for name, value in step.values.items():
        context.variables[name] = bounded(name, value, step.place)


@handles(steps.Increase)
def increase(context: StepContext, state: StepState, step: steps.Increase) -> None:
    value = number_in(context, look_up(step.variable, context.variables), f"the variable {step.variable}")
    context.variables[step.variable] = f"{value + step.by:f}"
    state.effect = f"{step.variable} is {context.variables[step.variable]}"


@handles(steps.Generate)
def generate(context: StepContext, state: StepState, step: steps.Generate) -> None:
    context.variables[step.into] = value = _value(step, context, state)
    state.effect = f"{step.into} is {quoted(value)}"


def keep(context: StepContext, into: str, parts: Mapping[str, str], *, secret: bool) -> None:
    """Put a result in the place of an earlier one. `parts` goes by what follows the name, such as `.id` or nothing."""
    for name in [name for name in context.variables if name == into or is_part_of(name, into)]:
        del context.variables[name]
    for part, text in parts.items():
        name = into + part
        context.variables[name] = bounded(name, text, None)
        if (secret or sounds_secret(name)) and not name.endswith(".length"):
            context.secrets.add(text)


def number_in(context: StepContext, text: str, what: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or abs(number.adjusted()) > 100:
        raise Unverified(f"{what} is not a number", expected="one such as 12 or 3.5", seen=quoted(context.scrub(text)))
    return number


def random_of(context: StepContext, state: StepState) -> random.Random:
    """The test's one source of random data. The first step that asks for it tells its seed."""
    if context.random is None:
        seed = os.environ.get(SEED_VARIABLE) or str(secrets.randbelow(10**12))
        context.random = random.Random(f"{seed} {context.identity}")
        context.seed_note = f"random data has the seed {seed}; set {SEED_VARIABLE}={seed} to get the same again"
        state.note(context.seed_note)
    return context.random


def faker_of(context: StepContext, state: StepState) -> "Faker":
    from faker import Faker

    fake = Faker("en_US")
    fake.seed_instance(random_of(context, state).getrandbits(64))
    return fake


def _value(step: steps.Generate, context: StepContext, state: StepState) -> str:
    source, length = random_of(context, state), step.length or _USUAL_LENGTH
    match step.kind:
        case "text":
            return "".join(source.choices(string.ascii_lowercase, k=length))
        case "number":
            return str(source.randrange(10 ** (length - 1), 10**length))
        case "email":
            # The domain is reserved, so no mail reaches anybody.
            return (
                f"test.{''.join(source.choices(string.ascii_lowercase + string.digits, k=_UNIQUE_LENGTH))}@example.com"
            )
        case "uuid":
            return str(uuid.UUID(int=source.getrandbits(128), version=4))
        case "timestamp":
            return str(time.time_ns() // 1_000_000)
    return _PLAUSIBLE[step.kind](faker_of(context, state))

"""The secrets of one recording: their variables, their values as far as they are known, and masking by both."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from replay.base.errors import BadFile
from replay.evidence.effects.readings import is_navigation, names
from replay.evidence.selectors.target import Target
from replay.record.fields import content, counterpart, fields_of
from replay.scenario import steps
from replay.scenario.load import load_scenario, yaml_files
from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.fields import is_secret_field, picked, secret_fields, sounds_secret, variable_name
from replay.scenario.privacy.masking import scrub_text
from replay.scenario.privacy.secrets import RunSecrets, Secrets
from replay.scenario.privacy.storing import mask_for_storing
from replay.scenario.settings import Privacy, Settings
from replay.scenario.variables import ENVIRONMENT, escape, fill, map_texts, names_in
from replay.screen import Node, Screen

T = TypeVar("T")

_REFERENCE = re.compile(r"(\$\{[^{}$]+\})")
_BULLETS = re.compile(r"[•●·∙*◦⦁⬤]+.?", re.DOTALL)
# A value of a character or two would mask every number on every screen.
_SHORTEST_VALUE = 3
# Keys are read from a picture of the keyboard that may be a moment old, so some of them can be wrong.
_SHORTEST_GUESS = 6
_SHARE_OF_GUESS = 0.6
_REMEMBERED_FIELDS = 20


@dataclass
class Variable:
    name: str
    length: int
    value: str | None = field(default=None, repr=False)
    """None while the field has shown only bullets."""
    was_typed: bool = False
    """Its value was entered in this recording, and not just read from the environment."""

    @property
    def reference(self) -> str:
        return f"${{{ENVIRONMENT}{self.name}}}"


class SecretRegistry:
    def __init__(self, privacy: Privacy, secrets: RunSecrets | None = None) -> None:
        """`secrets` are those of the test, the studio or the agent that the recording is part of."""
        self.secrets = RunSecrets() if secrets is None else secrets
        self.privacy = privacy
        self._variables: dict[str, Variable] = {}
        self._fields: list[tuple[Node, Screen]] = []
        """Password fields, each with the screen that it was last seen on."""
        self._guesses: set[str] = set()
        self.elsewhere: Callable[[], Collection[str]] = tuple
        """The names that other scenarios use. A value gets one of them only if that is known to hold it."""

    def __getitem__(self, name: str) -> Variable | None:
        return self._variables.get(name)

    @property
    def learnt(self) -> int:
        """Goes up with each new value, which may also be on screens that are already stored."""
        return len(self.secrets.values)

    def reserve(self, name: str) -> None:
        """Note a variable that the scenario has already, with its value if that is exported."""
        if value := os.environ.get(name):
            self.supply(name, value)

    def supply(self, name: str, value: str) -> None:
        self._variables[name] = Variable(name, len(value), value)
        self.learn(value)

    def with_references(self, template: str) -> str:
        """A text that is the value of a secret becomes its variable."""
        return next((known.reference for known in self._variables.values() if known.value == template), template)

    def referring(self, step: T) -> T:
        """A step that a script or an agent gave, with a variable in the place of each secret that it holds."""
        is_sent = isinstance(step, steps.OpenLink | steps.Launch | steps.SetClipboard)
        values = [value for value in self.secrets.values if not is_common(value) or (is_sent and value.isalpha())]

        def refer(text: str, in_regex: bool) -> str:
            if in_regex:
                return text
            return "".join(part if n % 2 else refer_in(fill(part, {})) for n, part in enumerate(_REFERENCE.split(text)))

        def refer_in(plain: str) -> str:
            found = [re.escape(value) for value in values if value in plain and Secrets([value]).found_in(plain)]
            parts = re.split(f"({'|'.join(found)})", plain) if found else [plain]
            if any(map(self.secrets.found_in, parts[::2])):  # It is spelt another way, as in a link.
                return self.variable_for(plain).reference
            return "".join(self.variable_for(part).reference if n % 2 else escape(part) for n, part in enumerate(parts))

        return map_texts(step, refer) if values else step

    def variable_for(self, value: str) -> Variable:
        """The variable for a secret that a script has. If the value is exported, it has that name."""
        self.reserve_holders(value)
        return self.declare(None, value, "")

    def reserve_holders(self, value: str) -> None:
        """Note the environment variables that hold the value.

        A common value counts only under a secret's name, since the shell's own, such as SHLVL, may hold it by chance.
        """
        for name, held in os.environ.items():
            if held == value and name.isidentifier() and (sounds_secret(name) or not is_common(value)):
                self.supply(name, value)

    def is_secret(self, node: Node, screen: Screen) -> bool:
        is_masked = not picked(self.privacy.mask, screen).isdisjoint((node, *node.ancestors()))
        return is_masked or is_secret_field(node, screen, self.privacy) or node in self._revealed(screen)

    def declare(self, node: Node | None, shown: str, keys: str, *, reuse: str | None = None) -> Variable:
        """The variable for what was typed into a secret field, which showed `shown` after the keys `keys`."""
        variable = self.name(variable_name(node) if node else "SECRET", shown, reuse=reuse)
        for known in (variable.value, os.environ.get(variable.name), keys):
            self.learn(known or "")
        if len(keys) >= _SHORTEST_GUESS:
            self._guesses.add(keys.casefold())
        return variable

    def name(self, kind: str, shown: str, *, reuse: str | None = None) -> Variable:
        """A variable of this kind for the value, in the place of `reuse`. Nothing is masked by it yet."""
        value = None if _BULLETS.fullmatch(shown) else shown
        self._variables.pop(reuse or "", None)
        if same := next((known for known in self._variables.values() if value and known.value == value), None):
            same.was_typed = True
            return same
        variable = Variable(kind, len(shown), value)
        for number in count(2):
            # The name of the right password, which the tester has exported, is not given to a wrong one.
            exported = os.environ.get(variable.name) if value else None
            taken = self._variables.get(variable.name, Variable("", len(exported), exported) if exported else None)
            is_free = taken is None and not (value and variable.name != reuse and variable.name in self.elsewhere())
            if is_free or (taken and _may_be_equal(taken, variable)):
                break
            variable.name = f"{kind}_{number}"
        variable = self._variables.setdefault(variable.name, variable)
        variable.value = variable.value or value
        variable.was_typed |= bool(value)
        return variable

    def learn(self, value: str) -> None:
        if len(value) >= _SHORTEST_VALUE and not _BULLETS.fullmatch(value):
            self.secrets.add(value, typed=True)

    def look_at(self, screen: Screen) -> None:
        """Note its secret fields, and any secret that it shows in the clear."""
        named = secret_fields(screen, self.privacy)
        for node in named:
            if node.password:
                others = [(known, page) for known, page in self._fields if counterpart(known, screen) is not node]
                self._fields = [*others[-_REMEMBERED_FIELDS:], (node, screen.with_pixels(None))]
        for node in (named | self._revealed(screen)).intersection(fields_of(screen)):
            # Without the hint attribute, the text of an empty field cannot be told from a value.
            if node.hint or node.focused:
                self.learn(content(node))
        if self._guesses:
            words = {word for node in screen.nodes for word in f"{node.text} {node.desc}".split()}
            for word in words | set(screen.toast.split()):
                self._learn_if_guessed(word)

    def mask(self, screen: Screen) -> Screen:
        return mask_for_storing(screen, self.with_revealed(self.privacy, screen), self.secrets)

    def with_revealed(self, privacy: Privacy, screen: Screen) -> Privacy:
        """The settings, with the password fields that this screen shows in the clear."""
        revealed = tuple(
            Target(role="field", text=node.text) if node.text else Target(role="field", focused=True)
            for node in self._revealed(screen)
            if node.text or node.focused
        )
        return replace(privacy, secret_fields=privacy.secret_fields + revealed)

    def scrub(self, text: str) -> str:
        return scrub_text(text, self.privacy, self.secrets)

    def _revealed(self, screen: Screen) -> set[Node]:
        """The known password fields that now show in the clear, as after a "show password" toggle."""
        found = set()
        for known, page in self._fields:
            node = counterpart(known, screen)
            if node is None or node.password or page.activity != screen.activity:
                continue
            is_in_place = (node.bounds.left, node.index) == (known.bounds.left, known.index)
            if known.resource_id or known.hint or (is_in_place and not _has_left(page, screen)):
                found.add(node)
        return found

    def _learn_if_guessed(self, word: str) -> None:
        for guess in self._guesses:
            for candidate in (word, word.strip("\"'“”‘’().,:;")):
                same = sum(one == other for one, other in zip(candidate.casefold(), guess, strict=False))
                if len(candidate) == len(guess) and same >= _SHARE_OF_GUESS * len(guess):
                    self.learn(candidate)


def secrets_beside(settings: Settings, path: Path) -> set[str]:
    """The variables of the environment that the project's other scenarios name."""
    names: set[str] = set()
    for other in yaml_files(settings.scenarios, settings):
        if other.resolve().with_suffix("") != path.resolve().with_suffix(""):
            with suppress(BadFile):
                scenario = load_scenario(other)
                names.update(names_in((scenario.variables, scenario.data, *steps.walk(scenario.all_steps))))
    return {name.removeprefix(ENVIRONMENT) for name in names if name.startswith(ENVIRONMENT)}


def _has_left(page: Screen, screen: Screen) -> bool:
    """Whether the screen is another page, with mostly new labels.

    In Compose all pages share an activity. A keyboard may hide most of a page too, but it brings no new labels.
    """
    was, now = names(page).labels, names(screen).labels
    return is_navigation(page, screen) and len(now - was) > len(now & was)


def _may_be_equal(one: Variable, other: Variable) -> bool:
    """Whether the values are equal or, where one is unknown, their lengths.

    A password and its confirmation share a variable. A wrong password and the right one mostly differ in length.
    """
    return one.value == other.value if one.value and other.value else one.length == other.length

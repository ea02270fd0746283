"""What a recording has stored that it should not have: a secret that was known too late, and personal text."""

from dataclasses import replace

from replay.record.outcomes.effects import without
from replay.record.privacy.secrets import SecretRegistry
from replay.record.writer import ScenarioWriter
from replay.scenario.privacy.everyday import is_common
from replay.scenario.privacy.personal import PersonalText, personal_texts
from replay.scenario.privacy.redact import screens_of
from replay.scenario.steps import ActionStep, Step, Type
from replay.scenario.variables import map_texts
from replay.screen import Screen

_LOST_NAME = "this step held what turned out to be a secret, and its variable now stands there"


class Leaks:
    def __init__(self, registry: SecretRegistry) -> None:
        self._registry = registry
        self._texts: set[str] = set()
        self._ids: set[str] = set()
        self._personal: dict[PersonalText, None] = {}
        self._checked = registry.learnt

    def note(self, *screens: Screen) -> None:
        """Remember the texts of masked screens that are being stored."""
        for screen in screens:
            self._texts |= _texts_of(screen)
            self._ids |= {node.id for node in screen.nodes}
            self._personal |= dict.fromkeys(personal_texts(screen))

    def personal_texts(self) -> list[PersonalText]:
        return [found for found in self._personal if not self._registry.secrets.found_in(found.text)]

    def remove_from_all(self, writer: ScenarioWriter) -> None:
        """As `remove`, but also from what was stored earlier, and from the steps that a person wrote."""
        self.note(*(screen for name in writer.store.references() for screen in screens_of(writer.store, name)))
        for index, step in enumerate(writer.scenario.steps):
            if (clean := self._with_references(step)) != step:
                writer.splice(index, 1, [clean])
        self._checked = -1
        self.remove(writer)

    def remove(self, writer: ScenarioWriter) -> None:
        """Take newly learnt secrets out of the steps and snapshots. A one-time code is shown before it is typed."""
        if self._checked == self._registry.learnt:
            return
        secrets = self._registry.secrets
        if leaked := {text for text in self._texts if secrets.found_in(text) or secrets.fills_field(text)}:
            mask, scrub = self._registry.mask, self._registry.scrub
            writer.store.rewrite(lambda screen: mask(screen) if leaked & _texts_of(screen) else screen, scrub)
            self._texts -= leaked
            for index, step in enumerate(writer.scenario.steps):
                if isinstance(step, ActionStep) and step.snapshot and (clean := self._cleaned(step, writer)) != step:
                    writer.splice(index, 1, [clean])
        self._checked = self._registry.learnt

    def _with_references(self, step: Step) -> Step:
        """The step, with a secret's variable in the place of its value. A written step needs the text, so it stays."""
        refer = self._registry.with_references
        if isinstance(step, Type):
            return replace(step, text=refer(step.text))
        if isinstance(step, ActionStep):
            return step
        return map_texts(step, lambda text, _: text if text in self._ids or is_common(text) else refer(text))

    def _cleaned(self, step: ActionStep, writer: ScenarioWriter) -> Step:
        secrets = self._registry.secrets
        step = writer.with_fresh_summary(step)
        if step.expect:
            step = replace(step, expect=without(step.expect, secrets.found_in))
        cleaned = map_texts(step, lambda text, _: text if text in self._ids else self._registry.referring(text))
        cleaned = replace(cleaned, snapshot=step.snapshot)
        return step if cleaned == step else replace(cleaned, review=_LOST_NAME)


def _texts_of(screen: Screen) -> set[str]:
    return {text for node in screen.nodes for text in (node.text, node.desc, node.hint)} | {screen.toast}

"""Refusing a test that one of its devices cannot take, before any device is opened or paid for."""

from collections.abc import Sequence

from replay.base.errors import BadFile, Place
from replay.device.appium.support import why_no_configuration, why_no_step
from replay.device.specs import is_appium, refuse_credentials
from replay.playback.cases import Case
from replay.scenario.steps import Step


def require_support(case: Case, devices: Sequence[str]) -> None:
    names = list(filter(is_appium, devices))
    for name in names:
        refuse_credentials(name)
    if not names:
        return
    from replay.scenario.check.preflight import Preflight

    def objection(step: Step) -> str:
        return next((f"on {name}, {reason}" for name in names if (reason := why_no_step(name, step))), "")

    if reason := why_no_configuration(case.configuration):
        file = case.scenario.path if case.scenario.matrix else case.settings.root / "pyproject.toml"
        raise BadFile(f"on {names[0]}, {reason}", Place(file))
    if case.scenario.steps:
        checker = Preflight(case.settings, snapshots=False)
        checker.objection = objection
        checker.visit_test(case.scenario, case.variables)
        checker.problems.raise_any()

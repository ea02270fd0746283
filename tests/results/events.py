"""Events made by hand, as the step loop would emit them."""

import shlex
from dataclasses import replace

from replay.base.errors import Candidate, Place
from replay.base.text import printable
from replay.evidence.selectors.describe import describe
from replay.playback.events import (
    Failure,
    ScenarioFinished,
    ScenarioResult,
    ScenarioStarted,
    StepFinished,
    StepResult,
    StepScreens,
    StepStarted,
)
from replay.scenario.privacy.masking import mask_screen
from replay.scenario.privacy.secrets import Secrets
from replay.scenario.settings import Settings
from replay.scenario.steps import Tap
from tests.results.samples import button, element, screen_of

PAY = (40, 300, 360, 360)


def settings_in(root, **changes):
    folders = {"scenarios": root / "scenarios", "snapshots": root / "snapshots", "results": root / "replay-results"}
    return Settings(root=root, **folders, **changes)


def conflict(text="Pay"):
    return Failure(
        kind="Conflict",
        category="conflict",
        exit_status=1,
        reason=f"{text} is covered",
        expected=f'button "{text}"',
        seen="a banner",
        candidates=(Candidate(f'button "{text}"', PAY, f"{{text: {text}}}", "same id"),),
        message=f"step 2: {text} is covered",
    )


def play(listener, settings, *statuses, name="checkout", device="phone", text="Pay", finish=True, **outcome):
    """One try with a step for each status, on a screen with a button that reads `text`. Returns its result.

    A mapping in the place of a status gives a step's fields. With `dead`, the screen is the same after each step.
    """
    path = settings.scenarios / outcome.pop("file", f"{name}.yaml")
    screens = replace(_screens(settings, text), pictures=outcome.pop("pictures", {}))
    screens = replace(screens, after=screens.before) if outcome.pop("dead", False) else screens
    scenario = ScenarioStarted(name=name, path=path, device=device, steps=len(statuses))
    listener(scenario)
    steps = []
    for number, status in enumerate(statuses, 1):
        steps.append(_step(str(number), status, Place(path, number + 2, 3), text))
        listener(StepStarted(scenario=scenario, number=str(number), title=steps[-1].title))
        listener(StepFinished(scenario=scenario, result=steps[-1], screens=screens))
    failure = steps[-1].failure if steps else None
    fields = {"status": "failed" if failure else "passed", "failure": failure, "logcat": f"E/Shop: {text}"}
    fields |= {
        "rerun": f"replay run scenarios/{name}.yaml --device {shlex.quote(device)}" if failure else "",
        **outcome,
    }
    result = ScenarioResult(name=name, path=path, device=device, seconds=1.5, steps=tuple(steps), **fields)
    if finish:
        listener(ScenarioFinished(scenario=scenario, result=result))
    return result


def _step(number, status, place, text):
    if isinstance(status, dict):
        return replace(_step(number, "passed", place, text), **status)
    common = {"number": number, "title": f"tap {text}", "place": place, "status": status, "seconds": 0.5}
    if status == "failed":
        return StepResult(**common, failure=conflict(text), waiting=(f"0.00 s  {text}", "0.20 s  covered (× 4)"))
    drift = ("target",) if status == "drift" else ()
    return StepResult(**common, acted=True, point=(200, 330), box=PAY, explanation="same place", drift=drift)


def _screens(settings, text):
    recorded = screen_of(button("Pay now", 300, id="pay"))
    password = element("EditText", (40, 100, 360, 160), password="true", text="hunter2")
    return StepScreens(
        step=Tap(target=describe(recorded, 200, 330)),
        before=screen_of(password, button(printable(text), 300, id="pay"), button("Back", 500)),
        mask=lambda screen: mask_screen(screen, settings.privacy, Secrets()),
        scrub=str,
    )

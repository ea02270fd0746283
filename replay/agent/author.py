"""What each tool does. Those that may be risky have a `question_` method, which says what to ask a person first."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from replay.agent import actions
from replay.agent.answer import Answer
from replay.agent.consent import Consent, Question
from replay.agent.project import needs_yes, path_for, steps_of
from replay.agent.requests import ActRequest
from replay.agent.runs import Run, run_scenario
from replay.agent.workspace import Workspace
from replay.base.errors import UsageError
from replay.base.text import counted
from replay.playback.events import Listener, ScenarioResult
from replay.record.outcomes.confirm import confirm
from replay.record.recorder import LaunchMode
from replay.record.rest import read_settled
from replay.record.session import RecordingSession
from replay.record.writer import run_step
from replay.results.folders import REPORT, start_run
from replay.results.records import relative_path
from replay.results.writer import RunWriter
from replay.scenario import steps
from replay.scenario.load import load_scenario, step_from
from replay.scenario.variables import escape


class Author:
    def __init__(self, space: Workspace) -> None:
        self.space = space
        self._last_run: Run | None = None
        self._found_risky: dict[Path, set[str]] = defaultdict(set)
        """For each scenario, the titles of steps that are not marked, and that the guard has refused."""

    def look(self, *, picture: bool) -> Answer:
        with self.space.answering(picture=picture) as answer:
            pass
        return answer

    def question_for_start(self, name: str, app: str | None, launch: LaunchMode, after: int | None) -> Question | None:
        path = path_for(self.space.settings, name)
        if path.exists():
            return self._question_for_replay(path, self._count(path, after))
        if launch == "clear" and app not in (None, self.space.allowed.app):
            return Question.about_action(self.space.device.name, f"delete the data of {app}")
        return None

    def start(self, name: str, app: str | None, launch: LaunchMode, after: int | None, consent: Consent) -> Answer:
        space = self.space
        with space.answering() as answer:
            path = path_for(space.settings, name)
            with space.device.approving(self._approved(self.question_for_start(name, app, launch, after), consent)):
                if path.exists():
                    self._resume(answer, path, self._count(path, after))
                else:
                    self._begin(path, app or space.allowed.app, launch)
                    answer.say(f"Recording {self._shown(path)}. Each step is saved as it is taken.")
            space.gap = None
            read_settled(space.device, space.settings)
        return answer

    def question_for_act(self, request: ActRequest) -> Question | None:
        return actions.question_for(self.space, actions.resolved(self.space, request))

    def act(self, request: ActRequest, consent: Consent) -> Answer:
        with self.space.answering() as answer:
            approved = self._approved(self.question_for_act(request), consent)
            actions.act(self.space, answer, actions.resolved(self.space, request), approved=bool(approved))
        return answer

    def add_assertion(
        self, check: actions.Check, target: str | None, equals: str | None, variable: str | None
    ) -> Answer:
        with self.space.answering(picture=None) as answer:
            actions.add_assertion(self.space, answer, check, target, equals, variable)
        return answer

    def remember(self, name: str, kind: steps.DataKind | None, target: str | None) -> Answer:
        with self.space.answering(picture=None) as answer:
            actions.remember(self.space, answer, name, kind, target)
        return answer

    def run_flow(self, name: str, arguments: Mapping[str, str], consent: Consent) -> Answer:
        space = self.space
        with space.answering() as answer:
            recording, path = space.opened(), path_for(space.settings, name)
            approved = self._approved(self.question_for_flow(name), consent)
            if path.resolve() == recording.recorder.path.resolve():
                raise UsageError("a scenario cannot run itself")
            flow = run_step(path, recording.recorder.path).flow.as_posix()
            step, position = step_from({"run": flow, "arguments": escape(dict(arguments))}), recording.recorder.position
            with space.device.approving(approved):
                try:
                    recording.take(step, listeners=[space.device.follow], stop=space.stop)
                finally:
                    self._note_refusal(answer, path)
            answer.say("Done, and recorded:")
            answer.quote(space.steps_since(position))
            read_settled(space.device, space.settings)
        return answer

    def question_for_flow(self, name: str) -> Question | None:
        return self._question_for_replay(path_for(self.space.settings, name), caller=self.space.opened().recorder.app)

    def undo(self, *, redo: bool) -> Answer:
        with self.space.answering(picture=None) as answer:
            recording = self.space.opened()
            recording.seal()
            answer.quote(self.space.scrub(recording.history.redo() if redo else recording.history.undo()))
            if recording.alignment.problem:
                answer.say(
                    f"The device is no longer where step {recording.recorder.position} leaves it. Before you go on, "
                    "call `start` with this scenario's name, which replays it to there."
                )
        return answer

    def hand_over(self) -> Answer:
        with self.space.answering(picture=None) as answer:
            self.space.hand_over()
            recorded = " Their touches are recorded until then." if self.space.recording else ""
            answer.say(f"Tell the user what to do on the device, and wait for their word. Then call `look`.{recorded}")
        return answer

    def question_for_save(self, *, confirming: bool) -> Question | None:
        return self._question_for_replay(self.space.opened().recorder.path) if confirming else None

    def save(self, consent: Consent, *, confirming: bool) -> Answer:
        space = self.space
        with space.answering(picture=None) as answer:
            recording = space.opened()
            approved = self._approved(self.question_for_save(confirming=confirming), consent)
            recorder = recording.recorder
            space.read()
            recording.conclude()
            recording.export_secrets()
            if confirming:
                recording.alignment.lose("the scenario was replayed")
                with space.device.approving(approved):
                    folder = start_run(space.settings)
                    listeners: list[Listener] = [RunWriter(folder, space.settings), space.device.follow]
                    result = confirm(space.device, space.settings, recorder.path, listeners).result
                    self._last_run = Run([result], folder)
                    self._tell_of_replay(answer, recorder.path, result)
                if result.failure:
                    answer.say("Call `explain` for the evidence.")
                recording.history.reload()
            answer.say(f"Saved {counted(len(recorder.steps), 'step')} in {self._shown(recorder.path)}:")
            answer.quote(space.scrub(recorder.path.read_text(encoding="utf-8").strip()))
            answer.parts += _advice(recording)
            space.recording = None
        return answer

    def question_for_run(self, name: str) -> Question | None:
        return self._question_for_replay(path_for(self.space.settings, name))

    def run(self, name: str, consent: Consent, *, renew: bool) -> Answer:
        space = self.space
        with space.answering(picture=None) as answer:
            path = path_for(space.settings, name)
            approved = self._approved(self.question_for_run(name), consent)
            if space.recording:
                space.recording.export_secrets()
                space.recording.seal()
                space.recording.alignment.lose("a scenario was run on it")
            with space.device.approving(approved):
                run = self._last_run = run_scenario(
                    space.device,
                    space.settings,
                    path,
                    space.stop,
                    space.secrets,
                    listeners=[space.device.follow],
                    renew=renew,
                )
                answer.failed = not run.passed
                answer.say("Passed:" if run.passed else "Failed. Call `explain` for the evidence.")
                answer.quote(space.scrub(run.verdicts()))
                self._note_refusal(answer, path)
            if run.proposals():
                answer.say("It proposes changes to the test, which `proposals` lists.")
            answer.say(f"The report for people is {self._shown(run.folder / REPORT)}.")
        return answer

    def explain(self, *, picture: bool) -> Answer:
        with self.space.answering(picture=picture) as answer:
            if self._last_run is None or not any(result.failure for result in self._last_run.results):
                raise UsageError("there is no failure to explain: the last `run` or confirming replay had none")
            answer.quote(self.space.scrub(self._last_run.explanation()))
            answer.say(
                "If the app is at fault, report that, and leave the test as it is. To record on from the step before "
                "the failure, call `start` with `after`."
            )
        return answer

    def proposals(self) -> Answer:
        with self.space.answering(picture=None) as answer:
            if self._last_run is None or not (listed := self._last_run.proposals()):
                raise UsageError("there are no proposals: the last `run` left none")
            answer.quote(self.space.scrub(listed))
            answer.say(
                f"Only a person accepts them. Tell the user to run `replay review {self._last_run.folder.name}`."
            )
        return answer

    def _approved(self, question: Question | None, consent: Consent) -> tuple[str, ...]:
        if question and not self.space.allowed.risky:
            consent.require(question)
        return question.titles if question else ()

    def _question_for_replay(self, path: Path, count: int | None = None, caller: str | None = None) -> Question | None:
        space = self.space
        taken, app = steps_of(space.settings, path, space.offered, count), load_scenario(path).app or caller
        risky = {
            step.caption: replace(step, name=None).caption + f", of {app}" * isinstance(step, steps.Launch)
            for step in taken
            if needs_yes(step, app, space.allowed.app)
        }
        risky = {title: title for title in sorted(self._found_risky[path])} | risky
        return Question.about_replay(space.device.name, self._shown(path), risky) if risky else None

    def _count(self, path: Path, after: int | None) -> int:
        """How many steps `start` replays."""
        recording = self.space.recording
        if after is not None:
            return after
        is_open = recording and recording.recorder.path == path
        return recording.recorder.position if recording and is_open else len(load_scenario(path).steps)

    def _begin(self, path: Path, app: str | None, launch: LaunchMode) -> None:
        if not app:
            raise UsageError("a new scenario needs `app`, the package's name, such as com.example.shop")
        step_from({"stop": app})  # It is checked as a scenario's would be.
        self.space.recording = None
        self._take_up(
            RecordingSession.start(
                self.space.device, self.space.settings, path, app, mode=launch, secrets=self.space.secrets
            )
        )

    def _resume(self, answer: Answer, path: Path, count: int) -> None:
        space = self.space
        if not (space.recording and space.recording.recorder.path == path):
            self._take_up(RecordingSession.open(space.device, space.settings, path, secrets=space.secrets))
        result = space.opened().resume(count, listeners=[space.device.follow], stop=space.stop)
        if result:
            self._tell_of_replay(answer, path, result)
        position = space.opened().recorder.position
        answer.say(f"{self._shown(path)} exists, and is open. New steps go in after step {position}.")

    def _take_up(self, recording: RecordingSession) -> None:
        self.space.recording = recording
        for name in self.space.offered:
            recording.recorder.registry.reserve(name)

    def _tell_of_replay(self, answer: Answer, path: Path, result: ScenarioResult) -> None:
        answer.failed = result.status != "passed"
        answer.say("The replay failed:" if answer.failed else "The replay passed.")
        if answer.failed:
            answer.quote(self.space.scrub(result.failure.message if result.failure else result.status))
        self._note_refusal(answer, path)

    def _note_refusal(self, answer: Answer, path: Path) -> None:
        if title := self.space.device.refused:
            self._found_risky[path].add(title)
            answer.say("That step is risky and is not marked so. Call again, and the person is asked about it too.")

    def _shown(self, path: Path) -> str:
        return relative_path(path, self.space.settings.root)


def _advice(recording: RecordingSession) -> list[str]:
    recorder, advice = recording.recorder, []
    if not any(isinstance(step, steps.Assertion) for step in steps.walk(recorder.steps)):
        advice.append("It has no assertion, so only the effect of each step is checked.")
    if doubted := [str(number) for number, step in enumerate(recorder.steps, 1) if getattr(step, "review", None)]:
        advice.append(f"Ask the user to review step {', '.join(doubted)}.")
    if recorder.variables:
        advice.append(f"A replay needs these environment variables: {', '.join(recorder.variables)}.")
    if personal := recorder.personal_texts():
        advice.append(f"{counted(len(personal), 'stored text')} may be personal. Tell the user of `replay redact`.")
    return advice

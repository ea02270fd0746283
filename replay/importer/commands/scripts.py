"""Commands that run JavaScript."""

from replay.importer.commands.registry import converts
from replay.importer.context import Context
from replay.importer.javascript import whole_script
from replay.importer.source import NeedsPython, Options
from replay.importer.stubs import Stub, function_name
from replay.importer.syntax import LONGEST_SCRIPT
from replay.scenario import steps
from replay.scenario.steps import Step
from replay.scenario.variables import escape

_OUTPUT = 'what the script puts into `output`, as a dict: {"user": {"id": 7}} sets ${output.user.id}'


@converts("evalScript", main="script")
def _eval_script(context: Context, options: Options) -> list[Step]:
    script = whole_script(options.required_text("script"))
    try:
        if script is None:
            raise NeedsPython("it is JavaScript")
        return context.script.statements(script) or context.leave_out("it sets no variable")
    except NeedsPython as obstacle:
        return [context.command_stub(str(obstacle), into="output", returns=_OUTPUT)]


@converts("runScript", main="file")
def _run_script(context: Context, options: Options) -> list[Step]:
    path = context.workspace.resolve(options.required_text("file"), options.require("file"))
    env, script, reason = context.env(options), "", f"{path.name} was not in the workspace"
    if path.is_file():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            script = file.read(LONGEST_SCRIPT)
        before = list(context.script.before)
        try:
            converted = context.with_env(env, context.script.statements(script))
        except NeedsPython as obstacle:
            context.script.before, reason = before, f"in {path.name}, {obstacle}"
        else:
            if not converted:
                return context.leave_out(f"{path.name} sets no variable")
            return [steps.Group(steps=converted, name=escape(path.name))]
    stub = Stub(path, function_name(path.stem), reason, script.splitlines(), _OUTPUT)
    return [context.stub(stub, into="output", arguments=env)]

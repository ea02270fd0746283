"""Lists of commands, and the commands that hold others: `runFlow`, `repeat` and `retry`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile
from replay.base.text import quoted
from replay.evidence.target import Target
from replay.importer.commands import CONVERTERS, converts
from replay.importer.conditions import Truth, both, negated
from replay.importer.context import Context
from replay.importer.selectors import OPTIONAL_SECONDS, condition
from replay.importer.source import Command, NeedsPython, Options, last_line
from replay.scenario import steps
from replay.scenario.language.nodes import YamlList, YamlNode
from replay.scenario.load import parse_step
from replay.scenario.problems import Problems, fold, nearest
from replay.scenario.steps import Block, Condition, Step
from replay.scenario.variables import escape
from replay.scenario.write import dump_step

_MOST_RETRIES = 3
_CLOSE_SPELLING = 2


def convert_all(context: Context, commands: Sequence[YamlNode]) -> tuple[Step, ...]:
    problems = Problems()
    converted: list[Step] = []
    for node in commands:
        with problems, context.converting(Command.of(node)):
            context.findings.commands += 1
            context.findings.last_lines[node.place.line] = last_line(node)
            converted += [_checked(step, node) for step in _convert(context)]
    problems.raise_any()
    return tuple(converted)


def commands_in(options: Options, key: str) -> list[YamlNode]:
    node = options.get(key)
    if node is not None and not isinstance(node, YamlList):
        raise node.error(f"`{key}` takes a list; start each command with `- `")
    return options.items(key)


def _convert(context: Context) -> list[Step]:
    command = context.command
    if command.name not in CONVERTERS:
        _refuse_a_slip(command)
        return [context.command_stub(f"the command `{command.name}` is not known")]
    converter, main = CONVERTERS[command.name]
    options = Options(command.value, command.name, main)
    if main == "text" and command.value.blank:
        raise command.node.error(f"`{command.name}` needs a value")
    label = options.text("label")
    truth = _truth(context, options, "when") if command.name in ("runFlow", "runScript") else True
    if truth is False:
        return context.leave_out("its condition never holds on Android")
    # What the condition needs is worked out first, and what the command needs only if that holds.
    for_condition, context.script.before = context.script.before, []
    stubs = len(context.findings.stubs)
    try:
        converted = converter(context, options)
        context.optional |= bool(options.flag("optional"))
        options.finish()
    except NeedsPython as obstacle:
        del context.findings.stubs[stubs:]
        context.script.before = []
        converted = [context.command_stub(str(obstacle))]
    if context.optional:
        if any(isinstance(step, Block | steps.RunFlow) for step in converted):
            context.note("an optional block is left out if its first step finds nothing; a later failure in it counts")
        converted = list(map(_with_patience, converted))
    name = label and _title(context, label)
    return [*for_condition, *_under(context.script.before, converted, name, truth)]


def _truth(context: Context, options: Options, key: str) -> Truth:
    stubs = len(context.findings.stubs)
    try:
        return condition(context, options.get(key), key)
    except NeedsPython as obstacle:
        del context.findings.stubs[stubs:]
        variable = context.new_variable()
        returns = f"whether `{key}` holds, as True or False"
        context.script.before = [context.command_stub(str(obstacle), into=variable, returns=returns)]
        return Condition(variables={variable: "true"})


def _title(context: Context, label: str) -> str:
    """A label is worth no stub, and no step of its own."""
    before, stubs = list(context.script.before), len(context.findings.stubs)
    title = context.script.text(label)
    if context.script.before == before:
        return title
    context.script.before = before
    del context.findings.stubs[stubs:]
    return escape(label)


def _under(before: list[Step], converted: list[Step], name: str | None, truth: Truth) -> list[Step]:
    when = truth if isinstance(truth, Condition) else None
    if not converted or not (name or when):
        return [*before, *converted]
    if len(converted) == 1 and not (when and (before or converted[0].when)):
        return [*before, replace(converted[0], name=name or converted[0].name, when=when or converted[0].when)]
    return [steps.Group(steps=(*before, *converted), name=name, when=when)]


def _checked(step: Step, node: YamlNode) -> Step:
    """With its place in the flow. A value that no scenario may hold is reported there."""
    if step.place:
        return step
    if isinstance(step, Block):
        return replace(step, place=node.place, steps=tuple(_checked(inner, node) for inner in step.steps))
    try:
        parse_step(dump_step(step))
    except BadFile as error:
        raise node.error(error.problem) from None
    return replace(step, place=node.place)


def _with_patience(step: Step) -> Step:
    """The step as an optional one, which is looked for as long as Maestro would."""
    looks = any(isinstance(value, Target) for value in vars(step).values())
    return replace(step, optional=True, timeout=OPTIONAL_SECONDS if looks and step.timeout is None else step.timeout)


def _refuse_a_slip(command: Command) -> None:
    """A command that is not known may belong to a later Maestro, unless it looks like a slip."""
    from rapidfuzz.distance import OSA

    close = nearest(command.name, CONVERTERS)
    if close and OSA.distance(fold(close), fold(command.name)) <= _CLOSE_SPELLING:
        raise command.node.error(f"there is no command {quoted(command.name)}; did you mean `{close}`?")
    if not command.name.isidentifier():
        raise command.node.error(f"{quoted(command.name)} is not a command; write one as `- tapOn: Save`")


@converts("runFlow", main="file")
def _run_flow(context: Context, options: Options) -> list[Step]:
    body = _body(context, options)
    return [steps.Group(steps=body)] if body and options.get("commands") else list(body)


@converts("retry")
def _retry(context: Context, options: Options) -> list[Step]:
    try:
        retries = context.number(options, "maxRetries")
    except NeedsPython:
        context.note("`maxRetries` is computed, so it is 1 here")
        retries = None
    times = 1 if retries is None else min(int(retries), _MOST_RETRIES)
    body = _body(context, options)
    return [steps.RetryBlock(times=times, steps=body)] if body and times > 0 else list(body)


@converts("repeat")
def _repeat(context: Context, options: Options) -> list[Step]:
    options.require("commands")
    truth = _truth(context, options, "while")
    if truth is False:
        return context.leave_out("its condition never holds on Android")
    # Whatever works out the condition must run before each look at it.
    again = list(context.script.before)
    try:
        times = context.number(options, "times")
    except NeedsPython:
        turn, times = context.new_variable(), None
        bound = steps.Bounds(below=context.text(options, "times"))
        truth = both(truth, Condition(numbers={turn: bound}))
        context.script.before.append(steps.Assign(values={turn: "0"}))
        again.append(steps.Increase(variable=turn))
    if times is not None and times < 1:
        return context.leave_out("it repeats 0 times")
    if (truth is True) if times is None else times > limits.REPEATS:
        context.note(f"it ends after the limit of {limits.REPEATS:,} times")
    body = context.steps(commands_in(options, "commands"))
    if not body:
        return context.leave_out("nothing is left in it")
    loop = steps.Repeat(times=min(int(times or limits.REPEATS), limits.REPEATS), steps=(*body, *again))
    if not isinstance(truth, Condition):
        return [loop]
    opposite = negated(truth)
    assert isinstance(opposite, Condition)
    return [replace(loop, until=opposite) if times is None else replace(loop, as_long_as=truth)]


def _body(context: Context, options: Options) -> tuple[Step, ...]:
    """The steps for `commands`, or the step that runs `file`."""
    file, commands = options.get("file"), options.get("commands")
    if (file is None) == (commands is None):
        raise options.node.error(f"`{context.command.name}` takes either `file` or `commands`")
    env = context.env(options)
    if file is None:
        return context.with_env(env, context.steps(commands_in(options, "commands")))
    written = options.required_text("file")
    if "${" in written:
        raise NeedsPython("the sub-flow's name is computed")
    path = context.workspace.resolve(written, file)
    if not path.is_file():
        raise file.error(f"there is no flow {written}; paths are relative to this file")
    context.findings.calls.append((path, file))
    return (steps.RunFlow(flow=path, arguments=env | _own_values(context, path, env)),)


def _own_values(context: Context, path: Path, env: dict[str, str]) -> dict[str, str]:
    """In Maestro a sub-flow's own `env` wins over its caller's. Here it is only a default, so the caller repeats it."""
    try:
        header = Options(context.workspace.flow(path).header, "the header").mapping("env")
    except BadFile:
        return {}  # It is reported for the sub-flow itself.
    values = {}
    for name, value in header.items():
        if "${" not in value.text and len(context.workspace.values[name]) > 1:
            values[name] = escape(value.text)
            if env.get(name, values[name]) != values[name]:
                context.note(f"the sub-flow's own `env` sets {name}, so Maestro ignores the value given here")
    return values

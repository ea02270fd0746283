"""Lists of commands, and the commands that hold others: `runFlow`, `repeat` and `retry`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from replay.base import limits
from replay.base.errors import BadFile
from replay.base.text import quoted
from replay.evidence.selectors.target import Target
from replay.importer.commands import CONVERTERS, converts
from replay.importer.context import Context
from replay.importer.selectors import OPTIONAL_SECONDS, Truth, condition
from replay.importer.source import Command, NeedsPython, Options, last_line
from replay.scenario import steps
from replay.scenario.language.nodes import YamlList, YamlNode
from replay.scenario.load import parse_step
from replay.scenario.problems import each_problem, nearest
from replay.scenario.steps import Block, Condition, Step
from replay.scenario.values import Pending
from replay.scenario.variables import escape, names_in
from replay.scenario.write import dump_step

_MOST_RETRIES = 3


def convert_all(context: Context, commands: Sequence[YamlNode]) -> tuple[Step, ...]:
    """The commands as steps. One that cannot be converted becomes a stub, and the others go on."""
    converted: list[Step] = []
    for node in commands:
        context.findings.commands += 1
        context.findings.last_lines[node.place.line] = last_line(node)
        with context.converting(Command("command", node, node)):
            try:
                with _attempt(context):
                    context.command = Command.of(node)
                    converted += [_checked(step, node) for step in _convert(context)]
            except NeedsPython as obstacle:
                converted.append(replace(context.command_stub(obstacle), place=node.place))
    return tuple(converted)


def commands_in(options: Options, key: str) -> list[YamlNode]:
    node = options.get(key)
    if node is not None and not isinstance(node, YamlList):
        raise node.error(f"`{key}` takes a list; start each command with `- `")
    return options.items(key)


@contextmanager
def _attempt(context: Context) -> Iterator[None]:
    """Turn any failure to convert into NeedsPython, and drop the stubs and sub-flows that the attempt added."""
    stubs, calls = len(context.findings.stubs), len(context.findings.calls)
    try:
        yield
    except (NeedsPython, BadFile) as error:
        del context.findings.stubs[stubs:], context.findings.calls[calls:]
        context.before = []
        if isinstance(error, BadFile):
            raise NeedsPython(next(iter(each_problem(error))).problem, cause="a command is malformed") from None
        raise


def _convert(context: Context) -> list[Step]:
    command = context.command
    if command.name not in CONVERTERS:
        hint = f"; did you mean `{close}`?" if (close := nearest(command.name, CONVERTERS)) else ""
        raise NeedsPython(f"the command {quoted(command.name)} is not known{hint}")
    converter, main = CONVERTERS[command.name]
    options = Options(command.value, command.name, main)
    if main == "text" and command.value.blank:
        raise command.node.error(f"`{command.name}` needs a value")
    label = options.text("label")
    truth = _truth(context, options, "when") if command.name in ("runFlow", "runScript") else True
    if truth is False:
        return context.leave_out("its condition never holds on Android")
    # What the condition needs is worked out first, and what the command needs only if that holds.
    for_condition, context.before = context.before, []
    try:
        with _attempt(context):
            converted = converter(context, options)
            context.optional |= bool(options.flag("optional"))
            options.finish()
    except NeedsPython as obstacle:
        converted = [context.command_stub(obstacle)]
    if context.optional:
        if any(isinstance(step, Block | steps.RunFlow) for step in converted):
            context.note("an optional block is left out if its first step finds nothing; a later failure in it counts")
        converted = list(map(_as_optional, converted))
    name = label and _title(context, label)
    return [*for_condition, *_under(context.before, converted, name, truth)]


def _truth(context: Context, options: Options, key: str) -> Truth:
    try:
        with _attempt(context):
            return condition(context, options.get(key), key)
    except NeedsPython as obstacle:
        variable = context.new_variable()
        returns = f"whether `{key}` holds, as True or False"
        context.before = [context.command_stub(obstacle, into=variable, returns=returns)]
        return Condition(variables={variable: "true"})


def _title(context: Context, label: str) -> str:
    """The label as a step's title, with its `${...}` kept only if they are plain variables.

    A label should add no script step, nor fail a step by using a part of `output` that is not there yet.
    """
    before, context.before = context.before, []
    title = context.template(label)
    is_plain, context.before = not context.before and all(map(str.isidentifier, names_in(title))), before
    return title if is_plain else escape(label)


def _under(before: list[Step], converted: list[Step], name: str | None, truth: Truth) -> list[Step]:
    when = truth if isinstance(truth, Condition) else None
    if not converted or not (name or when):
        return [*before, *converted]
    # A step's variables must have values even if its own condition does not hold.
    if len(converted) == 1 and not (when and (before or converted[0].when or names_in(converted[0]))):
        return [*before, replace(converted[0], name=name or converted[0].name, when=when or converted[0].when)]
    return [steps.Group(steps=(*before, *converted), name=name, when=when)]


def _checked(step: Step, node: YamlNode) -> Step:
    """The step with its place in the flow. A value that no scenario may hold raises an error at that place."""
    if step.place:
        return step
    if isinstance(step, Block):
        return replace(step, place=node.place, steps=tuple(_checked(inner, node) for inner in step.steps))
    try:
        parse_step(dump_step(step))
    except BadFile as error:
        raise node.error(error.problem) from None
    return replace(step, place=node.place)


def _as_optional(step: Step) -> Step:
    """The step as an optional one, which is looked for as long as Maestro would."""
    looks = any(isinstance(value, Target) for value in vars(step).values())
    return replace(step, optional=True, timeout=OPTIONAL_SECONDS if looks and step.timeout is None else step.timeout)


@converts("runFlow", main="file")
def _run_flow(context: Context, options: Options) -> list[Step]:
    body = _body(context, options)
    return [steps.Group(steps=body)] if body and options.get("commands") else list(body)


@converts("retry")
def _retry(context: Context, options: Options) -> list[Step]:
    times = context.number(options, "maxRetries", f"Math.min(value, {_MOST_RETRIES})")
    if not isinstance(times, Pending):
        times = 1 if times is None else min(int(times), _MOST_RETRIES)
    body = _body(context, options)
    if body and options.get("env") and options.get("commands"):
        body = (steps.Group(steps=body),)
    return [steps.RetryBlock(times=times, steps=body)] if body and times else list(body)


@converts("repeat")
def _repeat(context: Context, options: Options) -> list[Step]:
    options.require("commands")
    truth = _truth(context, options, "while")
    if truth is False:
        return context.leave_out("its condition never holds on Android")
    # Whatever works out the condition must run before each look at it.
    again = list(context.before)
    times = context.number(options, "times", "value")
    if not isinstance(times, Pending):
        if times is not None and times < 1:
            return context.leave_out("it repeats 0 times")
        if (truth is True) if times is None else times > limits.REPEATS:
            context.note(f"it ends after the limit of {limits.REPEATS:,} times")
        times = times and min(int(times), limits.REPEATS)
    body = context.steps(commands_in(options, "commands"))
    if not body:
        return context.leave_out("nothing is left in it")
    loop = steps.Repeat(times=times or limits.REPEATS, steps=(*body, *again))
    if not isinstance(truth, Condition):
        return [loop]
    return [replace(loop, until=Condition(none_of=(truth,))) if times is None else replace(loop, as_long_as=truth)]


def _body(context: Context, options: Options) -> tuple[Step, ...]:
    """The steps for `commands`, or the step that runs `file`."""
    file, commands = options.get("file"), options.get("commands")
    if (file is None) == (commands is None):
        raise options.node.error(f"`{context.command.name}` takes either `file` or `commands`")
    env = context.env(options)
    if file is None:
        body = context.steps(commands_in(options, "commands"))
        return (steps.Assign(values=env, local=True), *body) if env and body else body
    written = options.required_text("file")
    if "${" in written:
        raise NeedsPython("the sub-flow's name is computed")
    path = context.workspace.resolve(written, file)
    if not path.is_file():
        raise NeedsPython(f"there is no flow {written}", cause="a sub-flow is not in the workspace")
    context.require(path)
    context.findings.calls.append((path, file))
    return (steps.RunFlow(flow=path, arguments=env | _own_values(context, path, env)),)


def _own_values(context: Context, path: Path, env: dict[str, str]) -> dict[str, str]:
    """The values of the sub-flow's own `env` that its caller must pass.

    In Maestro they win over the caller's. Here they are only defaults, so the caller repeats them.
    """
    header = Options(context.workspace.flow(path).header, "the header").mapping("env")
    values = {}
    for name, value in header.items():
        if "${" not in value.text and len(context.workspace.values[name]) > 1:
            values[name] = escape(value.text)
            if env.get(name, values[name]) != values[name]:
                context.note(f"the sub-flow's own `env` sets {name}, so Maestro ignores the value given here")
    return values

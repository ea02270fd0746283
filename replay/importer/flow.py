"""One flow as a scenario. Its paths still name files of the workspace."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from replay.importer.blocks import commands_in, convert_all
from replay.importer.context import Context, Findings
from replay.importer.expressions import default_in
from replay.importer.source import Flow, NotAFlow, Options
from replay.importer.workspace import Workspace
from replay.scenario.language.codecs import scalar_text
from replay.scenario.language.nodes import YamlNode
from replay.scenario.model import Scenario
from replay.scenario.steps import Assign, Step
from replay.scenario.variables import escape, references

_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*")
_REMARKS = {
    "androidWebViewHierarchy": "DevTools needs no setting; it is used where a WebView has no nodes, and for `css`",
    "jsEngine": "scripts run as under GraalJS, where none sees what another has declared",
}


@dataclass(frozen=True)
class Converted:
    flow: Flow
    scenario: Scenario
    findings: Findings
    uses_app: bool
    """Some step acts on the header's app."""


def convert_flow(
    flow: Flow, workspace: Workspace, screen: tuple[int, int] | None, require: Callable[[Path], None]
) -> Converted:
    context = Context(flow, workspace, screen, convert_all, require)
    header = Options(flow.header, "the header")
    assignments = [
        step for name, value in header.mapping("env").items() for step in _declare(context, name, value.text)
    ]
    app = _app(context, header.text("appId") or "")
    name = header.text("name")
    tags = tuple(dict.fromkeys(_tag(context, tag) for tag in header.items("tags")))
    setup, teardown = (context.steps(commands_in(header, hook)) for hook in ("onFlowStart", "onFlowComplete"))
    body = context.steps(flow.commands.items)
    if context.uses_app and app is None:
        raise NotAFlow("its `appId` is not an Android package", flow.header.place)
    for key, value in flow.header.pairs:
        if key.text in header.unasked():
            remark = f": {_REMARKS[key.text]}" if key.text in _REMARKS else ""
            context.findings.notes.append((key.place.line, f"`{key.text}` is not kept{remark}"))
            if not remark:
                context.findings.left_out.append((key.place.line, flow.lines[key.start[0] : value.end[0] + 1]))
    scenario = Scenario(
        path=context.path,
        name=name or context.path.stem,
        app=app,
        tags=tags,
        scroll=False,
        variables=context.declared,
        setup=(*assignments, *setup),
        steps=body,
        teardown=teardown,
    )
    return Converted(flow, scenario, context.findings, context.uses_app)


def _declare(context: Context, name: str, written: str) -> list[Step]:
    """Give the variable its value in the header. One that must be worked out takes steps instead."""
    template = _with_default(context, written)
    before, context.before = context.before, []
    if before or not all(_is_known_at_start(context, used) for used in references(template)):
        return [*before, Assign(values={name: template}, local=True)]
    if template != f"${{{name}}}":
        context.declared[name] = template
    return []


def _with_default(context: Context, written: str) -> str:
    if (default := default_in(written)) is None:
        return context.template(written)
    context.declared.setdefault(default[0], escape(default[1]))
    return f"${{{default[0]}}}"


def _is_known_at_start(context: Context, name: str) -> bool:
    given = Options(context.flow.header, "the header").mapping("env")
    return "." not in name and (name in context.declared or name not in given or given[name].text == f"${{{name}}}")


def _app(context: Context, written: str) -> str | None:
    template = _with_default(context, written)
    before, context.before = context.before, []
    if before or not all(_is_known_at_start(context, name) for name in references(template)):
        context.computed_app = written
        return None
    return template if references(template) or _PACKAGE.fullmatch(template) else None


def _tag(context: Context, node: YamlNode) -> str:
    written = scalar_text(node, "tags", "text")
    tag = re.sub(r"[\s,]+", "-", written.strip()) or "unnamed"
    if tag != written:
        context.findings.notes.append((node.place.line, f"the tag `{written}` is now `{tag}`"))
    return tag

import os
from contextlib import ExitStack, closing, nullcontext

import pytest

from replay.agent.author import Author
from replay.agent.server import build_server
from replay.agent.workspace import Allowances, Workspace
from replay.scenario.settings import load_settings
from tests.agent.client import Agent


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project" / "scenarios").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def serve(root, connect, monkeypatch):
    """`agent = serve(device, app=...)`, with the server in this process."""
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with ExitStack() as stack:

        def serve(device, *, timeout=0.3, mask=None, has_person=True, mode="auto", **allowed):
            pixels = "never" if device.name == "scripted" else "check"
            table = f'[tool.android-replay]\ntimeout = {timeout}\npixels = "{pixels}"\n'
            (root / "pyproject.toml").write_text(table + (f'privacy.mask = [{{id = "{mask}"}}]' if mask else ""))
            settings = load_settings(root)
            space = stack.enter_context(
                closing(Workspace(lambda: nullcontext(device), settings, Allowances(**allowed)))
            )
            return stack.enter_context(Agent().connected(build_server(Author(space)), has_person=has_person, mode=mode))

        yield serve

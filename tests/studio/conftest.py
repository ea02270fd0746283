from contextlib import ExitStack

import pytest

from replay import virtual
from replay.scenario.settings import load_settings
from replay.studio.server import Studio
from replay.studio.session import StudioSession


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.android-replay]\n")
    return load_settings(tmp_path)


@pytest.fixture
def serve(connect, settings):
    """`studio, phone = serve("phone")`."""
    with ExitStack() as stack:

        def serve(spec="phone", **options):
            device, phone = connect(spec, **options)
            return stack.enter_context(Studio(StudioSession(device, settings, app=virtual.PACKAGE))), phone

        yield serve

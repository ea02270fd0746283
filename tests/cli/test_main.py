import subprocess
import sys
from importlib.metadata import version

import pytest

from replay.cli.main import COMMANDS, main


def test_help_loads_no_heavy_library():
    script = "import sys; from replay.cli.main import build_parser; build_parser('--help'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"PIL", "adbutils", "cv2", "lxml", "numpy", "rich", "uiautomator2", "yaml"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0
    assert f"usage: replay {command}" in capsys.readouterr().out


def test_the_version_is_the_installed_one(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert (stop.value.code, capsys.readouterr().out) == (0, f"android-replay {version('android-replay')}\n")

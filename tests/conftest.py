import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Not a plugin of the whole repository: the suite in scenarios/ must reach the user's own adb server.
from tests.rig import *  # noqa: F403
from tests.web import server  # noqa: F401

# A job that a shell starts in the background ignores Ctrl-C, and so would the processes that tests interrupt.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
# `nohup` does the same to a closed terminal's signal.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

# Many containers set this. Each pytest that a test starts would then compile our code and all its plugins anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# For the workers and what they start. They share the cores, and glibc would give each picture's memory back at once.
os.environ |= {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
# By default, Python looks for garbage after every 700 new objects, and one reading of a screen makes more than that.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Or each full garbage collection would go through all the modules and tests again.
    gc.freeze()
    # The projects that tests run pytest in use none of these plugins, and each takes a while to start or to end.
    # This is set only now, so that our own workers keep them.
    os.environ["PYTEST_ADDOPTS"] = "-p no:anyio -p no:faker -p no:hypothesispytest -p no:unraisableexception"


@pytest.fixture
def git(monkeypatch):
    """`git(folder, "init")`, with none of this machine's configuration."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    return lambda folder, *words: subprocess.check_output([*command, *words], cwd=folder, text=True)


@pytest.fixture(scope="session")
def shared():
    """The folder of real captures and samples, which belong to their publishers and are not in this repository."""
    folder = Path(os.environ.get("REPLAY_SHARED") or Path(__file__).parents[2] / "shared")
    if not (folder / "screens").is_dir():
        pytest.skip("the real captures are not at ../shared or $REPLAY_SHARED")
    return folder

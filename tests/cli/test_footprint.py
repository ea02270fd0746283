"""A run writes only what docs/privacy.md lists, and connects only to its device and adb."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

STRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--quiet=all", "--trace=%network,%file"]
# The pixels must confirm the written words, so the OCR library is loaded.
SCENARIO = "app: com.example.shop\nsteps:\n  - launch: clear\n  - tap: Continue as guest\n"


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_run_with_an_empty_home_folder(tmp_path, plug_in, adb_server):
    home, project, temporary = folders = [tmp_path / name for name in ("home", "project", "temporary")]
    for folder in folders:
        folder.mkdir()
    (project / "a.yaml").write_text(SCENARIO)
    environment = {name: value for name, value in os.environ.items() if re.match("PATH$|ANDROID_ADB|ADB_", name)}
    environment |= {"HOME": str(home), "TMPDIR": str(temporary), "PYTHONDONTWRITEBYTECODE": "1"}
    run = [sys.executable, "-m", "replay", "run", "a.yaml", "--device", plug_in().address, "--timeout", "30"]
    subprocess.run([*STRACE, f"--output={tmp_path / 'calls'}", *run], cwd=project, env=environment, check=True)

    calls = (tmp_path / "calls").read_text()
    assert re.search(r'openat\(.*\.onnx"', calls), "the library that has telemetry was never used"
    peers = set(re.findall(r"(?:connect|sendto|sendmsg)\(.*\{sa_family=AF_INET6?, (.*?)\}", calls))
    assert peers == {f'sin_port=htons({adb_server.server.address.port}), sin_addr=inet_addr("127.0.0.1")'}
    opened = re.findall(r'openat\(AT_FDCWD, "(.*?)", O_(?:WRONLY|RDWR)', calls)
    listed = home / ".local/state/android-replay", project / "replay-results", temporary, Path(os.devnull)
    assert [name for name in opened if not any(map((project / name).is_relative_to, listed))] == []
    assert {path.suffix for path in home.rglob("*") if path.is_file()} <= {".lock"}
    assert list(temporary.iterdir()) == []

"""What a release made public keeps working. The lists in this folder may grow with a release, and never shrink.

A line holds a subject and its names, as in `replay run takes: --json --strict`.
"""

import json
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.public import surface

STUDIO_ROUTES = (
    "state picture frame point node matches conflicts begin open close pause gesture press rotate type assert hide "
    "undo delete risky replay stop"
)


def assert_kept(kind, found):
    pinned = set()
    for line in Path(__file__).with_name(f"{kind}.txt").read_text(encoding="utf-8").splitlines():
        subject, colon, names = line.partition(": ")
        pinned |= {f"{subject} {name}" for name in names.split()} if colon else {line}
    assert pinned
    assert sorted(pinned - set(found)) == []


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_exports_with_their_arguments_and_attributes():
    assert_kept("exports", surface.exports())


def test_commands_and_flags():
    assert_kept("commands", surface.commands())


def test_json_keys_and_exit_statuses(folder, plug_in):
    plug_in()
    assert_kept("json_keys", surface.json_keys(folder))


def test_pytest_options_marks_and_fixture(folder):
    assert_kept("pytest_names", surface.pytest_names(folder))


def test_settings_and_scenario_keys(folder):
    assert_kept("settings", surface.settings(folder))


def test_studio_routes(folder):
    words = ["studio", "--device", "virtual:phone", "--no-open"]
    command = [sys.executable, "-uc", "import sys; from replay.cli.main import main; sys.exit(main())", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            address = urlsplit(next(word for line in studio.stdout for word in line.split() if "?token=" in word))
            assert status_of(address, "GET", f"/?{address.query}") == 200
            statuses = {name: status_of(address, "POST", f"/api/{name}") for name in STUDIO_ROUTES.split()}
            assert {name: status for name, status in statuses.items() if status not in (200, 400)} == {}
            assert status_of(address, "POST", "/api/no-such-route") == 404
        finally:
            studio.send_signal(signal.SIGINT)


def status_of(address, method, path):
    connection = HTTPConnection(address.hostname, address.port, timeout=60)
    try:
        headers = {"Authorization": f"Bearer {address.query.removeprefix('token=')}"}
        connection.request(method, path, json.dumps({}) if method == "POST" else None, headers)
        return connection.getresponse().status
    finally:
        connection.close()

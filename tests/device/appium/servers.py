"""Servers on loopback for virtual phones: a small one that speaks WebDriver, and the real Appium in front of that."""

import base64
import json
import os
import re
import shutil
import socket
import subprocess
import threading
import urllib.request
import uuid
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.device.appium.uiautomator2 import Failure, UiAutomator2
from tests.rig import eventually

DRIVER = Path(__file__).parent / "driver"
APPIUM = Path(os.environ.get("REPLAY_TEST_APPIUM") or Path(__file__).parents[3] / ".venv" / "appium")
"""The folder in which npm has installed `appium`."""
ROUTES = {
    "GET /source": "getPageSource",
    "GET /screenshot": "getScreenshot",
    "GET /appium/settings": "getSettings",
    "POST /appium/settings": "updateSettings",
    "POST /elements": "findElements",
    "POST /element/clear": "clear",
    "POST /actions": "performActions",
    "POST /rotation": "setRotation",
    "POST /se/log": "getLog",
    "POST /appium/start_recording_screen": "startRecordingScreen",
    "POST /appium/stop_recording_screen": "stopRecordingScreen",
}


class HangUp(Exception):
    """From a hook: close the connection with no answer."""


class FakeAppium(ThreadingHTTPServer):
    """`phones` are by udid. `before` and `after` hold hooks by command, each of which is called once."""

    daemon_threads = True

    def __init__(self, phones, *, credentials=None, lacks=(), path=""):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.phones, self.credentials, self.lacks, self.path = phones, credentials, set(lacks), path
        self.name = f"appium://127.0.0.1:{self.server_port}{path}"
        self.sessions = {}
        self.capabilities = []
        """Of each session that was started."""
        self.commands = []
        self.told = []
        """The scripts that were meant for a cloud."""
        self.before, self.after = {}, {}
        self.most_at_once = 0
        self.on_start = lambda: None
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client may hang up."""

    def lose_sessions(self):
        while self.sessions:
            self.sessions.popitem()[1].end()

    def answer(self, method, path, body):
        found = re.fullmatch(rf"{re.escape(self.path)}/session(?:/([^/]+)(.*))?", path)
        if not found:
            raise Failure("The requested resource could not be found", "unknown command", 404)
        if not found[1]:
            return self._hooked("createSession", lambda: self._create(body["capabilities"]["alwaysMatch"]))
        if not (session := self.sessions.get(found[1])):
            raise Failure("A session is either terminated or not started", "invalid session id", 404)
        if method == "DELETE":
            return self._hooked("deleteSession", lambda: self.sessions.pop(found[1]).end())
        route = found[2]
        if element := re.fullmatch(r"/element/(.+)/clear", route):
            route, body = "/element/clear", {"elementId": element[1]}
        command = ROUTES.get(f"{method} {route}", "")
        if route == "/execute/sync" and not body["script"].startswith("mobile: "):
            return self.told.append(body["script"])
        if route == "/execute/sync":
            command, body = body["script"].replace(": ", "_"), body["args"][0]
        if command in self.lacks or not hasattr(session, command):
            raise Failure(f"Unsupported execute method '{command}'", "unsupported operation", 500)
        return self._hooked(command, lambda: session.run(command, body))

    def _hooked(self, command, work):
        self.before.pop(command, lambda: None)()
        self.commands.append(command)
        value = work()
        self.after.pop(command, lambda: None)()
        return value

    def _create(self, capabilities):
        udid = capabilities.get("appium:udid") or next(iter(self.phones))
        if udid not in self.phones:
            raise Failure(
                f"Device {udid} was not in the list of connected devices; asked for {[*capabilities.values()][-3:]}"
            )
        self.capabilities.append(capabilities)
        self.sessions[name := str(uuid.uuid4())] = UiAutomator2(self.phones[udid], capabilities)
        self.most_at_once = max(self.most_at_once, len(self.sessions))
        self.on_start()
        return {"sessionId": name, "capabilities": capabilities}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        wanted = self.server.credentials and f"Basic {base64.b64encode(self.server.credentials.encode()).decode()}"
        try:
            if wanted and self.headers.get("Authorization") != wanted:
                raise Failure("Unauthorized", "", 401)
            status, value = 200, self.server.answer(self.command, self.path, body)
        except Failure as failure:
            status, value = failure.status, {"error": failure.error, "message": str(failure), "stacktrace": ""}
        except HangUp:
            self.close_connection = True
            return
        content = json.dumps({"value": value}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET


def why_no_appium():
    if shutil.which("node") and (APPIUM / "node_modules" / "appium").is_dir():
        return ""
    return "the Appium server is not installed; .ci/run shows how, and $REPLAY_TEST_APPIUM may name its folder"


@contextmanager
def real_appium(folder):
    """The name of an Appium server whose driver leads to a FakeAppium, named in the capability `virtualPhones`.

    Its log is `folder`/appium.log.
    """
    modules = folder / "node_modules"
    shutil.copytree(DRIVER, modules / "appium-virtual-driver")
    (folder / "package.json").write_text(json.dumps({"devDependencies": {"appium-virtual-driver": "*"}}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["node", APPIUM / "node_modules/appium/index.js", "--address", "127.0.0.1", "--port", str(port)]
    environment = {**os.environ, "APPIUM_HOME": str(folder), "NODE_PATH": str(APPIUM / "node_modules")}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def answers():
        with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/status", timeout=5):
            return True

    with (folder / "appium.log").open("wb") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        eventually(lambda: server.poll() is not None or answers(), 120)
        assert answers(), (folder / "appium.log").read_text()
        yield f"appium://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()

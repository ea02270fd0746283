"""HTTP and JSON-RPC, as the uiautomator2 server speaks them."""

import base64
import gzip
import json
import re
from itertools import count
from typing import Any

from replay.virtual.adb.daemon import Stream
from replay.virtual.adb.wire import Wire, damage
from replay.virtual.android.core import InjectionDenied
from replay.virtual.android.system import System
from replay.virtual.automator.methods import JavaError, Methods, Readings
from replay.virtual.ui.tree import to_xml


def _java_names(cls: type) -> dict[str, str]:
    names = (name for name in dir(cls) if not name.startswith("_"))
    return {re.sub("_(.)", lambda match: match[1].upper(), name): name for name in names}


KEEP_ALIVE = 5.0
METHODS = _java_names(Methods)
CALL_KINDS = {
    **dict.fromkeys(METHODS.keys() - _java_names(Readings).keys(), "action"),
    **dict.fromkeys(("exist", "count", "objInfo", "objInfoOfAllInstances", "getText"), "lookup"),
    **dict.fromkeys(("waitForExists", "waitUntilGone"), "lookup"),
    "dumpWindowHierarchy": "dump",
    "takeScreenshot": "screenshot",
}


class Server:
    def __init__(self, system: System, wire: Wire) -> None:
        self.system, self.wire = system, wire
        self.methods = Methods(system)

    def serve(self, stream: Stream) -> None:
        """Answer requests until the host closes the stream or the server's process ends."""
        process = self.system.server
        for answered in count():
            head = stream.read_until(b"\r\n\r\n", KEEP_ALIVE).decode("latin-1")
            length = re.search(r"(?im)^content-length: *(\d+)", head)
            body = stream.read(int(length[1])) if length else b""
            if self.system.server != process or not self.system.listening:
                return
            if head.startswith("GET /ping "):
                _respond(stream, b"pong", "text/plain")
            elif head.startswith("GET /stop "):
                self.system.listening = False  # it closes its sockets before it can answer
                return
            elif head.startswith("POST /jsonrpc/0 "):
                zipped = bool(re.search(r"(?im)^accept-encoding:.*gzip", head))
                self._call(stream, body, zipped=zipped, kept=answered > 0)
            else:
                _respond(stream, b"Not Found!!!", "text/plain", "404 Not Found")
            if re.search(r"(?im)^connection: *close", head):
                return

    def _call(self, stream: Stream, body: bytes, *, zipped: bool, kept: bool) -> None:
        try:
            request = json.loads(body)
            batch = request if isinstance(request, list) else [request]
            methods = [str(call["method"]) for call in batch]
        except (ValueError, TypeError, KeyError):
            _respond(stream, json.dumps({"jsonrpc": "2.0", "id": None, **_error(-32700, "JSON parse error")}).encode())
            return
        with self.system:
            self.system.log("D", "UIAutomatorStub", f"URI: /jsonrpc/0, Method: POST, files: {{postData={body!r}}}")
            self.system.calls.update(["rpc", *(f"rpc:{method}" for method in methods)])

        def perform(mishap: str) -> bytes:
            self.methods._begin_request()
            answers = [
                {"jsonrpc": "2.0", "id": call.get("id"), **self._invoke(method, call.get("params") or [], mishap)}
                for call, method in zip(batch, methods, strict=True)
            ]
            return json.dumps(answers if batch is request else answers[0]).encode()

        def answer(content: bytes) -> None:
            self.wire.spend("kept-stream", kept)
            (_respond_zipped if zipped else _respond)(stream, content)

        kind = next((CALL_KINDS[method] for method in methods if method in CALL_KINDS), "rpc")
        self.wire.carry(kind, perform, answer, stream.closed)

    def _invoke(self, method: str, params: list[Any], mishap: str) -> dict[str, object]:
        if method not in METHODS:
            self.system.refused.append(f"rpc:{method}")
            return _error(-32601, "method not found")
        try:
            result = getattr(self.methods, METHODS[method])(*params)
        except (JavaError, InjectionDenied) as error:
            trace = f"{error}\n\tat com.wetest.uia2.stub.AutomatorServiceImpl.{method}(AutomatorServiceImpl.java)\n"
            return _error(-32001, str(error).partition(":")[0], trace)
        except (TypeError, ValueError, LookupError, AttributeError, re.error) as error:
            self.system.refused.append(f"rpc:{method}: {error!r}")
            return _error(-32602, "method parameters invalid")
        if isinstance(result, bytes):
            result = base64.b64encode(damage(result, mishap)).decode() or None
        elif method == "dumpWindowHierarchy" and mishap:
            result = damage(result.encode(), mishap).decode(errors="replace") or to_xml([], self.system.config.rotation)
        return {"result": result}


def _error(code: int, message: str, data: str | None = None) -> dict[str, object]:
    return {"error": {"code": code, "message": message, **({"data": data} if data else {})}}


def _respond(stream: Stream, body: bytes, content_type: str = "application/json", status: str = "200 OK") -> None:
    head = f"HTTP/1.1 {status} \r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    stream.write(head.encode() + body)


def _respond_zipped(stream: Stream, body: bytes) -> None:
    """Send a gzipped answer in chunks, as NanoHTTPD does."""
    zipped = gzip.compress(body, 1)
    head = b"HTTP/1.1 200 OK \r\nContent-Type: application/json\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    stream.write(b"%b\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (head, len(zipped), zipped))

"""An app of WebViews on the virtual phone. Real Chromium draws their pages, takes their touches and serves DevTools.

Their tree is a bare WebView. The socket's name and the description of each view are imitated from Chromium's source.
"""

import base64
import io
import json
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from PIL import Image
from websockets.sync.client import connect

from replay.virtual.android.apps import App
from replay.virtual.android.system import System
from replay.virtual.faults import parse_spec
from replay.virtual.phone import VirtualPhone
from replay.virtual.ui.view import Editor, View
from replay.virtual.ui.widgets import column, even
from tests.browser import PROGRAM
from tests.rig import eventually

PACKAGE = "com.example.web"
# A WebView keeps all of a page's frames in one process.
_FLAGS = """--headless --no-sandbox --no-first-run --disable-gpu --hide-scrollbars --remote-debugging-port=0
    --disable-site-isolation-trials --disable-background-networking --disable-component-update --disable-extensions
    --disable-features=OptimizationHints,MediaRouter,Translate --no-proxy-server --no-startup-window"""
_ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_IS_EDITING = """(function deepest(one) {
  const inner = one.contentDocument || one.shadowRoot;
  return inner && inner.activeElement ? deepest(inner.activeElement) : one;
})(document.activeElement).matches(':read-write')"""


class Target:
    """The rig's own connection to the browser or to a page."""

    def __init__(self, port, path):
        stack, address = ExitStack(), f"ws://127.0.0.1:{port}{path}"
        self._socket = stack.enter_context(connect(address, max_size=None, proxy=None, ping_interval=None))
        self._numbers, self._lock = count(1), threading.Lock()
        self.id, self.close = path.rpartition("/")[2], stack.close

    def send(self, method, **params):
        with self._lock:
            self._socket.send(json.dumps({"id": (number := next(self._numbers)), "method": method, "params": params}))
            while (answer := json.loads(self._socket.recv(60))).get("id") != number:
                pass
        return answer.get("result", {})

    def evaluate(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return answer.get("result", {}).get("value")


class _Pages(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Chromium:
    def __init__(self, folder):
        """`site` and `other_site` are two origins of the pages beside this file."""
        self.folder, self._stack = folder, ExitStack()
        self.site, self.other_site = self._serve(), self._serve()
        flags = [*_FLAGS.split(), f"--user-data-dir={folder}", _ONLY_LOOPBACK]
        process = self._stack.enter_context(subprocess.Popen([PROGRAM, *flags], stderr=subprocess.DEVNULL))
        self._stack.callback(process.terminate)
        told = folder / "DevToolsActivePort"
        if not eventually(lambda: told.exists() and "\n" in told.read_text(), 120):
            self.close()
            raise RuntimeError("Chromium did not start")
        self.port, path = told.read_text().split()
        self.browser = Target(self.port, path)
        self._stack.callback(self.browser.close)

    def _serve(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Pages, directory=Path(__file__).parent))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self._stack.callback(server.server_close)
        self._stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def close(self):
        self._stack.close()

    @contextmanager
    def phone(self, profile, *addresses, debuggable=True):
        """A phone whose app has a WebView for each address, one below the other. `phone.web` is that app."""
        system = System(*parse_spec(profile), 0)
        made = [self.browser.send("Target.createTarget", url="about:blank", newWindow=True) for _ in addresses]
        pages = [Target(self.port, f"/devtools/page/{one['targetId']}") for one in made]
        urls = [address if ":" in address.partition("?")[0] else f"{self.site}/{address}" for address in addresses]
        app = WebApp(system, self, dict(zip(pages, urls, strict=True)), debuggable)
        with VirtualPhone(system, app, 0, None) as phone:
            phone._daemon.open_service = partial(app.open_socket, phone._daemon.open_service)
            phone.web = app
            yield phone
        for page in pages:
            page.close()
            self.browser.send("Target.closeTarget", targetId=page.id)


class _Picture:
    """The path of the window's picture. Chromium draws it only when a screenshot is asked for."""

    def __init__(self, app, size):
        self._app, self._size, self._boxes = app, size, dict(app.boxes)

    @cached_property
    def _path(self):
        image = Image.new("RGB", self._size, "white")
        for page, box in self._boxes.items():
            if data := page.send("Page.captureScreenshot", format="jpeg", quality=95).get("data"):
                image.paste(Image.open(io.BytesIO(base64.b64decode(data))).resize((box.width, box.height)), box[:2])
        path = self._app.chromium.folder / f"screen-{threading.get_ident()}.bmp"
        image.save(path)
        return str(path)

    def __fspath__(self):
        return self._path


class WebApp(App):
    package, activity, label, built_in = PACKAGE, ".MainActivity", "Web", False

    def __init__(self, system, chromium, urls, debuggable):
        super().__init__(system)
        self.chromium, self.urls, self.pages, self.debuggable = chromium, urls, list(urls), debuggable
        self.boxes, self.sockets_opened = {}, 0
        self.published = []
        """The views that accessibility gives of the first page."""
        self._touched, self._has_focus, self._fingers, self._zoom = None, None, 0, 1
        system.touches.frame = partial(self._touch, system.touches.frame)
        system.keyboard.enter = self._enter

    def create(self):
        super().create()
        pid = self.system.processes[PACKAGE]
        self._socket = f"webview_devtools_remote_{pid}"
        row = f"0000000000000000: 00000002 00000000 00010000 0001 01 245445 @{self._socket}\n"
        self.system.files["/proc/net/unix"] = (
            f"Num RefCount Protocol Flags Type St Inode Path\n{row * self.debuggable}".encode()
        )
        self.system.files[f"/proc/{pid}/cmdline"] = f"{PACKAGE}\0\0".encode()
        self.windows()
        for page, url in self.urls.items():
            page.evaluate("window.isOld = true")
            page.send("Page.navigate", url=url)
            assert eventually(partial(page.evaluate, "!window.isOld && document.readyState === 'complete'"))

    def content(self, kit):
        # Only a view with a handler takes touches, and a pinch does not make it clickable.
        views = [View("android.webkit.WebView", name=page.id, grow=1, pinch=float) for page in self.pages]
        views[0].children = self.published
        for view, page in zip(views, self.pages, strict=True):
            view.focused = page is self._has_focus
        self._views = views
        return column(
            kit.label("Web", 20, pad=even(12)), *views, View(height=self.system.keyboard.overlap, silent=True)
        )

    def windows(self):
        windows = super().windows()
        if self.system.now >= self.ready_at:
            scale = self.system.config.scale
            for view, page in zip(self._views, self.pages, strict=True):
                if self.boxes.get(page) != view.box:
                    self.boxes[page] = view.box
                    size = {"width": round(view.box.width / scale), "height": round(view.box.height / scale)}
                    page.send("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=scale, mobile=True)
                    page.send("Emulation.setTouchEmulationEnabled", enabled=True)
                    page.evaluate(f"{_IS_EDITING} && document.activeElement.scrollIntoView({{block: 'nearest'}})")
            windows[0].root.fill, windows[0].picture = "", _Picture(self, self.system.config.size)
            self.system.redraw_in(0)
        return windows

    def _touch(self, natively, points, at, injected):
        window = self.system.scene.window_at(points[0]) if points and not self._touched else None
        natively(points, at, injected)
        kind = "touchStart" if len(points) > self._fingers else "touchMove" if points else "touchEnd"
        if window and window.package == PACKAGE and not self._fingers:
            self._touched = next((page for page, box in self.boxes.items() if box.holds(points[0])), None)
            self._has_focus = self._touched or self._has_focus
            for page in self.pages:
                page.send("Emulation.setFocusEmulationEnabled", enabled=page is self._has_focus)
        self._fingers = len(points)
        if page := self._touched:
            # DevTools takes a touch in CSS pixels, which zooming enlarges.
            self._zoom = page.evaluate("visualViewport.scale") if kind == "touchStart" else self._zoom
            box, scale = self.boxes[page], self.system.config.scale * self._zoom
            places = [
                {"id": at, "x": (x - box.left) / scale, "y": (y - box.top) / scale} for at, (x, y) in enumerate(points)
            ]
            # With their planned times, so that a busy host cannot turn a tap into a long press.
            page.send("Input.dispatchTouchEvent", type=kind, touchPoints=places, timestamp=self._epoch + at)
        if page and not points:
            self._touched = None
            if page.evaluate(f"new Promise(requestAnimationFrame).then(() => {_IS_EDITING})"):
                self.system.keyboard.focus(Editor("page"))
            else:
                self.system.keyboard.hide()

    @cached_property
    def _epoch(self):
        return self.pages[0].evaluate("Date.now() / 1000") - self.system.uptime()

    def _enter(self, text, erase=0):
        for _ in range(erase):
            self._has_focus.send("Input.dispatchKeyEvent", type="rawKeyDown", windowsVirtualKeyCode=8)
        if text:
            self._has_focus.send("Input.insertText", text=text)

    def open_socket(self, natively, name):
        if not name.startswith("localabstract:"):
            return natively(name)
        self.sockets_opened += 1
        is_ours = self.debuggable and PACKAGE in self.system.processes and name == f"localabstract:{self._socket}"
        return self._serve if is_ours else None

    def _serve(self, stream):
        head = stream.read_until(b"\r\n\r\n", 30)
        if head.startswith(b"GET /json"):
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.chromium.port}/json/list") as answer:
                body = json.dumps([self._described(target) for target in json.load(answer)]).encode()
            return stream.write(b"HTTP/1.1 200 OK\r\nContent-Length:%d\r\n\r\n%b" % (len(body), body))
        with socket.create_connection(("127.0.0.1", self.chromium.port)) as server:

            def upwards():
                with suppress(Exception):
                    server.sendall(head)
                    while True:
                        server.sendall(stream.read(1) + stream.read(len(stream._received)))
                with suppress(OSError):
                    server.shutdown(socket.SHUT_RDWR)

            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=upwards, daemon=True).start()
            while data := server.recv(65536):
                stream.write(data)
        return None

    def _described(self, target):
        box = next((box for page, box in self.boxes.items() if page.id == target["id"]), None)
        view = {"attached": bool(box), "empty": not box, "never_attached": not box, "visible": True}
        view |= {"screenX": box.left, "screenY": box.top, "width": box.width, "height": box.height} if box else {}
        return {**target, "description": json.dumps(view) if target["type"] == "page" else ""}

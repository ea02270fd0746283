"""What appium-uiautomator2-driver and its server do with each command, done to a virtual phone.

It follows their source: where the driver runs adb, the same words go to the phone's shell, joined as adb joins them.
"""

import base64
import re
import threading
import time
from dataclasses import replace
from itertools import pairwise

from lxml import etree

from replay.virtual.android.core import InjectionDenied
from replay.virtual.automator.methods import Methods
from replay.virtual.shell.call import Terminal
from replay.virtual.shell.interpreter import Shell
from replay.virtual.ui import paint

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
TOAST_SECONDS = 3.5
STEP_MS = 5
WINDOW_TYPES = {"BASE_APPLICATION": 1, "APPLICATION": 1, "APPLICATION_STARTING": 1, "INPUT_METHOD": 2}
RADIOS = {"wifi": "wifi_on", "data": "mobile_data", "airplaneMode": "airplane_mode_on"}
NO_CAPTURE = "Failed to capture a screenshot. Does the current view have 'secure' flag set?"


class Failure(Exception):
    def __init__(self, message, error="unknown error", status=500):
        super().__init__(message)
        self.error, self.status = error, status


class UiAutomator2:
    """One session. Its methods are named as the driver's commands, and those of `mobile:` begin with that word."""

    def __init__(self, phone, capabilities):
        self.phone, self.system = phone, phone._system
        self.settings = {"enableMultiWindows": False, "snapshotMaxDepth": 70}
        self._elements = {}
        self._toast = "", 0.0
        self._logged, self._log_filter = None, capabilities.get("appium:logcatFilterSpecs", [])
        self._queue = threading.RLock()
        self._scales = {}
        with self.system as system:
            system.wake()
            system.dreaming = False
            system.dismiss_keyguard()
            if language := capabilities.get("appium:language"):
                locale = f"{language}-{capabilities['appium:locale']}"
                system.profile = system.config.profile = replace(system.profile, locale=locale)
            if capabilities.get("appium:disableWindowAnimation"):
                table = system.config.settings["global"]
                names = ("window_animation_scale", "transition_animation_scale", "animator_duration_scale")
                self._scales = {name: table.get(name) for name in names}
                table.update(dict.fromkeys(names, "0"))
            self._show_toast, system.prompts.toast = system.prompts.toast, self._hear_toast
            system.changed()

    def end(self):
        with self.system as system:
            del system.prompts.toast
            table = system.config.settings["global"]
            for name, scale in self._scales.items():
                table.pop(name) if scale is None else table.update({name: scale})

    def run(self, command, arguments):
        """Appium queues the commands of a session, except those that it only passes on."""
        try:
            if command in ("getPageSource", "setRotation"):
                return getattr(self, command)(**arguments)
            with self._queue:
                return getattr(self, command)(**arguments)
        except InjectionDenied as denied:
            raise Failure(str(denied)) from None

    def _hear_toast(self, text):
        self._toast = text, time.monotonic()
        self._show_toast(text)

    def shell(self, *words):
        out, err = bytearray(), bytearray()
        terminal = Terminal(out.extend, err.extend, lambda: None, lambda _: b"", threading.Event())
        if status := Shell(self.system, terminal).run(line := " ".join(words)):
            raise Failure(
                f"Error executing adbExec. Original error: 'Command 'adb shell {line}' exited with code {status}'; "
                f"Command output: {(err or out).decode()}"
            )
        return out.decode().strip()

    def _source(self):
        with self.system as system:
            scene, nodes = system.scene, {}
            top = etree.Element("hierarchy", {"index": "0", "class": "hierarchy", "rotation": str(scene.rotation)})
            # The size without the navigation bar.
            top.attrib.update({"width": str(scene.size[0]), "height": str(system.config.content.bottom)})

            def add(parent, node, depth):
                given = dict(node.attributes, displayed="true")
                dropped = ("visible-to-user", "display-id", *(key for key in given if key != "text" and not given[key]))
                element = etree.SubElement(parent, given["class"], {k: v for k, v in given.items() if k not in dropped})
                nodes[element] = node
                for child in node.children if depth < self.settings["snapshotMaxDepth"] else ():
                    add(element, child, depth + 1)

            for window in scene.reachable if self.settings["enableMultiWindows"] else [scene.focus]:
                for node in scene._nodes(window):
                    add(top, node, 1)
            text, since = self._toast
            if text and time.monotonic() - since <= TOAST_SECONDS:
                toast = {"package": "com.android.settings", "class": "android.widget.Toast", "displayed": "true"}
                etree.SubElement(top, "android.widget.Toast", toast, text=text)
        return top, nodes

    def getPageSource(self):
        head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"
        return head + etree.tostring(self._source()[0], encoding="unicode")

    def getScreenshot(self):
        with self.system as system:
            frame = system.scene.frame
        if frame is None:
            raise Failure(NO_CAPTURE, "unable to capture screen")
        return base64.b64encode(paint.png(frame)).decode()

    def getSettings(self):
        return self.settings

    def updateSettings(self, settings):
        self.settings |= settings

    def findElements(self, using, value):
        assert using == "xpath"
        top, nodes = self._source()
        found = {f"element-{len(self._elements) + at}": nodes[one] for at, one in enumerate(top.xpath(value))}
        self._elements |= found
        return [{ELEMENT: name, "ELEMENT": name} for name in found]

    def clear(self, elementId):
        self.mobile_replaceElementValue(elementId, "")

    def performActions(self, actions):
        """The server sends a move every 5 ms, and nothing during a pause."""
        fingers = [list(_events(source["actions"])) for source in actions]
        track = [
            (moments[0][0] / 1000, tuple(place for _, place in moments if place))
            for moments in zip(*fingers, strict=True)
        ]
        # A view notices a long press by a timer of its own, which the virtual phone runs only on an event.
        held = [(end - 0.001, places) for (start, places), (end, _) in pairwise(track) if places and end - start > 0.1]
        self.system.touches.play(sorted(track + held, key=lambda moment: moment[0]), injected=True)

    def setRotation(self, x, y, z):
        with self.system as system:
            system.config.freeze_rotation(z // 90)
            system.changed()
            if system.config.rotation != z // 90:
                raise Failure(f"Screen rotation cannot be changed to ROTATION_{z} after 2000ms")

    def getLog(self, type):
        lines = self.shell("logcat", "-d", "-v", "threadtime", *self._log_filter).splitlines()
        start = len(lines) - lines[::-1].index(self._logged) if self._logged in lines else 0
        self._logged = lines[-1]
        return [{"timestamp": round(time.time() * 1000), "level": "ALL", "message": line} for line in lines[start:]]

    def startRecordingScreen(self, options):
        return ""

    def stopRecordingScreen(self, options=None):
        return base64.b64encode(b"\0\0\0\x18ftypmp42 moov").decode()

    def mobile_replaceElementValue(self, elementId, text):
        with self.system as system:
            system.log("I", "appium", f"Sending text to element: {text}")
        if not Methods(self.system)._replace_text(self._elements[elementId], text):
            raise Failure(f"Cannot set the element to '{text}'.", "invalid element state", 400)

    def mobile_pressKey(self, keycode, metastate=0):
        with self.system as system:
            system.keys.press(keycode, metastate)

    def mobile_deviceInfo(self):
        with self.system as system:
            return {
                "androidId": system.config.settings["secure"]["android_id"],
                "manufacturer": self.shell("getprop", "ro.product.manufacturer"),
                "model": self.shell("getprop", "ro.product.model"),
                "apiVersion": str(system.profile.api),
                "realDisplaySize": "{}x{}".format(*system.config.size),
                "displayDensity": system.config.density,
                "locale": system.profile.locale.replace("-", "_").replace("id_", "in_"),
            }

    def mobile_listDisplays(self):
        scale = self.system.config.scale
        metrics = {"density": scale, "scaledDensity": scale * self.system.config.font_scale}
        return [{"id": 0, "isDefault": True, "metrics": metrics}]

    def mobile_listWindows(self, skipScreenshots=False):
        """A window has the title that a screen reader would speak, and not the window manager's."""
        with self.system as system:
            windows = [*system.scene.reachable, *system.scene.elsewhere]
            return [
                {
                    "displayId": window.display,
                    "rect": dict(zip(("left", "top", "right", "bottom"), window.box, strict=True)),
                    "packageName": window.package,
                    "type": WINDOW_TYPES.get(window.kind, 3),
                    "title": "An app" if window.kind == "BASE_APPLICATION" else None,
                    "layer": len(windows) - place,
                    "isFocused": window is system.scene.focus,
                }
                for place, window in enumerate(windows)
            ]

    def _front(self):
        dump = self.shell("dumpsys", "window", "displays" if self.system.profile.api >= 29 else "windows")
        found = re.search(r"mFocusedApp.+Record\{.*\s([^\s/}]+)/([^\s/},]+)", dump)
        return found.groups() if found else (None, None)

    def mobile_getCurrentPackage(self):
        return self._front()[0]

    def mobile_getCurrentActivity(self):
        return self._front()[1]

    def mobile_isLocked(self):
        return self.system.locked or not self.system.awake

    def mobile_unlock(self):
        self.shell("input keyevent 224; wm dismiss-keyguard")

    def mobile_isAppInstalled(self, appId):
        return "package:" in self.shell(f"pm path {appId} || echo")

    def mobile_queryAppState(self, appId):
        return 3 if appId in self.system.processes else 1

    def mobile_terminateApp(self, appId, timeout=500):
        self.shell("am", "force-stop", appId)

    def mobile_clearApp(self, appId):
        self.shell("pm", "clear", appId)

    def mobile_removeApp(self, appId):
        self.shell(f"pm uninstall {appId} || echo")

    def mobile_installApp(self, appPath, replace=True, allowTestPackages=False):
        with open(appPath, "rb") as apk:  # noqa: PTH123
            self.system.files["/data/local/tmp/app.apk"] = apk.read()
        self.shell("pm", "install", "-r", "/data/local/tmp/app.apk")

    def mobile_activateApp(self, appId):
        intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER"
        self.shell("am", "start-activity", intent, "-f", "0x10200000", "-n", self.system.apps[appId].component)

    def mobile_startActivity(self, component, flags, extras):
        words = [word for kind, name, value in extras for word in (f"--e{kind}", name, value)]
        return self.shell("am", "start-activity", "-n", component, *words, "-f", flags)

    def mobile_deepLink(self, url, waitForLaunch=True, package=""):
        quoted = "'" + url.replace("'", "'\\''") + "'"
        if "unable to resolve" in (
            said := self.shell("am start -a android.intent.action.VIEW -d", quoted, package, "2>&1")
        ):
            raise Failure(f"Error attempting to start URI. Original error: {said}")

    def mobile_getPermissions(self, type, appPackage):
        dump = self.shell("dumpsys", "package", appPackage)
        if type == "requested":
            return re.search(r"requested permissions:\n((?: +[\w.]+\n)*)", dump)[1].split()
        return re.findall(rf"([\w.]+): granted={'true' if type == 'granted' else 'false'}", dump)

    def mobile_changePermissions(self, permissions, appPackage, action):
        for name in permissions:
            try:
                self.shell("pm", action, appPackage, name)
            except Failure as failure:
                if "not a changeable permission type" not in str(failure):
                    raise

    def mobile_getUiMode(self, mode):
        return self.shell("cmd", "uimode", mode).rpartition(" ")[2]

    def mobile_setUiMode(self, mode, value):
        self.shell("cmd", "uimode", mode, value)

    def mobile_getConnectivity(self, services):
        return {name: self.shell("settings get global", RADIOS[name]) in ("1", "2") for name in services}

    def mobile_setConnectivity(self, **radios):
        for name, on in radios.items():
            command = "cmd connectivity airplane-mode" if name == "airplaneMode" else f"svc {name}"
            self.shell(command, "enable" if on else "disable")

    def mobile_setGeolocation(self, latitude, longitude):
        self.system.services.test_providers["gps"] = latitude, longitude

    def mobile_resetGeolocation(self):
        self.system.services.test_providers.clear()

    def mobile_pushFile(self, remotePath, payload):
        self.system.files[remotePath] = base64.b64decode(payload)

    def mobile_deleteFile(self, remotePath):
        return self.system.files.pop(remotePath, None) is not None

    def mobile_getClipboard(self):
        return base64.b64encode((self.system.clipboard or "").encode()).decode()

    def mobile_setClipboard(self, content, contentType):
        with self.system as system:
            system.clipboard = base64.b64decode(content).decode()

    def mobile_broadcast(self, action):
        return self.shell("am", "broadcast", "-a", action)

    def mobile_statusBar(self, command):
        return self.shell("cmd", "statusbar", {"expandNotifications": "expand-notifications"}.get(command, command))

    def mobile_getNotifications(self):
        with self.system as system:
            posted = [(one, False) for one in system.services.posted] + [(one, True) for one in system.services.past]
        return {
            "statusBarNotifications": [
                {"packageName": one.package, "notification": {"title": one.title, "text": one.text}, "isRemoved": gone}
                for one, gone in posted
            ]
        }


def _events(actions):
    """Each event of one finger: its time in ms, and where the finger is, or None once it has lifted."""
    now, place, down = 0, None, False
    for action in actions:
        if action["type"] == "pointerMove":
            start, place, steps = place, (action["x"], action["y"]), action["duration"] // STEP_MS
            for step in range(1, steps + 1) if down else ():
                yield (
                    now + step * STEP_MS,
                    tuple(round(a + (b - a) * step / steps) for a, b in zip(start, place, strict=True)),
                )
        elif action["type"] != "pause":
            down = action["type"] == "pointerDown"
            yield now, place if down else None
        now += action.get("duration", 0)

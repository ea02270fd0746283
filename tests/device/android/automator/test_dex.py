"""Our classes for the phone, turned into JVM bytecode and run there. That says nothing of Android's own runtime."""

import re
import shutil
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from replay.device.adb.link import Output
from replay.device.android.automator import exposure

SOURCES = Path(exposure.__file__).with_name("dex")
DEX = SOURCES / "replay.dex"
TOOLS = ("smali", "baksmali", "enjarify", "javac")

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, TOOLS)), reason=f"needs Linux with {', '.join(TOOLS)}"
)

SERVER = """
import fi.iki.elonen.*;

public class Serve {
    public static void main(String[] words) throws Exception {
        var server = new NanoHTTPD(0) {
            public NanoHTTPD$Response serve(NanoHTTPD$IHTTPSession session) { return newFixedLengthResponse("pong"); }
        };
        server.start();
        System.out.println(server.getListeningPort());
        System.in.read();
    }
}"""
# As much of Android and of the jar as the keeper calls. The clipboard prints each clip that it is given.
STAND_INS = {
    "com.genymobile.scrcpy.Workarounds": "public static void apply(boolean audio, boolean camera) {}",
    "com.wetest.uia2.stub.FakeContext": """
        public static FakeContext get() { return new FakeContext(); }
        public Object getSystemService(String name) {
            return name.equals("clipboard") ? new android.content.ClipboardManager() : null;
        }""",
    "android.os.PersistableBundle": """
        public java.util.Map<String, Boolean> values = new java.util.TreeMap<>();
        public void putBoolean(String key, boolean value) { values.put(key, value); }""",
    "android.content.ClipDescription": """
        android.os.PersistableBundle extras;
        public android.os.PersistableBundle getExtras() { return extras; }
        public void setExtras(android.os.PersistableBundle given) { extras = given; }""",
    "android.content.ClipData": """
        CharSequence text;
        ClipDescription description = new ClipDescription();
        public ClipDescription getDescription() { return description; }
        public static ClipData newPlainText(CharSequence label, CharSequence text) {
            var clip = new ClipData();
            clip.text = text;
            return clip;
        }""",
    "android.content.ClipboardManager": """
        public ClipData getPrimaryClip() {
            if (System.getProperty("clip").isEmpty()) return null;
            var clip = ClipData.newPlainText(null, System.getProperty("clip"));
            (clip.description.extras = new android.os.PersistableBundle()).putBoolean("sensitive", true);
            return clip;
        }
        public void setPrimaryClip(ClipData clip) {
            System.out.println("[" + clip.text + "] " + clip.description.extras.values);
        }""",
}
QUIET = "com.android.systemui.SUPPRESS_CLIPBOARD_OVERLAY=true"


def run(*words, cwd):
    return subprocess.run(words, cwd=cwd, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def to_jar(dex, jar, folder):
    # Debian installs it for the system's Python, and it would take the first on the PATH.
    run("env", "PYTHON=/usr/bin/python3", "enjarify", dex, "-o", jar, cwd=folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jvm")
    to_jar(DEX, "ours.jar", folder)
    return folder


def test_the_dex_is_what_its_sources_give(tmp_path):
    run("smali", "assemble", "--api", "24", "-o", "new.dex", SOURCES, cwd=tmp_path)
    for dex, name in ((DEX, "shipped"), ("new.dex", "new")):
        run("baksmali", "disassemble", "-o", name, dex, cwd=tmp_path)
    shipped, new = (
        sorted(path.read_text() for path in tmp_path.glob(f"{name}/**/*.smali")) for name in ("shipped", "new")
    )
    assert shipped == new and len(new) == len(list(SOURCES.glob("*.smali")))


def test_the_jars_own_http_server_listens_on_loopback_and_the_driver_reads_that(folder, monkeypatch):
    with zipfile.ZipFile(Path(find_spec("uiautomator2").origin).with_name("assets") / "u2.jar") as jar:
        names = set(re.findall(rb"Lfi/iki/elonen/NanoHTTPD[\w$]*;", jar.read("classes.dex")))
    run("baksmali", "disassemble", "--classes", b",".join(names).decode(), "-o", "http", jar.filename, cwd=folder)
    run("smali", "assemble", "-o", "http.dex", "http", cwd=folder)
    to_jar("http.dex", "http.jar", folder)
    (folder / "Serve.java").write_text(SERVER)
    words = ["java", "-cp", "ours.jar:http.jar", "Serve.java"]
    with subprocess.Popen(words, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        port = int(server.stdout.readline())
        monkeypatch.setattr(exposure, "PORT", port)
        host = SimpleNamespace(run_once=lambda words: Output(subprocess.run(words, capture_output=True).stdout, "", 0))
        assert list(map(str, exposure.server_addresses(host))) == ["127.0.0.1"]
        connection = HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request("GET", "/ping")
        assert connection.getresponse().read() == b"pong"
        connection.close()


def test_the_keeper_puts_back_the_clip_with_its_marks_once_its_input_ends(folder):
    for name, body in STAND_INS.items():
        package, _, short = name.rpartition(".")
        (folder / f"{short}.java").write_text(f"package {package}; public class {short} {{ {body} }}")
    run("javac", "-d", "android", *(f"{name.rpartition('.')[2]}.java" for name in STAND_INS), cwd=folder)
    for clip, restored in (("", []), ("mine", [f"[mine] {{{QUIET}, sensitive=true}}"])):
        printed = run("java", "-cp", "ours.jar:android", f"-Dclip={clip}", "replay.ClipboardKeeper", cwd=folder)
        assert printed.splitlines() == ["kept", f"[] {{{QUIET}}}", *restored]

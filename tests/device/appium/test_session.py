"""Requests that fail, sessions that end, and what must never be shown."""

import logging
import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from replay import virtual
from replay.base.errors import DeliveryUnknown, DeviceError
from replay.device import actions
from replay.device.appium import session
from replay.device.leases import Busy
from tests.device.appium.servers import HangUp
from tests.device.appium.uiautomator2 import Failure
from tests.rig import eventually

KEY = "k3y-0f-the-cl0ud"


def raising(error):
    def hook():
        raise error

    return hook


UNCONFIRMED = Failure("Unable to perform W3C actions", "invalid element state", 400)


@pytest.mark.parametrize(
    "mishap", [raising(HangUp()), raising(Failure("Bad Gateway", "", 502)), raising(UNCONFIRMED), lambda: time.sleep(3)]
)
def test_an_action_with_no_answer_is_never_sent_again(lab, mishap):
    server, device = lab.serve(), lab.open()
    device.session.timeouts = session.Timeouts(call=2)
    server.after["performActions"] = mishap
    with pytest.raises(DeliveryUnknown):
        device.perform(actions.Tap((5, 500)))
    assert server.commands.count("performActions") == len(lab.phone.actions) == 1


def test_what_certainly_was_not_done_is_sent_again(lab):
    server, device = lab.serve(), lab.open()
    server.before["performActions"] = raising(Failure("Too many requests", "", 429))
    server.before["getPageSource"] = raising(HangUp())
    device.perform(actions.Tap((5, 500)))
    assert len(lab.phone.actions) == 1


def test_a_lost_answer_is_settled_by_the_screen_and_a_lost_session_is_device_trouble(lab):
    server, _ = lab.serve(), lab.open()
    steps = "- launch\n- tap: {id: guest}\n  expect: {appears: Shop}"
    server.after = dict.fromkeys(("mobile_activateApp", "performActions"), raising(HangUp()))
    assert lab.play(steps).status == "passed" and len(lab.phone.actions) == 1
    result = lab.play(steps, watch=server.lose_sessions)
    assert (result.status, result.failure.exit_status) == ("device trouble", 3) and "is lost" in result.failure.reason
    assert len(server.capabilities) == 1
    assert lab.play("- launch").status == "passed" and len(server.capabilities) == 2


def test_a_person_is_told_of_a_lost_session_and_then_gets_a_new_one(lab):
    server, device = lab.serve(), lab.open(attended=True)
    server.lose_sessions()
    with pytest.raises(DeviceError, match="is lost"):
        device.read(pixels=False)
    assert device.read(pixels=False).roots and len(server.sessions) == 1


def test_a_late_answer_about_a_lost_session_does_not_lose_the_next_one(lab):
    server, device = lab.serve(), lab.open()
    asked, renewed = threading.Event(), threading.Event()

    def answer_late():
        asked.set()
        renewed.wait(30)
        raise Failure("A session is either terminated or not started", "invalid session id", 404)

    server.before["getScreenshot"] = answer_late
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(device.reader.picture)
        assert asked.wait(30)
        device.session.start({})
        renewed.set()
        assert "is lost" in str(late.exception())
    assert device.session.call("GET", "/source")


def test_a_session_is_ended_when_its_start_fails_or_is_interrupted(lab):
    server = lab.serve(lacks=["mobile_deviceInfo"])
    with pytest.raises(DeviceError, match="does not take this command"):
        lab.open()
    server.before["createSession"] = lambda: (os.kill(os.getpid(), signal.SIGINT), threading.Event().wait(0.3))
    with pytest.raises(KeyboardInterrupt):
        lab.open()
    assert server.commands.count("createSession") == server.commands.count("deleteSession") == 2


def test_an_idle_session_is_kept_alive_but_a_rented_one_not_for_ever(lab, monkeypatch):
    monkeypatch.setattr(session, "_HEARTBEAT_SECONDS", 0.05)
    lab.configure('capabilities."sauce:options" = {}')
    server, device = lab.serve(), lab.open()
    assert eventually(lambda: server.commands.count("getSettings") >= 2)
    monkeypatch.setattr(session, "_LONGEST_IDLE", 0)
    assert eventually(lambda: not server.sessions)
    with pytest.raises(DeviceError, match="with nothing to do"):
        device.read(pixels=False)


def test_one_phone_has_one_session_at_a_time(lab):
    server = lab.serve("phone", "small")
    lab.open(f"{server.name}#phone"), lab.open(f"{server.name}#small")
    with pytest.raises(Busy):
        lab.open(f"{server.name}#small", wait=0)
    assert len(server.sessions) == 2


def test_each_way_of_not_getting_a_session_names_its_fix(lab, monkeypatch):
    server = lab.serve(credentials=f"user:{KEY}", path="/wd/hub")
    with socket.socket() as unused, pytest.raises(DeviceError, match=r"cannot be reached.*Start the server"):
        unused.bind(("127.0.0.1", 0))
        lab.open(f"appium://127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(DeviceError, match=r"HTTP 401\). Set REPLAY_APPIUM_USER"):
        lab.open()
    monkeypatch.setenv("REPLAY_APPIUM_USER", "user")
    monkeypatch.setenv("REPLAY_APPIUM_KEY", KEY)
    with pytest.raises(DeviceError, match="usually /wd/hub"):
        lab.open(server.name.removesuffix("/wd/hub"))
    assert lab.open().traits.size == lab.phone.profile.size


def test_a_redirect_is_not_followed_with_the_credentials(lab):
    elsewhere, server = lab.serve(), lab.serve()
    server.RequestHandlerClass = type("Redirecting", (server.RequestHandlerClass,), {"do_POST": redirect(elsewhere)})
    with pytest.raises(DeviceError, match="redirects to another address"):
        lab.open()


def redirect(server):
    def answer(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.send_response(302)
        handler.send_header("Location", f"http://127.0.0.1:{server.server_port}/session")
        handler.send_header("Content-Length", "0")
        handler.end_headers()

    return answer


def test_no_secret_reaches_an_error_or_a_log(lab, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("TOKEN", KEY)
    lab.configure('capabilities."lab:token" = "${env:TOKEN}"')
    name = lab.serve(path=f"/{KEY}").name.replace(KEY, "${env:TOKEN}")
    with pytest.raises(DeviceError, match=r"not in the list.*••••") as refusal:
        lab.open(f"{name}#absent")
    device = lab.open(name)
    assert lab.play("- launch\n- type: typed-in-private\n  into: Email").status == "passed"
    log = device.logcat()
    assert virtual.PACKAGE in log
    shown = f"{refusal.value} {device.name} {log} {caplog.text}"
    assert KEY not in shown and "typed-in-private" not in shown

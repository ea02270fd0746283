"""A video is unmasked, so none may stay on the phone."""

import threading

from replay import virtual
from tests.rig import eventually


def clips(phone):
    return [path for path in phone.files if path.endswith(".mp4")]


def test_the_phone_deletes_it_when_the_run_is_killed(connect):
    device, phone = connect()
    device.controls.film()
    assert eventually(lambda: clips(phone))
    device.link.close()
    assert eventually(lambda: not clips(phone) and not phone.shop.system.programs, 10)


def test_what_outlasts_a_restart_of_the_phone_goes_when_it_is_next_opened(connect):
    phone = virtual.start("phone")
    phone.shop.system.files["/data/local/tmp/replay-video/1f/0.mp4"] = b"moov"
    connect(phone)
    assert clips(phone) == []


def test_one_video_does_not_take_the_next_with_it(connect):
    device, phone = connect()
    for _ in range(2):
        recorder = device.controls.film()
        assert eventually(lambda: clips(phone))
        assert (len(recorder.stop(keep=True)), clips(phone)) == (1, [])


def test_a_closed_virtual_phone_has_no_thread_left_in_the_encoder(connect):
    earlier = set(threading.enumerate())
    device, phone = connect()
    device.controls.film()
    assert eventually(lambda: clips(phone))
    phone.close()
    assert [thread for thread in set(threading.enumerate()) - earlier if thread.name == "virtual-service"] == []
    device.link.close()

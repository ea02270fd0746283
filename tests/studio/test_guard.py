"""Only the studio's own page, with the token, may drive the phone."""

import json
from http.client import HTTPConnection

HOME = json.dumps({"key": "home"})


def request(studio, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", studio.port, timeout=60)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_a_request_without_the_token_or_from_another_page_does_nothing(serve):
    studio, phone = serve()
    token = {"Authorization": f"Bearer {studio.token}"}
    refused = [
        request(studio, "/"),
        request(studio, "/?token=wrong"),
        request(studio, "/api/press", HOME),
        request(studio, f"/api/press?token={studio.token}", HOME),
        request(studio, "/api/press", HOME, Origin="http://other.example", **token),
        request(studio, "/api/press", HOME, Host=f"other.example:{studio.port}", **token),
    ]
    assert [status for status, _ in refused] == [403] * len(refused)
    assert phone.actions == []
    assert request(studio, f"/?token={studio.token}")[0] == 200
    assert request(studio, "/api/press", HOME, **token)[0] == 200
    assert [action.target for action in phone.actions] == ["home"]


def test_a_malformed_request_is_told_its_fault(serve, tmp_path):
    studio, phone = serve()
    for name, body, fault in [
        ("press", "{", "not JSON"),
        ("press", "[]", "a JSON object"),
        ("press", '{"key": "reboot"}', "must be one of"),
        ("gesture", '{"kind": "tap", "frame": 999, "point": [1, 1]}', "has changed since"),
        ("begin", '{"name": "../out", "app": "com.example.shop", "mode": "keep"}', "../out"),
        ("undo", "{}", "no scenario is open"),
    ]:
        status, answer = request(studio, f"/api/{name}", body, Authorization=f"Bearer {studio.token}")
        assert status == 400 and fault in json.loads(answer)["error"], answer
    assert (phone.actions, list(tmp_path.rglob("*.yaml"))) == ([], [])

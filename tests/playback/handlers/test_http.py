import json
import socket

import pytest


def test_it_seeds_and_keeps_the_answer(play, server):
    result = play(
        """
        - http: ${url}/users
          query: {for: "${name}"}
          json: {name: "${name}", age: 7, zip: "007", on: true, tags: [1.5, null]}
          status: 201
          into: made
          timeout: 20
        - assert_true:
            variables: {made.status: 201, made.json.name: "${name}", "made.json.tags[0]": "1.5", made.json.on: "true"}
        - {http: "${url}/moved", into: made, timeout: 20}
        - assert_true: {variables: {made.body: café, made.headers.content-type: text/plain; charset=latin-1}}
        - {http: "${url}/nothing", status: [404, 410], timeout: 20}
        - type: ${made.json.name}
        """,
        variables={"url": server.url, "name": 'A&B "C"'},
    )
    post = server.requests[0]
    assert (post.method, post.path, post.headers["Content-Type"]) == (
        "POST",
        "/users?for=A%26B+%22C%22",
        "application/json",
    )
    assert json.loads(post.body) == {"name": 'A&B "C"', "age": 7, "zip": "007", "on": True, "tags": [1.5, None]}
    assert "${made.json.name} has no value" in result.failure.reason


@pytest.mark.parametrize(
    ("path", "seconds", "message"),
    [
        ("/hang", 0.5, "got no whole answer within 0.5 s"),
        ("/trickle", 0.5, "got no whole answer within 0.5 s"),
        ("/garbage", 20, "the answer is malformed"),
        ("/cut", 20, "was cut off"),
        ("/silent", 20, "was cut off"),
        ("/not-json", 20, "is announced as JSON, and is malformed at line 1, column 8"),
        ("/deep", 20, "is announced as JSON, and is malformed"),
        ("/huge", 20, "longer than the limit of 10,000,000 bytes"),
        ("/circle", 20, "redirected more than 10 times"),
        ("/nothing", 20, "answered with the status 404"),
    ],
)
def test_a_bad_answer_fails_the_step_and_the_run_goes_on(play, server, path, seconds, message):
    result = play(f"steps: [{{http: '{server.url}{path}', timeout: {seconds}}}]\nteardown: [assign: {{a: b}}]")
    assert message in result.failure.reason
    assert (result.status, result.steps[-1].status) == ("failed", "passed")
    assert len(server.requests) <= 1 or path == "/circle"


def test_a_redirect_does_not_post_again(play, server):
    assert play(f"- {{http: '{server.url}/moved', body: one order, timeout: 20}}").failure is None
    assert [(request.method, request.body) for request in server.requests] == [("POST", "one order"), ("GET", "")]


def test_an_address_that_cannot_work_is_named(play, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "nothing answers there" in play(f"- {{http: '{url}', timeout: 20}}").failure.reason
    assert "must start with http://" in play(f"- http: file://{settings.scenarios}/test.yaml").failure.reason


def test_secrets_stay_masked(play, server, monkeypatch):
    monkeypatch.setenv("KEY", "Key-88hQz1Lm")
    result = play(
        f"""
        - {{http: "{server.url}/users", json: {{}}, into: user, timeout: 20}}
        - http: {server.url}/nothing?key=${{env:KEY}}
          headers: {{Authorization: "${{user.json.token}}"}}
          timeout: 20
        """
    )
    assert server.requests[1].headers["Authorization"] == server.users[1]["token"]
    assert result.failure.seen.count("••••") == 2 and "Zq81" not in repr(result) and "88hQ" not in repr(result)
    monkeypatch.setenv("KEY", "Key-88hQz1Lm?3x")
    assert "88hQ" not in repr(play(f"- {{http: '{server.url}/silent/${{env:KEY}}', timeout: 20}}"))

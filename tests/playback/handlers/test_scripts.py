"""The `script` step and condition. The expected values are those of Maestro's GraalJS engine."""

import json
import threading
from functools import partial

import pytest

from replay.base.errors import BadFile
from replay.playback.handlers.scripts import fakes
from replay.playback.handlers.scripts.engine import Engine
from replay.scenario.check import preflight


@pytest.fixture
def play(play):
    return partial(play, using={"timeout": 20})


@pytest.fixture
def run(play):
    """Each text is a script, and anything else a step."""

    def run(*steps, teardown=(), **options):
        def listed(steps):
            return json.dumps([{"script": step} if isinstance(step, str) else step for step in steps])

        return play(f"steps: {listed(steps)}\nteardown: {listed(teardown)}", **options)

    return run


def true(code):
    return {"assert_true": {"script": code}}


def has(**values):
    return {"assert_true": {"variables": values}}


def test_helpers_on_output_outlast_their_script_and_its_declarations_do_not(run, settings):
    (settings.scenarios / "utils.js").write_text("const twice = (n) => n * 2; leaked = 1\noutput.utils = {twice, TAG}")
    result = run(
        {"script": "utils.js", "arguments": {"TAG": "t"}},
        "const twice = 0; output.user = {n: output.utils.twice(2), tags: ['a'], no: null}; output.user.self = output",
        true("output.user.n === 4 && output.utils.TAG === 't' && !twice && !leaked && TAG === undefined"),
        has(**{"output.user.n": "4", "output.user.tags[0]": "a", "output.user.tags.length": "1"}),
        {"increase": "output.user.n"},
        {"assign": {"maestro.copiedText": "hi", "row.cells[0]": "c", "row.cells.length": "1"}},
        true("output.user.n === 5 && maestro.copiedText == 'hi' && maestro.platform == 'android'"),
        {"script": "row.cells.map(cell => ({cell}))", "into": "made"},
        has(**{"made": '[{"cell":"c"}]', "made[0].cell": "c"}),
    )
    assert result.failure is None


def test_what_a_sub_flow_takes_from_output_is_gone(run, write):
    write("- script: output.list = ['c']", "flows_shorten")
    result = run(
        "output.list = ['a', 'b']",
        {"run": "flows_shorten.yaml"},
        true("output.list.join() == 'c'"),
        {"type": "${output.list[1]}"},
    )
    assert "${output.list[1]} has no value" in result.failure.reason


def test_a_value_never_becomes_code_and_code_holds_no_variable(run):
    text = "'); throw 1; ('${x}"
    assert run(true(f"given === {json.dumps(text)} && `${{1 + 1}}` == '2'"), variables={"given": text}).failure is None


def test_a_script_has_no_way_out(run):
    names = "require std os process fetch XMLHttpRequest Java ask host job"
    result = run(true(" && ".join(f"{name} === undefined" for name in names.split())), "import('utils.js')")
    assert "could not load module" in result.failure.reason


def test_an_error_names_the_file_and_line_of_a_helper_and_its_caller(run, settings, monkeypatch):
    monkeypatch.chdir(settings.scenarios)
    (settings.scenarios / "utils.js").write_bytes(b"// Helpers\r\noutput.find = (user) => {\r\n  return user.id.x\r\n}")
    (settings.scenarios / "bad.js").write_text("\n\nlet let = ;")
    result = run("utils.js", "console.log('looking', {for: 1}); output.find({})", teardown=["bad.js"])
    assert result.failure.reason.startswith("utils.js:3: TypeError: ")
    assert "called at test.yaml:3" in result.failure.message
    assert result.steps[1].notes == ('console: looking {"for":1}',)
    assert result.steps[2].failure.reason.startswith("bad.js:3: SyntaxError: ")


@pytest.mark.parametrize(
    ("code", "seconds", "message"),
    [
        ("for (;;) try { while (true) {} } catch {}", 0.3, "did not end within 0.3 s"),
        ("/(a+)+$/.test('a'.repeat(50) + 'b')", 0.3, "did not end within 0.3 s"),
        ("for (;;) console.log('again')", 0.3, "did not end within 0.3 s"),
        ("(function again() { Promise.resolve().then(again) })()", 0.3, "did not end within 0.3 s"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e7))", 60, "limit of 256 MB"),
        ("output.all = []; for (;;) output.all.push(new ArrayBuffer(1e5))", 60, "limit of 256 MB"),
        ("(function deeper() { deeper() })()", 60, "call stack size exceeded"),
        ("(async () => { throw new Error('late') })()", 60, "Error: late"),
        ("http.get(url + '/hang')", 0.3, "/hang got no whole answer within 0.3 s"),
        ("http.get(url + '/hang', {timeout: 100})", 60, "within 0.1 s"),
        ("for (;;) try { http.get(url + '/hang', {timeout: 50}) } catch {}", 0.3, "within 0."),
        ("http.get(url + '/garbage')", 60, "the answer is malformed"),
        ("json(http.get(url + '/not-json').body)", 60, "SyntaxError"),
        ("http.post(url, {body: {a: 1}})", 60, "use JSON.stringify"),
        ("http.post(url, {multipartForm: {a: {filePath: 'test.yaml'}}})", 60, "a script reaches no file"),
        ("faker.starTrek().character()", 60, "faker.starTrek().character is not among"),
    ],
)
def test_a_script_that_goes_wrong_fails_its_step_and_the_run_goes_on(run, server, code, seconds, message):
    steps = "output.id = 7", {"script": code, "timeout": seconds}
    result = run(*steps, teardown=[true("output.id == 7")], variables={"url": server.url})
    assert [step.status for step in result.steps] == ["passed", "failed", "passed"]
    assert message in result.failure.reason and "test.yaml:3: " in result.failure.reason
    assert result.status == "failed"


def test_requests_are_as_in_maestro(run, server):
    result = run(
        "output.made = http.post(url + '/users', {headers: {'X-Try': 1}, body: JSON.stringify({name: 'Zoë'})})",
        true("output.made.ok && output.made.status === 201 && json(output.made.body).name == 'Zoë'"),
        true("output.made.headers['content-type'] == 'application/json'"),
        true("!http.request(url + '/nothing', {method: 'PUT', multipartForm: {a: 'b'}}).ok"),
        variables={"url": server.url},
    )
    post, put = server.requests
    assert (result.failure, post.headers["X-Try"], post.headers["Content-Type"]) == (None, "1", None)
    assert put.method == "PUT" and 'name="a"\r\n\r\nb' in put.body


def test_test_data_repeats_with_its_seed(run, monkeypatch):
    calls = "faker.name().firstName(), faker.number().digits(5), Math.random(), faker.expression(RANGE)"
    variables = {"RANGE": "#{number.numberBetween '3' '4'}"}

    def made(seed):
        monkeypatch.setenv("REPLAY_SEED", seed)
        return run(f"console.log({calls})", variables=variables).steps[0].notes[1].split()[1:]

    first = made("1")
    assert first == made("1") != made("2") and len(first[1]) == 5 and first[3] == "3"


def test_each_listed_provider_gives_a_value():
    from faker import Faker

    fake = Faker("en_US")
    assert all(fakes.fake_value(fake, *name.split("."), []) for name in fakes._NAMES)


def test_secrets_stay_masked(run, monkeypatch):
    monkeypatch.setenv("MAESTRO_API", "Env-71xKqp0Zw")
    monkeypatch.setenv("OTHER", "unseen")
    result = run(
        {"script": "console.log(output.made = 'Made-' + 'q8Lw2Zr7')", "secret": True},
        "output.token = 'Tok-' + 'v5Nn3Yb1'; console.log(MAESTRO_API.slice(2), output.token, OTHER)",
        "throw new Error(output.made)",
    )
    assert result.steps[1].notes == ("console: •••• •••• undefined",)
    assert result.failure.reason.endswith("Error: ••••") and result.steps[0].notes == ()


def test_a_stopped_run_ends_an_endless_script_and_its_process(run, monkeypatch):
    stop, processes, converse = threading.Event(), [], Engine._converse
    monkeypatch.setattr(Engine, "_converse", lambda *a: (processes.append(a[0]._process), stop.set(), converse(*a)))
    assert run("for (;;) {}", stop=stop).status == "interrupted"
    assert processes[0].poll() is not None


def test_a_missing_engine_is_named_before_the_first_step(write, settings, monkeypatch):
    monkeypatch.setattr(preflight, "find_spec", lambda name: None)
    with pytest.raises(BadFile, match=r"pip install 'android-replay\[scripts\]'"):
        preflight.preflight(write("- {press: back, when: {script: '1'}}"), settings)


def test_a_check_points_out_a_script_that_cannot_be_parsed_and_runs_none(write, settings):
    (settings.scenarios / "bad.js").write_text("for (;;) {}\nlet let = ;")
    scenario = write("- script: bad.js\n- script: 'for (;;) {}'\n- assert_true: {script: 'a =='}")
    in_file, in_step = preflight.warnings_for([(scenario, settings, {})], [])
    assert "bad.js:2: SyntaxError" in in_file and "test.yaml:5:3: SyntaxError" in in_step

"""One suite for several builds of the app."""

from dataclasses import replace

import pytest

from replay.base.errors import BadFile
from replay.results.summary import failure_text, summary_lines
from replay.scenario.load import load_scenario, parse_step
from replay.scenario.write import dump_step
from tests.playback.scripted import APP, label
from tests.record.notes import start
from tests.runner.builds import Phone

STAGING = f"{APP}.staging"


@pytest.fixture
def device():
    return Phone()


@pytest.fixture
def write(settings):
    """The files name their own apps."""

    def write(text, name="test"):
        (settings.scenarios / f"{name}.yaml").write_text(text)
        return load_scenario(settings.scenarios / f"{name}.yaml")

    return write


@pytest.fixture(autouse=True)
def login(settings):
    """A recorded sub-flow, in which the recorder has written the production package."""
    return start(settings, "Open notes").recorder.path


def configure(settings, line):
    (settings.root / "pyproject.toml").write_text(f"[tool.android-replay]\n{line}\n")


@pytest.mark.parametrize(
    ("header", "setting", "options", "build"),
    [
        ("app: ${app}", "", {"var": [("app", STAGING)]}, STAGING),
        ("app: ${app}", f'variables = {{app = "{STAGING}"}}', {}, STAGING),
        (f"app: {APP}", "", {"app": "org.other.qa"}, "org.other.qa"),
        ("", "", {"app": "org.other.qa"}, "org.other.qa"),
        (f"app: {APP}", f'app = "{STAGING}"', {}, STAGING),
        (f"app: {APP}", f'app = "{STAGING}"', {"app": APP}, APP),
        ("app: com.example.qa", f'builds = ["{APP}", "com.example.qa"]', {}, "com.example.qa"),
        (f"app: {APP}", f'builds = ["{APP}"]', {"app": "org.other.qa"}, "org.other.qa"),
    ],
)
def test_the_chosen_build_is_driven_in_sub_flows_too(run, device, settings, header, setting, options, build):
    configure(settings, setting)
    steps = f"steps:\n- run: flow.yaml\n- assert_app: {APP}\n- {{launch: restart, app: {APP}}}"
    (result,) = run(f"{header}\n{steps}", strict=True, **options).results
    assert (result.status, result.app, device.launched) == ("passed", build, [build, build])
    assert f"Tested {build} 1.9" in summary_lines([result])


@pytest.mark.parametrize(
    ("header", "options"), [(f"app: {STAGING}", {}), ("app: ${app}", {"var": [("app", "com.example.qa")]})]
)
def test_a_package_that_may_be_another_build_stops_the_test_before_it_is_touched(run, device, header, options):
    (result,) = run(f"{header}\nsteps: [run: flow.yaml]", **options).results
    assert (result.status, device.launched) == ("failed", [])
    assert APP in result.failure.reason and "`builds`" in result.failure.reason


@pytest.mark.parametrize(
    ("own", "setting", "options"),
    [("com.example.mail", "", {}), ("org.mail", "", {"app": "org.mail.qa"}), (STAGING, 'builds = ["org.x"]', {})],
)
def test_a_sub_flow_of_another_app_drives_that_app(run, device, settings, own, setting, options):
    configure(settings, setting)
    assert run(f"app: {own}\nsteps: [launch, run: flow.yaml]", **options).exit_status == 0
    assert device.launched == [options.get("app", own), APP]


OVERRIDDEN = f"""
app: {APP}
variables: {{flavour: free}}
steps:
  - assert_visible: old
    overrides:
      - {{variables: {{flavour: paid}}, assert_visible: paid}}
      - {{device: {{app_version: {{regex: .*-beta}}}}, assert_visible: beta}}
      - {{device: {{min_app_version: 1.10, max_app_version: 2}}, assert_visible: new}}
"""


@pytest.mark.parametrize(
    ("version", "flavour", "shown"),
    [
        ("1.9", "free", "old"),
        ("1.10", "free", "new"),
        ("v2.9.1", "free", "new"),
        ("3", "free", "old"),
        ("1.10-beta", "free", "beta"),
        ("1.10", "paid", "paid"),
    ],
)
def test_an_override_knows_the_apps_version_and_variables(run, device, version, flavour, shown):
    device.version = version
    device.show(label(shown))
    assert run(OVERRIDDEN, var=[("flavour", flavour)]).exit_status == 0


def test_a_version_that_cannot_be_compared_is_an_error(run, device):
    device.version = "null"
    assert "not installed" in run(OVERRIDDEN).results[0].failure.reason


def test_an_override_is_written_as_it_was_read_and_needs_a_filter(write):
    (step,) = write(OVERRIDDEN).steps
    assert parse_step(dump_step(step)) == replace(step, place=None)
    with pytest.raises(BadFile, match="needs `device` or `variables`"):
        parse_step("{tap: a, overrides: [{tap: b}]}")


def test_a_failure_names_the_build_the_commit_and_the_variables_but_no_secret(run, settings, git, monkeypatch):
    git(settings.root, "init")
    git(settings.root, "commit", "--allow-empty", "-m", "first")
    monkeypatch.setenv("LOGIN", "hunter2-hunter2")
    configure(settings, 'variables = {server = "eu", user = "${env:LOGIN}"}')
    text = f"app: {APP}\nowner: payments\nlinks: [SHOP-12]\nsteps: [tap: Missing]"
    (result,) = run(text, var=[("server", "us"), ("api_token", "abc123")]).results
    assert result.commit == git(settings.root, "rev-parse", "HEAD").strip()
    assert result.variables == {"server": "us", "user": "${env:LOGIN}", "api_token": result.variables["api_token"]}
    story = failure_text(result)
    assert all(part in story for part in (f"app: {APP} 1.9", result.commit[:10], "owner: payments", "SHOP-12"))
    assert "abc123" not in story + str(result)

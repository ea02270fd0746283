"""What a project's files become, with no device."""

import pytest


def collected(project, *options):
    result = project.runpytest_subprocess("--collect-only", "-q", "--strict-markers", *options)
    return [line.partition("::")[2] for line in result.outlines if "::" in line]


def test_rows_configurations_and_devices_are_parameters_and_tags_are_marks(project):
    scenarios = project.path / "scenarios"
    (scenarios / "flows").mkdir()
    (scenarios / "flows" / "shared.yaml").write_text("steps: [stop: com.example.shop]")
    (scenarios / "search.yaml").write_text("data: [{word: lamp}, {word: tent}]\nsteps:\n  - assert_visible: ${word}\n")
    assert collected(project, "--replay-device=virtual:phone", "--replay-device=virtual:small") == [
        *("opens[virtual:phone]", "search[lamp-virtual:phone]", "search[tent-virtual:phone]"),
        *("opens[virtual:small]", "search[lamp-virtual:small]", "search[tent-virtual:small]"),
    ]
    with (project.path / "pyproject.toml").open("a") as settings:
        settings.write("matrix = [{}, {dark = true}]\n")
    light, dark = collected(project, "-m", "smoke")
    assert light.startswith("opens") and "dark" in dark and "dark" not in light


def test_a_malformed_scenario_is_one_message_with_its_place(project):
    (project.path / "scenarios" / "opens.yaml").write_text("steps:\n  - tapp: OK\n")
    result = project.runpytest_subprocess()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*opens.yaml:2:5: *tapp*`tap`*"])
    result.stdout.no_fnmatch_line("*Traceback*")


def test_a_suite_that_does_not_use_the_plugin_loads_nothing_heavy(pytester):
    pytester.makefile(".yaml", other="not: ours")
    pytester.makepyfile(
        """
        import sys

        def test_idle():
            assert not {"adbutils", "cv2", "lxml", "numpy", "PIL", "yaml", "replay.plugin.suite"} & set(sys.modules)
        """
    )
    pytester.runpytest_subprocess("-p", "no:allure_pytest", "-p", "no:hypothesispytest").assert_outcomes(passed=1)

"""JUnit XML, with one suite for each device."""

import posixpath
from xml.etree.ElementTree import Element, SubElement, tostring

from replay.base.text import printable
from replay.playback.events import ScenarioResult
from replay.reporters import FinishedRun, Reporter
from replay.results import summary
from replay.results.records import relative_path

_TAGS = {"failed": "failure", "device trouble": "error", "interrupted": "error"}
_TAGS |= dict.fromkeys(("not run", "skipped", "xfailed"), "skipped")


class JunitReporter(Reporter):
    def finish(self, run: FinishedRun) -> None:
        document = Element("testsuites")
        for device in sorted({result.device for result in run.results}):
            suite = SubElement(document, "testsuite", name=printable(device))
            results = [result for result in run.results if result.device == device]
            suite.extend([self._case(result) for result in results])
            suite.set("time", f"{sum(result.seconds for result in results):.3f}")
            for count, path in {
                "tests": "*",
                "failures": "*/failure",
                "errors": "*/error",
                "skipped": "*/skipped",
            }.items():
                suite.set(count, str(len(suite.findall(path))))
        self.write(tostring(document, "us-ascii").decode())

    def _case(self, result: ScenarioResult) -> Element:
        file = printable(relative_path(result.path, self.settings.root)) if result.path else ""
        name = printable(f"{summary.label(result)} on {result.device}")
        # Jenkins takes what follows the last dot for the class, and the rest for its package.
        group = posixpath.splitext(file)[0].replace(".", "_").replace("/", ".")
        case = Element("testcase", name=name, classname=group, file=file, time=f"{result.seconds:.3f}")
        if found := properties(result):
            holder = SubElement(case, "properties")
            holder.extend([Element("property", name=key, value=printable(text)) for key, text in found])
        if tag := _TAGS.get(result.status):
            reason = printable(result.reason or (result.failure.reason if result.failure else result.status))
            SubElement(case, tag, message=reason).text = summary.failure_text(result)
        if unchecked := summary.unchecked_steps(result):  # Most CI services show this, and no properties.
            lines = [summary.step_totals([result]), *(f"Unchecked: {step}" for step in unchecked)]
            SubElement(case, "system-out").text = "\n".join(map(printable, lines))
        return case


def properties(result: ScenarioResult) -> list[tuple[str, str]]:
    """A test's JUnit properties, the only place in that format for a doubtful pass and for what was tested."""
    flaky = [("flaky", result.earlier_failures[0].message)] if summary.verdict(result) == "flaky" else []
    drift = [("drift", f"step {step.number}, {step.title}") for step in result.steps if step.drift]
    unchecked = [("unchecked", step) for step in summary.unchecked_steps(result)]
    return [*flaky, *drift, *unchecked, *summary.facts(result).items()]

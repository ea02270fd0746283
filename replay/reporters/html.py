"""A copy of the run's report that holds all of its pictures, so that it can be sent."""

from replay.reporters import FinishedRun, Reporter
from replay.results.page import render
from replay.results.reader import read_run


class HtmlReporter(Reporter):
    def finish(self, run: FinishedRun) -> None:
        self.write(render(read_run(run.folder), whole=True))

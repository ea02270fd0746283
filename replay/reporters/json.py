"""The results as one JSON document."""

from replay.reporters import FinishedRun, Reporter
from replay.results.records import results_json


class JsonReporter(Reporter):
    def finish(self, run: FinishedRun) -> None:
        self.write(results_json(run.results, self.settings.root, run.folder))

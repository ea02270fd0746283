"""The results as one JSON document."""

from replay.report.records import results_json
from replay.reporters import FinishedRun, Reporter


class JsonReporter(Reporter):
    def finish(self, run: FinishedRun) -> None:
        self.write(results_json(run.results, self.settings.root, run.folder))

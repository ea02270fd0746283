"""The page that every run has in its folder, and a copy where a path is given."""

from replay.report.page import write_report
from replay.reporters import FinishedRun, Reporter


class HtmlReporter(Reporter):
    def finish(self, run: FinishedRun) -> None:
        page = write_report(run.folder)
        if self.path:
            self.write(page.read_text(encoding="utf-8"))

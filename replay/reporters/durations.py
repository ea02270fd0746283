"""How long each test takes, for `--shard` to balance by."""

from pathlib import Path

from replay.playback.events import GREEN
from replay.reporters import FinishedRun, Reporter
from replay.results.shards import DURATIONS, durations_json, key_of
from replay.scenario.settings import Settings


class DurationsReporter(Reporter):
    def __init__(self, settings: Settings, path: Path | None = None) -> None:
        super().__init__(settings, path or settings.root / DURATIONS)

    def finish(self, run: FinishedRun) -> None:
        seconds: dict[str, float] = {}
        for result in run.results:
            if result.status in GREEN:
                key = key_of(result.path, result.name, result.variant, self.settings.root)
                seconds[key] = max(seconds.get(key, 0.0), result.seconds)
        self.write(durations_json(seconds))

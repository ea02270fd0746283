"""The signal that a check wants another reading at once."""

from replay.base.errors import Refusal


class Retry(Exception):
    """A check has made progress and needs the next reading. If time runs out, the step fails with `refusal`."""

    def __init__(self, status: str, refusal: Refusal, *, pixels: bool = False) -> None:
        super().__init__(status)
        self.status = status
        self.refusal = refusal
        self.pixels = pixels

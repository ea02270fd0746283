"""The person who may be watching a replay."""

from dataclasses import dataclass
from typing import Literal, Protocol

from replay.base.errors import Candidate, Refusal


@dataclass(frozen=True, kw_only=True)
class Request:
    """A risky step that is ready to go out. Its texts are scrubbed of secrets."""

    device: str
    title: str
    match: str
    """How the control was singled out; empty for a step that has no target."""
    drift: bool
    content: tuple[str, ...]
    """What the screen shows, which is what the step would send, buy or delete."""


Choice = Candidate | Literal["again", "done", "fail"]
"""Use this candidate, look again, go on since the person did the step, or let it fail."""


class Approver(Protocol):
    @property
    def confirms(self) -> bool:
        """Whether the person is asked before each risky step."""

    @property
    def takes_over(self) -> bool:
        """Whether the person is asked when a step is refused."""

    def approve(self, request: Request) -> bool: ...

    def take_over(self, device: str, message: str, refusal: Refusal, *, acted: bool) -> Choice:
        """The person's choice. Once the step has acted it is "done" or "fail", as an action is never sent twice."""

"""A question for the person behind the agent, and what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from replay.base.errors import NotApproved
from replay.base.text import one_line, quoted

_MOST_TEXTS = 25


@dataclass(frozen=True)
class Question:
    text: str
    titles: tuple[str, ...] = ("",)
    """The steps that a yes is for."""

    @classmethod
    def about_action(cls, device: str, risk: str, shown: Sequence[str] = ()) -> Self:
        texts = f"\nThe screen shows: {', '.join(quoted(text, 60) for text in shown[:_MOST_TEXTS])}" if shown else ""
        return cls(f"On {device}, the agent wants to {one_line(risk)}. This may not be reversible.{texts}")

    @classmethod
    def about_replay(cls, device: str, name: str, steps: dict[str, str]) -> Self:
        """The question before a replay. `steps` gives for each title what the step does, since a title is free text."""
        listed = "".join(f"\n- {one_line(does)}" for does in steps.values())
        text = f"On {device}, the agent wants to replay {one_line(name)}. These steps may not be reversible:{listed}"
        return cls(text, tuple(steps))


@dataclass(frozen=True)
class Consent:
    asked: Question | None = None
    reply: Literal["yes", "no", "cannot ask"] = "cannot ask"

    def require(self, question: Question) -> None:
        """Raise NotApproved unless the person said yes to this very question."""
        if self.asked != question:
            raise NotApproved("the screen or the scenario changed while the person was asked, so nothing was sent")
        if self.reply == "no":
            raise NotApproved("the person did not approve this risky action, so nothing was sent")
        if self.reply != "yes":
            raise NotApproved(
                "this is risky and needs a person's yes, but this client cannot ask for one (MCP elicitation); "
                f"whoever starts the server can allow it with --allow-risky\n{question.text}"
            )

"""An agent that follows a script, on the official client."""

import re
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.types import ElicitResult


class Agent:
    def __init__(self):
        self.heard = []
        """Every text that the server has sent to the agent."""
        self.questions = []
        self.reply = lambda: ElicitResult(action="accept", content={"approve": True})

    @contextmanager
    def connected(self, server, *, has_person=True, **options):
        async def ask(_, request):
            self.questions.append(request.message)
            return self.reply()

        client = Client(server, elicitation_callback=ask if has_person else None, **options)
        with start_blocking_portal() as self.portal, self.portal.wrap_async_context_manager(client) as self.client:
            yield self

    def call(self, tool, **arguments):
        self.result = self.portal.call(self.client.call_tool, tool, arguments)
        self.heard.append(text := self.result.content[0].text)
        if "The screen now:" in text:
            self.screen = text.rpartition("The screen now:")[2]
        return text

    def do(self, tool, **arguments):
        text = self.call(tool, **arguments)
        assert not self.result.is_error, text
        return text

    def refused(self, tool, **arguments):
        text = self.call(tool, **arguments)
        assert self.result.is_error, text
        return text

    def reference(self, words):
        """Of the first line of the outline that has these words."""
        found = re.search(rf"^ *(e\d+) .*{re.escape(words)}(?!\w)", self.screen, re.MULTILINE)
        assert found, self.screen
        return found[1]

    def tap(self, words):
        return self.do("act", action="tap", target=self.reference(words))

    @property
    def picture(self):
        return next((part for part in self.result.content if part.type == "image"), None)

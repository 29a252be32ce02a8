"""The SDK's own client, talking to `repotector mcp` over real stdio."""

import os
import re
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def call(self, tool, **arguments):
        return self._text(tool, arguments, is_error=False)

    def refused(self, tool, **arguments):
        return self._text(tool, arguments, is_error=True)

    def handshake(self, who="agent", **arguments):
        """Returns the visit's id."""
        return re.search(r"(?m)^visit: (\S+)$", self.call("handshake", who=who, **arguments))[1]

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def _text(self, tool, arguments, is_error):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == is_error, content.text
        return content.text


@contextmanager
def connect(repo, mode="auto", env=None):
    """`mode="legacy"` speaks the protocol with `initialize` and sessions."""
    server = StdioServerParameters(
        command="repotector", args=["mcp"], cwd=repo.path, env={**os.environ, **(env or {})}
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server), mode=mode)) as client,
    ):
        yield Agent(portal, client)

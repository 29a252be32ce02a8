"""An agent whose hook calls run in the test's own process, so that a test can make hundreds."""

import subprocess

from repotector.guard.decide import decide
from repotector.hooks import claude
from repotector.hooks.payload import Payload
from repotector.operations.rescue import rescue
from repotector.workspace.workspace import Workspace
from tests.support.needs import need


class QuickAgent:
    def __init__(self, repo, session="one"):
        self.repo, self.session = repo, session

    def send(self, name, **fields):
        payload = Payload({"session_id": self.session, "cwd": str(self.repo.path), **fields})
        event = claude.read(payload, name)
        event.client = event.route = "claude"
        answer = decide(event)
        assert "could not check" not in answer.context, answer.context
        return answer

    def use(self, tool, arguments, action):
        """The whole call, and what the agent hears after it. The person allows whatever asks."""
        call = {"tool_name": tool, "tool_input": arguments}
        if any(self.send("PreToolUse", **call).decision != "deny" for _ in range(2)):
            action()
            return self.send("PostToolUse", **call).context
        return None

    def write(self, path, text):
        arguments = {"file_path": str(self.repo.path / path), "content": text}
        return self.use("Write", arguments, lambda: self.repo.write({path: text}))

    def shell(self, command, meanwhile=lambda: None):
        def run():
            subprocess.run([need("sh"), "-c", command], cwd=self.repo.path, capture_output=True)
            meanwhile()

        return self.use("Bash", {"command": command}, run)


def rescued(repo, *words, **options):
    with Workspace(str(repo.path)) as workspace:
        return rescue(workspace, words, **options).data()["copies"]


def lost(repo):
    """The path and the writer of each copy that `rescue` lists."""
    return sorted((copy["path"], copy["who"]) for copy in rescued(repo))

"""Firefox as people install it, driven over WebDriver BiDi, which is built into it.

Playwright needs its own build of Firefox, or commands that the long-term release lacks.
"""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

_PATIENCE_SECONDS = 60
_KEYS = {"Enter": "\ue007", "Tab": "\ue004", "Escape": "\ue00c", "ArrowDown": "\ue015"}
# One process for pages makes it start sooner. The rest keep it from calling home.
_PREFERENCES = {
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
_FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(each =>
  (each.value || each.textContent).includes(text) && each.ariaDisabled !== "true")"""


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.complaints = []
        """What the page has written to the console, its errors too."""
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self._send("session.subscribe", events=["log.entryAdded"], contexts=[self._context])
        self._send_here("browsingContext.setViewport", viewport={"width": 1280, "height": 800})

    def goto(self, url):
        self._send_here("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._send_here("browsingContext.reload", wait="complete")

    def wait_for(self, selector, text=""):
        """The first element that matches, holds `text` and is not disabled, once there is one."""
        end = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < end:
            if found := self._call(_FIND, selector, text).get("sharedId"):
                return {"sharedId": found}
            time.sleep(0.2)
        shown = self._call("() => document.body.innerText")["value"]
        raise AssertionError(f"no {selector} with {text!r} in:\n{shown}\n{self.complaints}")

    def click(self, selector, text=""):
        element = self.wait_for(selector, text)
        self._call("element => element.scrollIntoView({block: 'center'})", element)
        move = {"x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", **move}, *presses])

    def press(self, *keys):
        """Each is a character, or a key's name."""
        values = (_KEYS.get(key, key) for key in keys)
        self._perform(
            "key", [{"type": t, "value": v} for v in values for t in ("keyDown", "keyUp")]
        )

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send_here("input.performActions", actions=[source])

    def _call(self, function, *given):
        arguments = [{"type": "string", "value": a} if isinstance(a, str) else a for a in given]
        outcome = self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=arguments,
            target={"context": self._context},
            awaitPromise=False,
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def _send_here(self, method, **params):
        return self._send(method, context=self._context, **params)

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(_PATIENCE_SECONDS))).get("id") != number:
            self.complaints.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def firefox(program):
    """A tab in a new profile."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (f'user_pref("{name}", {json.dumps(to)});\n' for name, to in _PREFERENCES.items())
        Path(profile, "user.js").write_text("".join(lines))
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
        log = Path(profile, "log")
        with log.open("w") as output, subprocess.Popen(command, stderr=output) as browser:
            try:
                with connect(f"{_address(log)}/session", proxy=None, max_size=None) as socket:
                    yield Tab(socket)
            finally:
                browser.kill()


def _address(log):
    end = time.monotonic() + _PATIENCE_SECONDS
    while not (found := re.search(r"BiDi listening on (ws://\S+)\n", log.read_text())):
        assert time.monotonic() < end, log.read_text()
        time.sleep(0.1)
    return found[1]

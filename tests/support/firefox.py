"""Drives the system's Firefox over WebDriver BiDi. Playwright needs commands that the ESR build lacks."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
OFFLINE = (
    'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'  # but for 127.0.0.1
)
# The middle of an element, once a click there would reach it.
AIM = """(selector) => {
  const element = document.querySelector(selector);
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect(), at = box && [box.x + box.width / 2, box.y + box.height / 2];
  return box && element.contains(document.elementFromPoint(...at)) && at.map(Math.round);
}"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self.ask("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": (sent := next(self._ids)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(120))).get("id") != sent:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def ask(self, method, **params):
        return self._send(method, context=self._tab, **params)

    def until(self, expression):
        """Its value, once that is true."""
        deadline, asked = time.monotonic() + 240, f"JSON.stringify(({expression}) || null)"
        while time.monotonic() < deadline:
            found = self._send(
                "script.evaluate", expression=asked, target={"context": self._tab}, awaitPromise=False
            )
            if value := json.loads(found["result"]["value"]):
                return value
            time.sleep(0.1)
        raise TimeoutError(expression)

    def text(self, selector):
        return self.until(f"document.querySelector({json.dumps(selector)})?.textContent")

    def click(self, key):
        x, y = self.until(f"({AIM})('[data-key={key}]')")
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.ask("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@contextmanager
def firefox(profile):
    from websockets.sync.client import connect

    (profile / "user.js").write_text(OFFLINE)
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()

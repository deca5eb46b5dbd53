"""Drives a headless Chromium through its DevTools pipe, so that no socket is opened."""

import base64
import json
import os
import shutil
import subprocess

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--hide-scrollbars",
    "--no-first-run",
    # The browser's own errands stay off the network too.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
NO_BUS = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}


class Chromium:
    def __init__(self, profile):
        program = os.environ.get("ORIEL_CHROMIUM") or shutil.which("chromium")
        assert program, "install chromium, or name it in ORIEL_CHROMIUM"
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # or else it does not start
        # It reads descriptor 3, and writes 4.
        self.process = subprocess.Popen(
            [
                *["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"],
                *[program, *FLAGS, *as_root, f"--user-data-dir={profile}"],
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **NO_BUS},
        )
        self.unread = b""
        self.call_count = 0
        self.events = []
        self.tab = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **parameters):
        self.call_count += 1
        request = {"id": self.call_count, "method": method, "params": parameters, **self.tab}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.call_count:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        """The events of this kind since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, *, width=1060, scheme="light", keeps_policy=True):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=800,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )
        self.call("Page.setBypassCSP", enabled=not keeps_policy)
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def save_screenshot(self, path):
        whole = self.call("Page.getLayoutMetrics")["cssContentSize"]
        picture = self.call(
            "Page.captureScreenshot", captureBeyondViewport=True, clip={**whole, "scale": 1}
        )
        path.write_bytes(base64.b64decode(picture["data"]))

"""Drives Chromium through chromedriver, by the WebDriver protocol."""
import base64
import contextlib
import json
import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path
from typing import Any, Iterator

KEYS = {"tab": "\ue004", "enter": "\ue007", "right": "\ue014", "down": "\ue015"}


class Browser:
    def __init__(self, address: str) -> None:
        self.address = address

    def send(self, path: str, method: str = "POST", **body: Any) -> Any:
        request = urllib.request.Request(self.address + path, json.dumps(body).encode(), method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)["value"]

    def devtools(self, command: str, **parameters: Any) -> Any:
        return self.send("/goog/cdp/execute", cmd=command, params=parameters)

    def open(self, page: str, function: str = "") -> None:
        self.send("/url", url="about:blank")
        self.send("/url", url=f"{Path(page).resolve().as_uri()}#{function}")

    def evaluate(self, expression: str) -> Any:
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"))

    def point_at(self, selector: str, clicks: bool = False) -> None:
        target = self.send("/element", using="css selector", value=selector)
        actions = [{"type": "pointerMove", "origin": target, "x": 0, "y": 0}]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") if clicks]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def press(self, *keys: str) -> None:
        actions = [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("/actions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def prefer(self, scheme: str) -> None:
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))

    def errors(self) -> list[str]:
        return [entry["message"] for entry in self.send("/se/log", type="browser")]


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    options = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync", "--window-size=1400,860"]
    options += ["--no-sandbox"] if os.geteuid() == 0 else []  # Chromium will not start as root without it.
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            assert driver.stdout
            port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            browser = Browser(f"http://127.0.0.1:{port}/session")
            wanted = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": options}}
            browser.address += "/" + browser.send("", capabilities={"alwaysMatch": wanted})["sessionId"]
            try:
                yield browser
            finally:
                browser.send("", "DELETE")
        finally:
            driver.terminate()

"""Drive a private JupyterLab on loopback with Chromium. The browser tests use this too."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_SETTINGS = {
    "notebook-extension/tracker": {
        "windowingMode": "none"
    },  # so that cells off the screen are in the page too
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# Presses a key on a slider, and waits until the next picture in the same output has been loaded and painted.
_MOVE = """async (output, [index, key]) => {
    const handle = output.querySelectorAll('.noUi-handle')[index];
    const loaded = new Promise((done, fail) => {
        output.addEventListener('load', done, {capture: true, once: true});
        setTimeout(() => fail(new Error('the picture did not change')), 60000);
    });
    // Start at a random point of the screen's frame, as a hand does; otherwise times round to whole frames.
    await new Promise(done => setTimeout(done, 17 * Math.random()));
    const start = performance.now();
    handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    await loaded;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


class Lab:
    def __init__(self, page: Page, folder: Path, address: str, token: str) -> None:
        self.page, self.folder, self.address, self.token = page, folder, address, token

    def write(self, name: str, cells: list[str]) -> str:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        notebook = nbformat.v4.new_notebook(
            cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel
        )
        nbformat.write(notebook, self.folder / name)
        return name

    def open(self, name: str) -> None:
        if self.page.url.startswith(self.address):
            self.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.goto(f"{self.address}lab/workspaces/w{time.time_ns()}/tree/{name}?token={self.token}")
        self.page.wait_for_function(
            "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def command(self, name: str, **arguments: Any) -> None:
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def run_cell(self, index: int) -> None:
        self.page.evaluate(
            "index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index
        )
        self.command("notebook:run-cell")

    def output(self, index: int) -> Locator:
        return self.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea").first

    def move(self, output: Locator, key: str = "ArrowRight", slider: int = 0) -> float:
        """The seconds from the move to the painted picture."""
        return float(output.evaluate(_MOVE, [slider, key]))


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        browser.close()


@contextmanager
def running_lab() -> Iterator[Lab]:
    """A browser, and a server in an empty folder."""
    with (
        tempfile.TemporaryDirectory() as folder,
        browser_page() as page,
        running_server(page, Path(folder)) as lab,
    ):
        yield lab


@contextmanager
def running_server(page: Page, folder: Path) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for name, values in _SETTINGS.items():
            file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True)
            file.write_text(json.dumps(values))
        places = {
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "spaces"),
        }
        flags = ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        command = [sys.executable, "-m", "jupyterlab", *flags]
        with serving(command, folder, os.environ | places) as (address, token):
            yield Lab(page, folder, address, token)
            page.goto("about:blank")  # or it would keep calling a server that has gone


@contextmanager
def serving(command: list[str], folder: Path, environment: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The address and the token of the Jupyter server that `command` starts."""
    with tempfile.TemporaryDirectory() as runtime:
        server = subprocess.Popen(
            [*command, "--no-browser", "--ip=127.0.0.1", "--allow-root"],
            cwd=folder,
            env=environment | {"JUPYTER_RUNTIME_DIR": runtime},
            stderr=subprocess.DEVNULL,
        )
        try:
            details, deadline = Path(runtime, f"jpserver-{server.pid}.json"), time.monotonic() + 120
            while not (details.exists() and details.stat().st_size):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The Jupyter server did not start.")
                time.sleep(0.1)
            about = json.loads(details.read_text())
            yield f"http://127.0.0.1:{about['port']}/", about["token"]
        finally:
            server.terminate()
            server.wait(60)

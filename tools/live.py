"""Run notebooks in a real Jupyter server and Chromium: for browser tests, pictures and benchmarks."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from fdawidgets.datasets.limits import MAX_FILE_BYTES

PATIENCE_SECONDS = 120
HANDLES = '.dot:not([style*="transparent"])'
_MODULES = {"lab": "jupyterlab", "notebook": "notebook", "voila": "voila"}
_SETTINGS = {
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
}
_KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def chromium() -> str | None:
    """Return the browser named by $CHROMIUM, or one on the PATH."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Tab:
    """An open notebook whose cells have run."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def widget(self) -> Locator:
        return self.page.locator(".fda").first

    def control(self, name: str) -> Locator:
        return self.page.locator(f".fda-control-{name}").first

    def button(self, label: str) -> Locator:
        return self.page.locator(".fda button:visible", has_text=label).first

    def handles(self, chart: int = 0) -> Locator:
        """Return what can be dragged in one of the charts on show."""
        return self.widget.locator(".fda-chart:visible").nth(chart).locator(HANDLES)

    def pixel(self, chart: int, x: float, y: float, widget: str = "w") -> tuple[float, float]:
        """Return where a place, in the data's units, lies on the screen in one of the charts on show."""
        drawing = f"{widget}.charts()[{chart}]"
        (across,), (up,) = self.value(f"{drawing}.x.share({x}), {drawing}.y.share({y})")
        plot = self.widget.locator(".fda-chart:visible .plotarea_events").nth(chart)
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def run(self, code: str) -> str:
        """Run `code` in the notebook's kernel and return what it prints. Not in Voilà."""
        printed, error = self.page.evaluate(
            """async code => {
                const future = KERNEL.requestExecute({code, store_history: false});
                let printed = "";
                future.onIOPub = ({content}) => { if (content.name === "stdout") printed += content.text };
                const reply = (await future.done).content;
                return [printed, reply.status === "ok" ? null : `${reply.ename}: ${reply.evalue}`];
            }""".replace("KERNEL", _KERNEL),
            code,
        )
        if error:
            raise RuntimeError(error)
        return printed

    def value(self, expression: str) -> Any:
        return json.loads(
            self.run(f"print(__import__('json').dumps(({expression}), default=lambda v: v.tolist()))")
        )

    def until(self, expression: str) -> None:
        """Wait for an expression in the kernel to hold."""
        deadline = time.monotonic() + PATIENCE_SECONDS / 4
        while not self.value(f"bool({expression})"):
            if time.monotonic() > deadline:
                raise AssertionError(f"Never came true: {expression}")
            self.page.wait_for_timeout(50)

    def settle(self) -> None:
        """Wait until the page has stopped changing for half a second."""
        self.page.evaluate(
            """() => new Promise(done => {
                let timer = setTimeout(done, 500);
                const restart = () => { clearTimeout(timer); timer = setTimeout(done, 500) };
                const watcher = new MutationObserver(restart);
                document.querySelectorAll(".jupyter-widgets").forEach(
                    node => watcher.observe(node, {subtree: true, childList: true, attributes: true}));
                setTimeout(done, 15000);
            })"""
        )

    def darken(self) -> None:
        """Switch JupyterLab to its dark theme."""
        self.page.emulate_media(color_scheme="dark")
        # JupyterLab 4.2 looks at the system's scheme only when one of its theme settings changes.
        self.page.evaluate("jupyterapp.commands.execute('apputils:theme-scrollbars')")
        self.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def drag(self, target: Locator, right: float, down: float, steps: int = 8) -> None:
        """Drag with the mouse from the middle of `target`, by pixels."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=steps)
        self.page.mouse.up()


class Host:
    """A Jupyter server on loopback, with a folder of its own, and a browser."""

    def __init__(self, kind: str, folder: Path, address: str, token: str, browser: Browser) -> None:
        self.kind, self.folder, self.address, self.token, self.browser = kind, folder, address, token, browser

    @contextmanager
    def open(
        self,
        *cells: str,
        notebook: Path | None = None,
        size: tuple[int, int] = (1366, 768),
        dark: bool = False,
        scale: float = 1,
        wait_for: str = ".fda .bqplot path.line",
    ) -> Iterator[Tab]:
        """Open a notebook made of `cells`, or a copy of `notebook`, and run it."""
        name = f"{secrets.token_hex(3)}.ipynb"
        if notebook:
            shutil.copy(notebook, self.folder / name)
        else:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
            code = [nbformat.v4.new_code_cell(cell) for cell in cells]
            nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), self.folder / name)
        context = self.browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            color_scheme="dark" if dark else "light",
            device_scale_factor=scale,
        )
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        route = {"lab": f"lab/workspaces/{name[:6]}/tree", "notebook": "notebooks", "voila": "voila/render"}
        try:
            page.goto(f"{self.address}/{route[self.kind]}/{name}?token={self.token}")
            if self.kind != "voila":
                page.wait_for_function(f"{_KERNEL}?.status === 'idle'")
                page.wait_for_selector("#jupyterlab-splash", state="detached")
                page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            page.locator(wait_for).first.wait_for(state="attached")
            tab = Tab(page)
            tab.settle()
            context.set_default_timeout(PATIENCE_SECONDS * 250)
            yield tab
        finally:
            context.close()
            if self.kind != "voila":
                for session in json.loads(self.ask("api/sessions")):
                    if session["path"] == name:
                        self.ask(f"api/sessions/{session['id']}", "DELETE")

    def ask(self, path: str, method: str = "GET") -> bytes:
        request = urllib.request.Request(
            f"{self.address}/{path}", headers={"Authorization": f"token {self.token}"}, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.read()


@contextmanager
def open_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # No name but loopback resolves, so a page that needed the network would fail here.
        flags = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        yield playwright.chromium.launch(executable_path=chromium(), args=flags)


@contextmanager
def serve(browser: Browser | None, kind: str = "lab", *, subshells: bool = False) -> Iterator[Host]:
    """Start JupyterLab ("lab"), Notebook 7 ("notebook") or Voilà ("voila").

    With `subshells`, widgets' handlers run on a thread of their own, as some versions of JupyterLab have it.
    """
    comms = {"commsOverSubshells": "perCommTarget" if subshells else "disabled"}
    settings = _SETTINGS | {"@jupyterlab/apputils-extension/kernels-settings": comms}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, socket.socket() as probe:
        home, token = Path(scratch), secrets.token_hex(16)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        (home / "notebooks").mkdir()
        for plugin, values in settings.items():
            path = home / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        options = ["--no-browser", f"--port={port}"]
        if kind == "voila":
            options += ["--Voila.ip=127.0.0.1", f"--token={token}"]
        else:
            options += [
                "--ip=127.0.0.1",
                "--allow-root",
                f"--IdentityProvider.token={token}",
                f"--{'LabApp' if kind == 'lab' else 'JupyterNotebookApp'}.expose_app_in_browser=True",
                "--LabApp.extension_manager=readonly",
                f"--ServerApp.tornado_settings={{'websocket_max_message_size': {2 * MAX_FILE_BYTES}}}",
            ]
        folders = {f"JUPYTER_{name}_DIR": str(home / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")}
        with (home / "server.log").open("w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", _MODULES[kind], *options],
                cwd=home / "notebooks",
                env=os.environ | folders | {"IPYTHONDIR": str(home / "ipython")},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            _wait_for_port(port, server, home / "server.log")
            yield Host(kind, home / "notebooks", f"http://127.0.0.1:{port}", token, browser)
        finally:
            server.terminate()
            server.wait()


def _wait_for_port(port: int, server: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{log.read_text()}")

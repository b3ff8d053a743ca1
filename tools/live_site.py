"""Serve a built site from a plain file server on loopback, and open its live lessons in Chromium."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from live import PATIENCE_SECONDS, Tab
from playwright.sync_api import Page

_SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"


@dataclass
class Served:
    """A site's address, and the files sent from it so far."""

    address: str
    sent: list[Path] = field(default_factory=list)


@contextmanager
def serve(site: Path) -> Iterator[Served]:
    """Serve the folder above `site`, so that the site lies under a sub-path."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code: int = 0, size: int = 0) -> None:
            if code == 200:
                served.sent.append(Path(self.translate_path(self.path)))

        def log_message(self, *message: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        served = Served(f"http://127.0.0.1:{server.server_port}/{site.name}/")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield served
        finally:
            server.shutdown()


def started(page: Page) -> Tab:
    """Wait until the notebook that `page` is opening has a kernel that answers."""
    page.wait_for_function(f"{_SESSION}?.session?.kernel?.status === 'idle'", timeout=PATIENCE_SECONDS * 2000)
    tab = Tab(page)
    tab.run("")
    return tab


def run_cells(tab: Tab, *positions: int) -> None:
    """Run cells as Shift+Enter would."""
    for position in positions:
        tab.page.evaluate(
            """position => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = position;
                return jupyterapp.commands.execute('notebook:run-cell').then(() => null);
            }""",
            position,
        )


def run_to_first_widget(tab: Tab) -> None:
    """Run a lesson from its top until a widget has drawn."""
    cells = tab.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    codes = {at: "".join(cell["source"]) for at, cell in enumerate(cells) if cell["cell_type"] == "code"}
    first = next(at for at, code in codes.items() if re.search(r"\bfw\.[A-Z]", code))
    run_cells(tab, *(at for at in codes if at <= first))
    if errors := tab.page.locator("[data-mime-type$='stderr']").all_inner_texts():
        raise RuntimeError(errors[0])
    tab.page.locator(".fda .bqplot path.line[d]").first.wait_for(
        state="attached", timeout=PATIENCE_SECONDS * 1000
    )

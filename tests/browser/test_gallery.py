"""The two documented ways to serve the gallery, with a real upload past the servers' usual limit."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import live
import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


@contextmanager
def serving(way, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    if way == "command":
        words, page = ["-c", "from fdawidgets.cli import main; main()", "gallery", "one.ipynb"], ""
    else:
        # On Binder, Voilà is an extension of a Jupyter server that has the settings which postBuild copies.
        (folder / "config").mkdir()
        shutil.copy(ROOT / "binder" / "jupyter_server_config.json", folder / "config")
        words = ["-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
        page = "voila/render/one.ipynb?token=test"
    homes = {f"JUPYTER_{name}_DIR": str(folder / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, *words, "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | homes) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/{page}"
        finally:
            server.terminate()


@pytest.mark.parametrize("way", ["command", "binder"])
def test_a_12_mb_upload_reaches_a_widget_in_voila(browser, way, tmp_path):
    cell = nbformat.v4.new_code_cell("import fdawidgets as fw\nfw.KnotStepper(panels=['fit'])")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "one.ipynb")
    # Long notes make the size, so that the test does not wait for a large fit.
    rows = "".join(f"{row},{row * row % 17},{'a' * 12_600}\n" for row in range(1000))
    (tmp_path / "large.csv").write_text(f"time,height,note\n{rows}")
    assert (tmp_path / "large.csv").stat().st_size > 12 * 2**20
    with serving(way, tmp_path) as address, browser.new_page() as page:
        page.set_default_timeout(live.PATIENCE_SECONDS * 1000)
        page.goto(address)
        page.get_by_role("button", name="Your data").click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(tmp_path / "large.csv")
        expect(page.locator(".fda-y-title", has_text="height").first).to_be_visible(timeout=60_000)

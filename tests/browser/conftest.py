import os

import live
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# A loaded machine is slow, not wrong.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if live.chromium() is None:
        reason = "No Chromium on the PATH: install it, or name a browser in $CHROMIUM."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with live.open_browser() as opened:
        yield opened


@pytest.fixture(scope="session")
def lab(browser):
    with live.serve(browser) as host:
        yield host


@pytest.fixture(scope="session")
def serious_faults():
    def find(tab):
        results = Axe().run(tab.page, context=".fda, .fda-exercise").response
        return [
            (fault["id"], node["html"][:120])
            for fault in results["violations"]
            for node in fault["nodes"]
            # ipywidgets gives no way to name a slider's handle; each has a named number box beside it.
            if fault["impact"] in ("serious", "critical")
            and not (fault["id"] == "aria-input-field-name" and "noUi-handle" in node["html"])
        ]

    return find

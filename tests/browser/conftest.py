import os

import live
import pytest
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

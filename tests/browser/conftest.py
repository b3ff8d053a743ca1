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


@pytest.fixture(scope="session")
def type_into_every_box():
    def type_into(tab, name="widget"):
        """Type a nearby value into each number box on show: it must stay, and change the model."""
        typed = 0
        for box in tab.page.locator(".fda .fda-number input").all():
            if not (box.is_visible() and box.is_enabled()):
                continue
            before, step = float(box.input_value()), float(box.get_attribute("step"))
            settings = tab.value(f"repr({name}.model.settings)")
            # One of these lies within the bounds, and an odd size stays odd.
            for value in (round(before + shift * step, 9) for shift in (2, -2, 1, -1)):
                revision = tab.value(f"{name}.model.revision")
                box.fill(f"{value:.12g}")
                box.press("Enter")
                tab.until(f"{name}.model.revision > {revision}")
                if tab.value(f"repr({name}.model.settings)") != settings:
                    break
            assert tab.value(f"repr({name}.model.settings)") != settings
            assert tab.value(f"{name}.model.problem") == ""
            expect(box).to_be_visible()
            assert abs(float(box.input_value()) - value) <= 1.01 * step
            tab.run(f"{name}.model.back()")
            typed += 1
        return typed

    return type_into


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.slow)

"""The chart kit under a real mouse, with handlers on a thread of their own."""

import live
import pytest
from playwright.sync_api import expect

# Labels that overlap each other, or leave their chart.
CLASHES = """widget => {
    const labels = [...widget.querySelectorAll(".fda-label")].filter(label => label.checkVisibility());
    const clash = (a, b) =>
        Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
    return labels.filter(label => {
        const box = label.getBoundingClientRect();
        const frame = label.closest(".fda-layer").getBoundingClientRect();
        return box.left < frame.left || box.right > frame.right || box.top < frame.top - 1
            || labels.some(other => other !== label && clash(box, other.getBoundingClientRect()));
    }).map(label => label.textContent);
}"""
OPEN = """import fdawidgets as fw, ipywidgets
box = ipywidgets.VBox([fw.CurveSmoother()])
def put(widget):
    global w
    box.children[0].close()
    w, box.children = widget, [widget]
box"""


@pytest.fixture(scope="module")
def tab(browser):
    with live.serve(browser, subshells=True) as host, host.open(OPEN, size=(1366, 1500)) as opened:
        yield opened


def put(tab, call):
    tab.run(f"put(fw.{call})")
    tab.page.wait_for_timeout(300)
    tab.page.wait_for_selector(".fda .bqplot path.line", state="attached")
    tab.settle()


def test_the_dot_on_the_gcv_curve_sets_lambda_on_another_thread(tab):
    put(tab, "CurveSmoother(panels=['gcv'])")
    tab.run(
        "import threading; threads = set()\n"
        "w.model.observe(lambda change: threads.add(threading.get_ident()), 'lam')"
    )
    best = tab.value("w.model.result.lam")
    tab.drag(tab.handles().first, 60, 25)
    tab.until(f"w.model.lam and w.model.lam > {2 * best}")
    assert tab.value("bool(threads - {threading.get_ident()})")
    tab.drag(tab.handles().first, 2000, 0)
    tab.settle()
    assert tab.value("w.model.lam") == pytest.approx(tab.value("w.charts()[0].x.limits[1]"), rel=0.01)
    expect(tab.handles()).to_have_count(1)


def test_a_tiny_drag_keeps_a_knot_and_a_double_click_removes_only_one(tab):
    put(tab, "KnotStepper(panels=['fit'], knots=(0.3, 0.5, 0.51), steps=0)")
    tab.drag(tab.handles().first, 2, 0, steps=2)
    tab.settle()
    assert tab.value("w.model.places") == pytest.approx([0.3, 0.5, 0.51], abs=0.006)
    tab.handles().last.dblclick(delay=40)
    tab.settle()
    assert tab.value("w.model.places") == pytest.approx([0.3, 0.5], abs=0.006)


def test_pointing_at_a_point_gives_its_name_as_text_and_a_click_still_picks_it(tab):
    tab.run(
        "from dataclasses import replace; data = fw.datasets.canadian_weather()\n"
        "data = replace(data, names=(*data.names[:34], '<i>$far$</i>'))"
    )
    put(tab, "ComponentExplorer(data, panels=['scores'])")
    place = tab.pixel(0, *tab.value("w.model.result.standard_scores[34, :2]"))
    tab.page.mouse.move(0, 0)
    tab.page.mouse.move(*place, steps=4)
    expect(tab.widget.locator(".fda-tip b")).to_have_text("<i>$far$</i>")
    tab.page.mouse.click(*place)
    tab.until("w.model.curve == 34")
    tab.page.mouse.move(0, 0)
    expect(tab.widget.locator(".fda-tip")).to_have_count(0)


@pytest.mark.parametrize(
    "call", ["ProjectionSelector(language='pt')", "KnotStepper(language='es', steps=4, band=True)"]
)
def test_labels_keep_clear_of_each_other_and_of_the_edges(tab, call):
    put(tab, call)
    assert tab.widget.locator(".fda-label").count() > 5
    assert tab.widget.evaluate(CLASHES) == []

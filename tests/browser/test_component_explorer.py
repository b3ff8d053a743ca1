import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.ComponentExplorer()\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.update(curve=0, n_components=1, scores=None)")
    opened.settle()
    return opened


@pytest.mark.parametrize(("row", "name"), [(34, "Resolute"), (28, "Pr. Rupert")])
def test_a_click_on_a_score_shows_its_named_curve(tab, row, name):
    (x, y), (left, right), (bottom, top) = tab.value(
        f"w.model.result.standard_scores[{row}, :2], w.panels['scores'].x.limits, w.panels['scores'].y.limits"
    )
    plot = tab.widget.locator(".plotarea_events").first
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    tab.page.mouse.click(
        box["x"] + box["width"] * (x - left) / (right - left),
        box["y"] + box["height"] * (top - y) / (top - bottom),
    )
    expect(tab.widget).to_contain_text(f"{name}, rebuilt with K = 1")


def test_keys_pick_a_curve_and_add_a_component(tab):
    tab.control("curve").get_by_role("combobox").focus()
    for key in ("Space", "ArrowDown", "Enter"):
        tab.page.keyboard.press(key, delay=200)
    expect(tab.widget).to_contain_text("Halifax, rebuilt with K = 1")
    tab.control("n_components").get_by_role("slider").press("ArrowRight")
    expect(tab.widget).to_contain_text("Halifax, rebuilt with K = 2")


def test_dragging_a_score_builds_a_curve(tab):
    figure = tab.widget.locator(".bqplot.figure").nth(1)
    before = figure.inner_html()
    tab.drag(tab.control("score_2").get_by_role("slider"), 40, 0)
    tab.until("w.model.scores and w.model.scores[1] > 1")
    expect(tab.widget).to_contain_text("The curve that your scores build")
    assert figure.inner_html() != before


def test_a_clickable_chart_can_be_saved(tab):
    tab.button("Take away").click()
    tab.button("Save a figure").click()
    expect(tab.widget.locator(".fda-saved")).to_be_visible()
    with tab.page.expect_download() as download:
        tab.widget.get_by_role("link", name=".png").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

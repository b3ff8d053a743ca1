import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.RegressionExplorer()\nstart = w.model.settings\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.update(**start)")
    opened.settle()
    return opened


def test_it_draws(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(6)
    expect(tab.widget).to_contain_text("95% pointwise band")


def test_dragging_lambda_smooths_beta(tab):
    figure = tab.widget.locator(".bqplot.figure").first
    before, df = figure.inner_html(), tab.value("w.model.result.df")
    tab.drag(tab.control("lam").get_by_role("slider"), 40, 0)
    tab.until(f"w.model.result.df < {df - 2}")
    expect(tab.widget.get_by_label("Best λ")).not_to_be_checked()
    tab.settle()
    assert figure.inner_html() != before


def test_a_key_adds_a_component(tab):
    tab.widget.get_by_label("Method").select_option(value="Principal components")
    tab.control("n_components").get_by_role("slider").press("ArrowRight")
    tab.until("w.model.result.fit.n_components == 4")
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(5)


def test_ticks_keep_their_labels_when_the_axes_change(tab):
    for change in ("dataset='tecator', method='components'", "dataset='growth', method='projections'"):
        tab.run(f"w.model.update({change})")
        tab.settle()
        labels = "[t for c in w.charts() for a in (c.x, c.y) for t in a.ticks.values()]"
        drawn = tab.widget.locator(".fda-chart:visible .fda-under b").all_text_contents()
        assert sorted(drawn) == sorted(tab.value(labels))


def test_the_summary_warns_of_the_search(tab):
    tab.widget.get_by_label("Method").select_option(value="Random projections")
    expect(tab.widget).to_contain_text("No band")
    tab.button("Summary").click()
    tab.button("Show coefficients").click()
    expect(tab.widget.locator("pre")).to_contain_text("p-values are too small", timeout=30_000)

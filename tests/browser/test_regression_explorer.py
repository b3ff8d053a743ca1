import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.RegressionExplorer()\nstart = w.model.settings\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.folds.open(None); w.model.update(**start)")
    opened.settle()
    return opened


def test_it_opens_small_with_a_band_and_a_baseline(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(2)
    expect(tab.widget).to_contain_text("95% pointwise band")
    expect(tab.widget.locator(".fda-label", has_text="best single point")).to_be_visible()
    assert tab.widget.bounding_box()["height"] <= 640


def test_dragging_the_dot_smooths_beta_and_the_axis_holds_still(tab):
    df, limits = tab.value("w.model.result.df, w.show('beta').y.limits")
    tab.drag(tab.handles(1).first, 80, 0)
    tab.until(f"w.model.result.df < {df - 2}")
    expect(tab.control("best_lam").locator("input")).not_to_be_checked()
    assert tab.value("w.show('beta').y.limits") == limits


def test_a_key_adds_a_component(tab):
    tab.widget.get_by_label("Method").select_option(value="Principal components")
    tab.until("w.model.method == 'components'")
    count = tab.value("w.model.result.fit.n_components")
    tab.control("n_components").get_by_role("slider").press("ArrowRight")
    tab.until(f"w.model.n_components == {count + 1}")


def test_every_box_takes_a_typed_number(tab, type_into_every_box):
    tab.button("More settings").click()
    expect(tab.control("fold_seed")).to_be_visible()
    assert type_into_every_box(tab, "w") >= 5


def test_ticks_keep_their_labels_when_the_axes_change(tab):
    for change in ("dataset='tecator', method='components'", "dataset='gasoline', method='projections'"):
        tab.run(f"w.model.update({change})")
        tab.settle()
        labels = "[t for c in w.charts() for a in (c.x, c.y) for t in a.ticks.values()]"
        drawn = tab.widget.locator(".fda-chart:visible .fda-under b").all_text_contents()
        assert sorted(drawn) == sorted(tab.value(labels))


def test_two_classes_bring_accuracy_and_calibration(tab):
    tab.control("dataset").locator("select").select_option(value="Berkeley growth")
    expect(tab.widget).to_contain_text("always the commonest class")
    expect(tab.widget.get_by_text("n = ").first).to_be_visible()
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(2)


def test_the_summary_warns_of_the_search(tab):
    tab.widget.get_by_label("Method").select_option(value="Random projections")
    expect(tab.widget).to_contain_text("No band")
    tab.button("Summary").click()
    tab.button("Show coefficients").click()
    expect(tab.widget.locator("pre")).to_contain_text("p-values are too small")

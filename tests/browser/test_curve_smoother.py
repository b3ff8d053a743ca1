import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.CurveSmoother()\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.update(basis='bspline', size=12, lam=None, curve=2)")
    opened.settle()
    return opened


def test_it_draws_the_growth_spurt(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(5)
    expect(tab.widget.locator(".fda-readout")).to_contain_text("growth spurt peaks at age 13.3")


def test_keys_change_the_curve_and_remove_the_penalty(tab):
    # JupyterLab keeps Up and Down for itself while a menu is closed.
    tab.control("curve").get_by_role("combobox").focus()
    for key in ("Space", "ArrowDown", "Enter"):
        tab.page.keyboard.press(key, delay=200)
    expect(tab.widget).to_contain_text("Boy 4: from measurements to a curve")
    tab.widget.get_by_label("No penalty").press("Space")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("plain least squares")


def test_dragging_lambda_irons_out_the_spurt(tab):
    figure = tab.widget.locator(".bqplot.figure").nth(1)
    before = figure.inner_html()
    tab.drag(tab.control("lam").get_by_role("slider"), 90, 0)
    expect(tab.widget.locator(".fda-readout")).to_contain_text("no clear growth spurt")
    expect(tab.widget.get_by_label("Best λ")).not_to_be_checked()
    assert figure.inner_html() != before

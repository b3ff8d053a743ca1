import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.ProjectionSelector()\nstart = w.model.settings\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.pause(); w.model.update(**start)")
    opened.settle()
    return opened


def test_it_draws_with_the_ceiling_and_cross_validation_beside_the_search(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(6)
    for figure in tab.value("[(r := w.model.result).fit.adjusted_r2, r.ceiling, r.cv_r2['final']]"):
        expect(tab.widget.locator(".fda-readout")).to_contain_text(f"{figure:.3f}")


def test_a_key_switches_a_function_out(tab):
    chosen = tab.value("w.model.result.chosen")
    tab.widget.get_by_label(f"#{chosen[0]} = ").press("Space")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("no honest cross-validation")
    assert tab.value("w.model.picked") == chosen[1:]


def test_dragging_moves_the_search_on_and_cross_validation_catches_up(tab):
    tab.drag(tab.control("done").get_by_role("slider"), 45, 0)
    tab.until("w.model.done > 100")
    tab.settle()
    tab.until("w.model.result.validated_after == w.model.done")


def test_play_and_pause(tab):
    tab.button("Play").click()
    tab.until("w.model.done > 60")
    tab.button("Pause").click()
    expect(tab.button("Play")).to_be_visible()
    stopped_at = tab.value("w.model.done")
    tab.settle()
    assert tab.value("w.model.done") == stopped_at
    expect(tab.widget.get_by_label("Subsets searched")).to_have_value(str(stopped_at))


def test_a_preset_from_the_menu(tab):
    tab.widget.get_by_label("The talk's examples").select_option(value="Canada: Fourier 5")
    expect(tab.widget.locator(".fda-table")).to_contain_text("0.691")

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.ProjectionSelector()\nstart = w.model.settings\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.folds.open(None); w.model.pause(); w.model.update(**start)")
    opened.settle()
    return opened


def test_it_opens_small_with_cross_validation_beside_the_climb(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(2)
    assert tab.widget.bounding_box()["height"] <= 640
    for figure in tab.value("[(r := w.model.result).best_score, r.score('final'), r.score('components')]"):
        expect(tab.widget.locator(".fda-readout")).to_contain_text(f"{figure:.3f}")


def test_a_key_switches_a_function_out(tab):
    chosen = tab.value("w.model.result.chosen")
    tab.button("Best functions").click()
    tab.widget.get_by_label(f"#{chosen[0]} = ").press("Space")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("no honest cross-validation")
    assert tab.value("w.model.picked") == chosen[1:]


def test_dragging_moves_the_search_on_and_cross_validation_catches_up(tab):
    tab.drag(tab.handles(0).first, 60, 0)
    tab.until("w.model.done > 100")
    tab.settle()
    tab.until("not w.model.busy")
    expect(tab.widget.locator(".fda-readout")).not_to_contain_text("at subset")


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
    tab.button("More settings").click()
    tab.control("preset").locator("select").select_option(value="Canada in 5 Fourier functions")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("0.780")


def test_every_box_takes_a_typed_number(tab, type_into_every_box):
    tab.run("w.model.update(subsets=100, folds=3)")
    tab.button("More settings").click()
    expect(tab.control("fold_seed")).to_be_visible()
    assert type_into_every_box(tab, "w") >= 13

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.SphereSampler()\nw") as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.pause(); w.model.update(dimension=3, n=50)")
    opened.settle()
    return opened


def test_it_draws_with_readable_ticks(tab):
    expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(2)
    expect(tab.widget).to_contain_text("95% at N = 78")
    expect(tab.widget.locator(".fda-x-tick b", has_text="10³").first).to_be_visible()


def test_a_key_raises_the_dimension_and_swaps_the_picture(tab):
    tab.control("dimension").get_by_role("slider").press("ArrowRight")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("239")
    expect(tab.widget.get_by_text("Angles to the target")).to_be_visible()


def test_a_typed_number_is_kept_exactly(tab):
    box = tab.widget.get_by_label("Points N")
    box.fill("173")
    box.press("Enter")
    expect(tab.widget.locator(".fda-readout")).to_contain_text("of 173")
    tab.settle()
    assert tab.value("w.model.n") == 173


def test_every_box_takes_a_typed_number(tab, type_into_every_box):
    assert type_into_every_box(tab, "w") == 4


def test_dragging_turns_the_sphere(tab):
    figure = tab.widget.locator(".bqplot.figure").first
    before, (turn, tilt) = figure.inner_html(), tab.value("w.model.turn, w.model.tilt")
    tab.drag(figure, 60, -30)
    tab.until(f"w.model.turn > {turn + 15} and w.model.tilt > {tilt + 7}")
    tab.settle()
    assert figure.inner_html() != before


def test_play_and_pause(tab):
    tab.button("Play").click()
    tab.until("w.model.n > 80")
    tab.button("Pause").click()
    expect(tab.button("Play")).to_be_visible()
    stopped_at = tab.value("w.model.n")
    tab.settle()
    assert tab.value("w.model.n") == stopped_at
    expect(tab.widget.get_by_label("Points N")).to_have_value(str(stopped_at))


def test_slow_trials_catch_up_after_the_picture(tab):
    box = tab.widget.get_by_label("Dimension d")
    box.fill("30")
    box.press("Enter")
    tab.until("w.model.dimension == 30 and w.model.result.trials is not None")
    expect(tab.widget.locator(".fda-label", has_text="simulated")).to_be_visible()

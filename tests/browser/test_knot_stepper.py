import re

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def opened(lab):
    with lab.open("import fdawidgets as fw\nw = fw.KnotStepper()\nw", size=(1366, 1100)) as tab:
        yield tab


@pytest.fixture
def tab(opened):
    opened.run("w.model.reset(); w.model.update(knots=(0.2, 0.5, 0.8), steps=0, lam=None, method='greedy')")
    opened.settle()
    return opened


def handles(tab):
    return tab.handles()


def middle(handle):
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pixel(tab, x):
    """Return where x lies on the screen, while the knots stand as the fixture left them."""
    left, right = middle(handles(tab).first)[0], middle(handles(tab).last)[0]
    return left + (x - 0.2) / 0.6 * (right - left)


def test_the_main_pictures_and_readout_fit_a_small_screen(tab):
    expect(tab.widget.locator(".fda-main .bqplot.figure:visible")).to_have_count(3)
    assert tab.widget.bounding_box()["height"] <= 640


def test_every_box_takes_a_typed_number(tab, type_into_every_box):
    tab.run("w.model.knots = 5")
    box = tab.control("knots").get_by_role("spinbutton")
    box.fill("10")
    box.press("Enter")
    tab.until("len(w.model.places) == 10")
    tab.button("More settings").click()
    tab.settle()
    assert type_into_every_box(tab, "w") == 9
    tab.button("More settings").click()


def test_the_dot_on_gcv_drags(tab):
    best = tab.value("w.model.result.lam")
    tab.drag(tab.handles(1).first, 60, 0)
    tab.until(f"(w.model.lam or 0) > 10 * {best}")


def test_ticks_keep_their_labels_when_the_axes_move(tab):
    tab.run("w.model.update(knots=(), steps=100)")
    tab.settle()
    ticks = tab.widget.locator(".fda-chart:visible .fda-under b").all_text_contents()
    assert len(ticks) > 20
    assert not [tick for tick in ticks if re.search(r"-|\de", tick)]


def test_a_knot_is_dragged_past_another_and_back_undoes_the_whole_drag(tab):
    tab.drag(handles(tab).first, pixel(tab, 0.65) - pixel(tab, 0.2), -20, steps=25)
    tab.settle()
    assert tab.value("w.model.result.knots") == pytest.approx([0.5, 0.65, 0.8], abs=0.01)
    tab.button("Back").click()
    tab.until("w.model.places == [0.2, 0.5, 0.8]")


def test_a_knot_dragged_off_the_chart_stays_inside_the_data(tab):
    edge = pixel(tab, 1)
    tab.drag(handles(tab).last, 250, 0)
    tab.settle()
    assert tab.value("w.model.places, w.model.problem") == [[0.2, 0.5, 0.999], ""]
    assert middle(handles(tab).last)[0] == pytest.approx(edge, abs=3)


def test_a_click_adds_a_knot_and_a_click_on_a_knot_removes_it(tab):
    # Halfway up, on the rule above a knot and beside it: no mark may swallow the click.
    height = middle(handles(tab).first)[1] - 100
    on_rule, beside = pixel(tab, 0.5), pixel(tab, 0.35)
    tab.page.mouse.click(beside, height)
    expect(handles(tab)).to_have_count(4)
    tab.settle()
    assert tab.value("w.model.places") == pytest.approx([0.2, 0.35, 0.5, 0.8], abs=0.01)
    tab.page.mouse.click(*middle(handles(tab).nth(2)))
    expect(handles(tab)).to_have_count(3)
    tab.settle()
    assert tab.value("w.model.places") == pytest.approx([0.2, 0.35, 0.8], abs=0.01)
    tab.page.mouse.click(on_rule, height)
    expect(handles(tab)).to_have_count(4)


def test_the_first_knot_and_the_last_come_and_go_by_clicks(tab):
    spot = pixel(tab, 0.4), middle(handles(tab).first)[1]
    tab.run("w.model.knots = ()")
    for count in (1, 0, 1):
        tab.settle()
        tab.page.mouse.click(*spot)
        tab.until(f"len(w.model.places) == {count}")
        tab.settle()
        expect(handles(tab)).to_have_count(count)


def test_keys_move_add_and_remove_knots(tab):
    tab.button("More settings").press("Enter")
    tab.control("selected").get_by_role("slider").press("ArrowRight")
    tab.until("w.model.selected == 2")
    tab.settle()
    tab.control("position").get_by_role("slider").press("ArrowRight")
    tab.until("w.model.places == [0.2, 0.51, 0.8]")
    tab.button("Remove it").press("Enter")
    tab.until("w.model.places == [0.2, 0.8]")
    tab.button("Add a knot").press("Enter")
    tab.until("w.model.places == [0.2, 0.5, 0.8]")
    tab.button("More settings").press("Enter")


def test_a_key_moves_lambda_off_its_best(tab):
    best = tab.value("w.model.result.lam")
    tab.control("lam").get_by_role("slider").press("ArrowRight")
    expect(tab.widget.get_by_label("Best λ")).not_to_be_checked()
    assert best < tab.value("w.model.lam") < 2 * best


def test_a_slider_whose_range_moves_sends_nothing_back(tab):
    for knots in ("()", "40", "1", "'fixed'", "()"):
        tab.run(f"w.model.knots = {knots}")
        tab.settle()
        assert tab.value("w.model.lam, w.model.by_hand") == [None, None]


def test_play_goes_on_from_the_given_knots_and_pauses(tab):
    tab.button("Play").click()
    tab.until("w.model.steps > 2")
    tab.button("Pause").click()
    expect(tab.button("Play")).to_be_visible()
    step = tab.value("w.model.steps")
    tab.settle()
    expect(tab.widget).to_contain_text(f"Candidates at step {step}")
    assert {0.2, 0.5, 0.8} < set(tab.value("w.model.places"))

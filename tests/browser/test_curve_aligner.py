from playwright.sync_api import expect


def test_a_peak_is_dragged_and_every_box_takes_a_number(lab, type_into_every_box, serious_faults):
    with lab.open("import fdawidgets as fw\nw = fw.CurveAligner()\nw") as tab:
        tab.settle()
        assert tab.widget.bounding_box()["height"] <= 640
        before = tab.value("float(w.model.result.places[0])")
        tab.drag(tab.handles(0).first, -20, 0)
        expect(tab.widget.locator(".fda-readout")).to_contain_text("A warp moves a peak")
        assert tab.value("float(w.model.result.places[0])") < before - 0.3
        tab.run("w.folds.open('settings')")
        tab.settle()
        assert type_into_every_box(tab, "w") == 3
        tab.run("w.model.update(dataset='noise', flexibility=1)")
        expect(tab.widget.locator(".fda-readout")).to_contain_text("pure noise")
        tab.settle()
        assert type_into_every_box(tab, "w") == 4
        assert serious_faults(tab) == []

from playwright.sync_api import expect


def test_it_fits_a_laptop_and_shuffles_live(lab, type_into_every_box):
    with lab.open("import fdawidgets as fw\nw = fw.GroupExplorer()\nw") as tab:
        expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(3)
        expect(tab.widget.locator(".fda-label", has_text="girls")).to_be_visible()
        assert tab.widget.bounding_box()["height"] <= 640
        tab.button("Play").click()
        tab.until("w.model.shuffles > 25")
        tab.button("Pause").click()
        tab.until("not w.model.playing")
        shown = tab.value("w.model.shuffles")
        expect(tab.widget.locator(".fda-readout")).to_contain_text(f"Shuffle {shown} ")
        tab.button("More settings").click()
        tab.settle()
        assert type_into_every_box(tab, "w") == 4

from playwright.sync_api import expect


def test_a_student_explores_the_stations(lab, type_into_every_box):
    with lab.open("import fdawidgets as fw\nw = fw.ComponentExplorer()\nw") as tab:
        readout = tab.widget.locator(".fda-readout")
        assert tab.widget.bounding_box()["height"] <= 640
        tab.page.mouse.click(*tab.pixel(0, *tab.value("w.model.result.standard_scores[34, :2]")))
        expect(tab.widget).to_contain_text("Resolute, rebuilt with q = 1")
        tab.control("n_components").get_by_role("slider").press("ArrowRight")
        expect(tab.widget).to_contain_text("Resolute, rebuilt with q = 2")

        tab.settle()
        tab.drag(tab.handles(0), 230, -150)
        expect(readout).to_contain_text("Your curve is the mean +")
        tab.button("Back").click()
        expect(readout).to_contain_text("Resolute is rebuilt")

        for chip in ("modes", "covariance", "slice"):
            tab.widget.locator(f".fda-show-{chip}").click()
        tab.settle()
        tab.page.mouse.click(*tab.pixel(3, 200, 60))
        tab.until("abs(w.model.result.slice_at - 60) < 5")

        tab.control("points").get_by_role("slider").scroll_into_view_if_needed()
        tab.drag(tab.control("points").get_by_role("slider"), -150, 0)
        expect(readout).to_contain_text("points each")
        tab.button("More settings").click()
        tab.settle()
        assert type_into_every_box(tab, "w") == 13

        tab.button("Take away").click()
        tab.button("Save a figure").click()
        with tab.page.expect_download() as download:
            tab.widget.get_by_role("link", name=".png").click()
        assert download.value.path().read_bytes().startswith(b"\x89PNG")

from playwright.sync_api import expect


def test_a_student_smooths_a_child(lab, type_into_every_box):
    with lab.open("import fdawidgets as fw\nw = fw.CurveSmoother()\nw") as tab:
        readout = tab.widget.locator(".fda-readout")
        assert tab.widget.bounding_box()["height"] <= 640
        expect(tab.widget.locator(".bqplot.figure:visible")).to_have_count(2)
        expect(readout).to_contain_text("growth spurt peaks at age 13.3")

        tab.button("GCV").click()
        tab.settle()
        tab.drag(tab.handles(2), 220, 0)
        expect(readout).to_contain_text("larger than GCV's choice")
        expect(tab.widget.get_by_label("Best λ")).not_to_be_checked()
        tab.button("Back").click()
        expect(tab.widget.get_by_label("Best λ")).to_be_checked()

        # JupyterLab keeps Up and Down for itself while a menu is closed.
        tab.control("curve").get_by_role("combobox").focus()
        for key in ("Space", "ArrowDown", "Enter"):
            tab.page.keyboard.press(key, delay=200)
        expect(tab.widget).to_contain_text("Boy 4: from measurements to a curve")

        tab.button("More settings").click()
        tab.run("w.model.dataset = 'canadian_weather'")
        tab.settle()
        assert type_into_every_box(tab, "w") == 3
        tab.widget.get_by_label("No penalty").press("Space")
        expect(readout).to_contain_text("plain least squares")

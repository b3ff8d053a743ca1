import nbformat
from playwright.sync_api import expect


def test_a_state_set_in_jupyterlab_is_saved_in_the_cell_and_comes_back(lab):
    setup = "import fdawidgets as fw\nfrom fdawidgets import course\nmake = lambda: fw.SphereSampler(n=5)"
    with (
        lab.open(setup, "# θ\nanswer = course.keep(make)  # mine") as tab,
    ):
        status, entry = tab.page.locator(".fda-verdict"), tab.page.get_by_label("Points N")
        entry.fill("77")
        entry.press("Enter")
        expect(status).to_contain_text("Not kept yet", timeout=60_000)
        tab.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(status).to_contain_text("Kept in this cell", timeout=60_000)
        tab.page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        saved = lab.folder / tab.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        assert nbformat.read(saved, 4).cells[1].source == "# θ\nanswer = course.keep(make, {'n': 77})  # mine"
        with lab.open(notebook=saved) as again:
            expect(again.page.get_by_label("Points N")).to_have_value("77", timeout=60_000)
            assert again.value("answer") == {"n": 77}

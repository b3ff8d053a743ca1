"""All the widgets on a small screen, for a screen reader, under abuse, and in each host."""

import io
from pathlib import Path

import live
import pandas as pd
import pytest
from playwright.sync_api import expect

import fdawidgets as fw

GALLERY = Path(__file__).parents[2] / "gallery.ipynb"
WIDGETS = [name for name in fw.__all__ if name[0].isupper() and name != "InputError"]
# Text that its box cuts off, and anything that reaches past the widget's right edge.
CLIPPED = """widget => {
    const edge = widget.getBoundingClientRect().right + 1, found = [];
    for (const node of widget.querySelectorAll("button, label, select, input, dt, dd, td, span")) {
        const cut = node.tagName !== "INPUT" && node.clientWidth && node.scrollWidth > node.clientWidth + 1;
        const out = node.getBoundingClientRect().right > edge;
        if (node.checkVisibility() && (cut || out)) found.push(node.textContent);
    }
    for (const label of widget.querySelectorAll(".fda-under b, .fda-label")) {
        const box = label.getBoundingClientRect();
        const frame = label.closest(".fda-chart").getBoundingClientRect();
        const out = Math.max(
            frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
        const seen = box.width && label.checkVisibility({visibilityProperty: true});
        if (seen && out > 2) found.push(label.textContent);
    }
    return found;
}"""


def make(name, language="en", fold=None):
    return f"import fdawidgets as fw\nw = fw.{name}(language={language!r})\nw.folds.open({fold!r})\nw"


def clipped(tab, widget):
    # bqplot lays a figure out only while it is in sight.
    for figure in widget.locator(".bqplot.figure:visible").all():
        figure.scroll_into_view_if_needed()
        tab.page.evaluate(
            "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
    tab.settle()
    return widget.evaluate(CLIPPED)


def make_all(language):
    """Return cells that show each widget, and keep them in `every`."""
    opening = "import fdawidgets as fw\nevery = []"
    return [opening, *(f"every.append(fw.{name}(language={language!r}))\nevery[-1]" for name in WIDGETS)]


def all_shown(tab):
    expect(tab.page.locator(".fda")).to_have_count(len(WIDGETS), timeout=90_000)
    expect(tab.page.locator("#filebrowser")).to_be_visible()
    tab.settle()
    return dict(zip(WIDGETS, tab.page.locator(".fda").all(), strict=True))


def faults(tab, widgets):
    return {name: found for name, widget in widgets.items() if (found := clipped(tab, widget))}


def test_each_fits_a_small_laptop_reflows_and_passes_axe(lab, serious_faults):
    with lab.open(*make_all("en")) as tab:
        widgets = all_shown(tab)
        heights = {name: widget.bounding_box()["height"] for name, widget in widgets.items()}
        assert {name: height for name, height in heights.items() if height > 640} == {}
        assert max(tab.value("[len(w.panels) for w in every]")) <= 3
        assert faults(tab, widgets) == {}
        for fold in tab.value("sorted({fold for w in every for fold in w.folds.buttons})"):
            tab.run(f"for w in every: w.folds.open({fold!r} if {fold!r} in w.folds.buttons else None)")
            tab.settle()
            assert serious_faults(tab) == []
            assert [found for widget in widgets.values() for found in widget.evaluate(CLIPPED)] == []
        tab.run("for w in every:\n for chip in w.board.buttons.values(): chip.value = True\n w.model.wait()")
        tab.darken()
        tab.page.set_viewport_size({"width": 768, "height": 1024})
        tab.settle()
        assert serious_faults(tab) == []
        assert faults(tab, widgets) == {}


@pytest.mark.parametrize("language", ["es", "pt"])
def test_no_translated_label_is_clipped(lab, language):
    with lab.open(*make_all(language)) as tab:
        widgets = all_shown(tab)
        tab.run("for w in every: w.folds.open('settings')")
        tab.settle()
        assert faults(tab, widgets) == {}
        expect(tab.widget).not_to_contain_text("More settings")


def test_an_upload_that_the_server_drops_leaves_the_button_working(browser, tmp_path):
    large, small = tmp_path / "large.csv", tmp_path / "small.csv"
    large.write_text("x,y\n" + "1,2\n" * 3 * 2**20)
    small.write_text("x,y\n" + "".join(f"{i},{i * i % 7}\n" for i in range(30)))
    # Voilà as it comes takes no message over 10 MB.
    with live.serve(browser, "voila") as host, host.open(make("KnotStepper", fold="upload")) as tab:
        for file, outcome in ((large, "Waiting for large.csv"), (small, "Points: 30")):
            with tab.page.expect_file_chooser() as chooser:
                tab.button("Upload a file").click()
            chooser.value.set_files(file)
            expect(tab.widget).to_contain_text(outcome)
            tab.settle()


def test_a_storm_of_slider_events_and_changes_during_play_end_in_the_right_picture(lab):
    with lab.open(make("SphereSampler")) as tab:
        tab.control("angle").get_by_role("slider").evaluate(
            """async handle => {
                for (let press = 0; press < 100; press++) {
                    handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
                    await new Promise(next => setTimeout(next, 10));
                }
            }"""
        )
        expect(tab.widget.get_by_label("Angle θ (°)")).to_have_value("72.5")
        tab.button("Play").click()
        tab.control("dimension").get_by_role("slider").press("ArrowRight")
        tab.until("w.model.dimension == 4 and w.model.n > 100")
        tab.button("Pause").click()
        tab.until("not w.model.playing and not w.model.busy")
        fresh = fw.SphereSampler(**tab.value("w.model.settings"))
        expect(tab.widget.locator(".fda-spoken:visible").first).to_have_text(fresh.charts()[0].description)


def test_a_semicolon_file_goes_up_and_results_come_down(lab, tmp_path):
    file = tmp_path / "medições.csv"
    file.write_text(
        "duração;altura\n" + "".join(f"{i},5;{i * i % 7},25\n" for i in range(30)), encoding="cp1252"
    )
    with lab.open(make("KnotStepper")) as tab:
        tab.button("Your data").press("Enter")
        with tab.page.expect_file_chooser() as chooser:
            tab.button("Upload a file").click()
        chooser.value.set_files(file)
        expect(tab.widget.locator(".fda-preview")).to_contain_text("Points: 30")
        expect(tab.widget.locator(".fda-x-title", has_text="duração").first).to_be_visible()

        def download(link):
            with tab.page.expect_download() as started:
                link.click()
            return started.value.path().read_bytes()

        tab.button("Take away").click()
        tab.button("Results as CSV").click()
        table = pd.read_csv(io.BytesIO(download(tab.widget.get_by_role("link", name="fit.csv"))))
        assert table.iloc[:, 0].tolist() == [i + 0.5 for i in range(30)]
        assert table["fitted"].tolist() == pytest.approx(tab.value("w.tables()['fit']['fitted']"))
        tab.button("Save a figure").click()
        assert download(tab.widget.get_by_role("link", name=".png")).startswith(b"\x89PNG")
        picture = download(tab.widget.get_by_role("link", name=".svg")).decode()
        for words in ("duração", "recommended", "Fit and knots"):
            assert words in picture


@pytest.mark.parametrize("kind", ["notebook", "voila"])
def test_the_gallery_draws_and_responds(browser, kind):
    with live.serve(browser, kind) as host, host.open(notebook=GALLERY) as tab:
        expect(tab.page.locator(".fda")).to_have_count(len(WIDGETS), timeout=90_000)
        for widget in tab.page.locator(".fda").all():
            expect(widget.locator("path.line[d]").first).to_be_attached()
        if kind == "voila":
            expect(tab.page.get_by_text("import fdawidgets")).to_have_count(0)
        sphere = tab.page.locator(".fda", has=tab.page.locator(".fda-control-dimension"))
        # Notebook 7 keeps the arrow keys for itself, except in a text or number box.
        sphere.get_by_label("Dimension d").press("ArrowUp")
        expect(sphere.locator(".fda-readout")).to_contain_text("239")
        sphere.get_by_role("button", name="Play").click()
        expect(sphere.get_by_label("Points N")).not_to_have_value("50")

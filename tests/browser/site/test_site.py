"""The built site in Chromium, from a plain file server and under a sub-path.

One file, so that a parallel run builds once. The tests share one student's browser, and the last rebuilds.
"""

import json
import re
import tomllib
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import live_site
import pytest
from bs4 import BeautifulSoup
from notebook_text import ROOT, read, sources
from packaging.requirements import Requirement
from playwright.sync_api import expect

import fdawidgets as fw
from fdawidgets.course import exercises
from fdawidgets.course.kinds import Right
from fdawidgets.course.lessons import notebooks, shipped
from fdawidgets.course.record import PROGRESS_FILE, read_progress
from fdawidgets.course.site import wheels

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]

WIDGETS = [name for name in fw.__all__ if hasattr(getattr(fw, name), "PANELS")]
PHONE, DESKTOP = {"width": 390, "height": 760}, {"width": 1280, "height": 760}
FIRST = notebooks()[0]


@pytest.fixture(scope="module")
def pages(site):
    paths = (path for path in site.rglob("*.html") if path.relative_to(site).parts[0] != "live")
    return {
        path.relative_to(site).as_posix(): BeautifulSoup(path.read_bytes(), "html.parser") for path in paths
    }


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


def test_no_link_is_broken_and_nothing_comes_from_elsewhere(site, pages):
    broken = []
    for name, page in pages.items():
        for element in page.select("[href]:not(use), [src]"):
            link = urlsplit(urljoin(f"/course/{name}", element.get("href") or element.get("src", "")))
            target = unquote(link.path).removeprefix("/course/")
            if link.scheme:
                holds = element.name == "a"
            elif target.startswith("live/"):
                holds = (site / target).is_file() and (
                    site / "live/files" / parse_qs(link.query)["path"][0]
                ).exists()
            elif link.fragment:
                holds = target in pages and pages[target].find(id=unquote(link.fragment))
            else:
                holds = not target.startswith("/") and (site / target).is_file()
            if not holds:
                broken.append((name, link.geturl()))
    assert broken == []
    assert {f"docs/{page.stem}.html" for page in shipped("docs").glob("*.md")} <= set(pages)


def test_each_lesson_has_its_pictures_questions_and_folds(pages):
    for path in notebooks():
        lesson, page = read(path), pages[f"lessons/{path.stem}.html"].article
        code = "\n".join(sources(lesson, "code"))
        assert len(page.select(".fda-still:has(img[alt], table)")) >= len(
            re.findall(r"^fw\.[A-Z]", code, re.MULTILINE)
        )
        assert len(page.select(".fda-exercise")) == code.count("course.exercise(")
        assert len(page.select("details:not(.fda-code)")) == "".join(sources(lesson, "markdown")).count(
            "<details"
        )
        assert "Worked solution" not in "".join(box.text for box in page.select(".fda-exercise"))
        assert not re.search(r"\$\\|\\frac", "".join(paragraph.text for paragraph in page("p"))), path.name
    assert any(page.select("math mfrac") for page in pages.values())


def test_a_translated_lesson_has_pictures_and_questions_in_its_language(pages):
    page = pages[f"es/lessons/{FIRST.stem}.html"]
    assert page.html["lang"] == "es"
    assert "Ejercicio 0.1" in page.select_one(".fda-exercise").text
    assert page.select(".fda-still img")
    assert "¿Qué es una curva?" in pages["es/index.html"].select_one(".fda-card").text


def test_a_teachers_notebook_is_a_page_too(pages):
    page = pages["lessons/week 1.html"].article
    assert page.select("img[alt='A dot']") and page.select("summary math") and page.select("details msup")
    assert "<b>high water</b>" in page.text
    assert "Herons & <tides>" in pages["index.html"].select(".fda-card")[-1].text


def test_every_page_fits_a_phone_and_shows_its_pictures(pages, served, phone):
    faults = []
    for name in pages:
        phone.goto(served.address + name)
        faults += phone.evaluate(
            """async () => {
                const images = [...document.images];
                images.forEach(image => image.loading = "eager");
                await Promise.allSettled(images.map(image => image.decode()));
                const wide = document.documentElement.scrollWidth > innerWidth ? [location.href] : [];
                return [...wide, ...images.filter(image => !image.naturalWidth).map(image => image.src)];
            }"""
        )
    assert faults == []


def test_the_front_page_needs_one_screen_and_the_search_finds(served, phone):
    phone.goto(served.address)
    for part in (".fda-lead", ".fda-button", ".fda-hero"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=1)
    phone.goto(served.address + "search.html?q=herons")
    expect(phone.locator("ul.search a").first).to_contain_text("Herons")


@pytest.fixture(scope="module")
def student(browser, served):
    """The first lesson, one click from the front page, run as far as its first widget."""
    with browser.new_context(viewport=DESKTOP) as context:
        context.set_default_timeout(180_000)
        page = context.new_page()
        page.goto(served.address)
        page.locator(".fda-button").click()
        tab = live_site.started(page)
        live_site.run_to_first_widget(tab)
        tab.first_downloads = {file.name.partition("-")[0] for file in served.sent if file.suffix == ".whl"}
        yield tab


def show(tab, code):
    """Run `code` in a cell at the notebook's end, and return that cell."""
    last = tab.page.evaluate(
        """source => {
            const cells = jupyterapp.shell.currentWidget.model.sharedModel;
            if (cells.cells.at(-1).source.startsWith("# trial")) cells.deleteCell(cells.cells.length - 1);
            cells.addCell({cell_type: "code", source, metadata: {trusted: true}});
            return cells.cells.length - 1;
        }""",
        f"# trial\n{code}",
    )
    live_site.run_cells(tab, last)
    cell = tab.page.locator(".jp-Notebook .jp-Cell").last
    assert cell.locator("[data-mime-type$='stderr']").all_inner_texts() == []
    return cell


def test_the_first_widget_opens_without_the_large_packages(student):
    assert student.value("__import__('sys').platform") == "emscripten"
    assert {"bqplot", "numpy"} <= student.first_downloads
    assert not {"babel", "openpyxl"} & student.first_downloads
    expect(student.page.locator(".jp-Dialog")).to_have_count(0)


def test_the_first_widget_opens_without_scipy(student):
    assert "scipy" not in student.first_downloads


def test_pyodide_or_the_site_has_each_dependency(standard_packages):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {Requirement(line).name for line in project["dependencies"]} - {"jupyterlab"}
    from_pyodide = {*wheels.PYODIDE_AT_START, *wheels.PYODIDE_ON_USE}
    assert from_pyodide <= set(standard_packages)
    assert needed <= {*from_pyodide, *wheels.SHIPPED_AT_START, *wheels.SHIPPED_ON_USE}
    for requirement in map(Requirement, project["dependencies"]):
        if requirement.name in from_pyodide:
            assert standard_packages[requirement.name]["version"] in requirement.specifier


def test_a_click_can_be_the_first_to_need_a_package(student):
    code = (
        "import ipywidgets\n"
        "button = ipywidgets.Button(description='Load')\n"
        "def load(button):\n"
        "    lines = __import__('scipy').contourpy.contour_generator(z=[[0, 0], [1, 1]]).lines(0.25)\n"
        "    button.description = f'{lines[0][0][1]} {__import__(\"openpyxl\").Workbook().active.title}'\n"
        "button.on_click(load)\n"
        "button"
    )
    button = show(student, code).locator("button.jupyter-button")
    button.click()
    expect(button).to_have_text("0.25 Sheet")


@pytest.mark.parametrize("name", WIDGETS)
def test_every_widget_draws_and_responds(student, name):
    cell = show(student, f"widget = fw.{name}()\nwidget")
    expect(cell.locator(".fda .bqplot path.line[d]").first).to_be_attached()
    student.run("widget.model.wait(); before = widget.model.settings")
    picture = "cell => [...cell.querySelectorAll('.bqplot')].map(chart => chart.innerHTML).join()"
    student.settle()
    drawn = cell.evaluate(picture)
    handle = cell.locator(".noUi-handle:visible").first
    is_at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    student.drag(handle, -60 if is_at_end else 60, 0, steps=2)
    student.until("widget.model.settings != before")
    student.page.wait_for_function(
        f"([cell, drawn]) => ({picture})(cell) != drawn", arg=[cell.element_handle(), drawn]
    )
    assert student.value("widget.model.wait() or widget.model.problem") == ""
    student.run("widget.close()")


def test_play_goes_on_by_itself_in_spanish(student):
    cell = show(student, "widget = fw.KnotStepper(language='es')\nwidget")
    cell.locator("button:has(.fa-play)").click()
    student.until("widget.model.steps >= 2")
    expect(cell).to_contain_text("nodos")
    student.run("widget.close()")


def test_an_upload_reaches_the_kernel_and_a_link_downloads(student):
    # Our own reading and writing of tables need the real pandas, so this tries only the way there and back.
    code = (
        "import ipywidgets\n"
        "upload, link = ipywidgets.FileUpload(), ipywidgets.HTML()\n"
        "def offer(change):\n"
        "    text = bytes(upload.value[0].content).decode()\n"
        '    link.value = f\'<a download="back.csv" href="data:text/csv,{text}">back</a>\'\n'
        "upload.observe(offer, 'value')\n"
        "ipywidgets.HBox([upload, link])"
    )
    cell = show(student, code)
    with student.page.expect_file_chooser() as chooser:
        cell.locator(".widget-upload").click()
    chooser.value.set_files({"name": "points.csv", "mimeType": "text/csv", "buffer": b"1,2"})
    with student.page.expect_download() as download:
        cell.locator("a[download]").click()
    assert download.value.path().read_bytes() == b"1,2"
    assert student.run("print(open('tides.txt').read())") == "<b>high water</b>\n"


def test_work_survives_a_rebuild_and_a_reload_and_progress_downloads(student, served, build, tmp_path):
    page, ask = student.page, "from fdawidgets import course\ncourse.exercise('0.1')"
    right = [isinstance(option, Right) for option in exercises.find("0.1").options].index(True)
    cell = show(student, f"# my own note\n{ask}")
    cell.locator(".fda-answer button").nth(right).click()
    expect(cell).to_contain_text("✓ done")
    stored = f"jupyterapp.serviceManager.contents.get('en/{FIRST.name}', {{content: true}})"
    for _ in range(120):  # Nobody presses Save.
        if "my own note" in json.dumps(page.evaluate(stored)):
            break
        page.wait_for_timeout(250)

    build(["en"], "Second edition.")
    page.reload()
    student = live_site.started(page)
    expect(page.locator(".jp-Notebook .jp-Cell").last).to_contain_text("my own note")
    expect(show(student, ask)).to_contain_text("✓ done")
    untouched = page.evaluate("jupyterapp.serviceManager.contents.get('en/week 1.ipynb', {content: true})")
    assert "Second edition." in json.dumps(untouched)

    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(served.address)
    page.locator("article").get_by_text("Your files").click()
    page.locator(".jp-DirListing-item", has_text=PROGRESS_FILE).click(button="right")
    with page.expect_download() as download:
        page.locator(".lm-Menu-item[data-command='filebrowser:download']").click()
    download.value.save_as(tmp_path / PROGRESS_FILE)
    assert read_progress(tmp_path / PROGRESS_FILE)["0.1"].done

"""The manual against the product.

A page's examples run in order, in one namespace. `python` blocks must run; `pycon` blocks are doctests.
"""

import ast
import doctest
import inspect
import math
import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest
from ipywidgets import Widget

import fdawidgets as fw
from fdawidgets import compute, course, datasets

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
WIDGETS = [name for name in fw.__all__ if hasattr(getattr(fw, name), "PANELS")]


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", read(page))


def examples(page):
    """Return each Python block's language and code, padded so that errors give the page's line numbers."""
    text = read(page)
    return [
        (block[2], "\n" * text.count("\n", 0, block.start(3)) + textwrap.dedent(block[3]))
        for block in BLOCK.finditer(text)
        if block[2] in ("python", "pycon")
    ]


def section(page, title):
    return prose(DOCS / page).split(f"\n## {title}\n")[1].split("\n## ")[0]


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def names(text):
    return {re.split(r"[(=]", span)[0] for span in spans(text)}


def rows(text, heading=r"\w+"):
    """Return the cells of each row in the tables whose first column has this heading."""
    bodies = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n?)+)", text, re.MULTILINE)
    return [line.strip("| ").split(" | ") for body in bodies for line in body.splitlines()]


def first_column(text, heading=r"\w+"):
    return " ".join(row[0] for row in rows(text, heading))


def listed(text, label):
    item = re.search(rf"^- \*\*{label}:\*\*(.*(?:\n  .*)*)", text, re.MULTILINE)
    return names(item[1]) if item else set()


def run_as_cell(code, page, namespace):
    """Run `code`, and show its last value as a notebook would."""
    tree = ast.parse(code)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, page, "exec"), namespace)
    if last:
        shown = namespace["_"] = eval(compile(ast.Expression(last), page, "eval"), namespace)
        getattr(shown, "_repr_mimebundle_", shown.__repr__)()


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """Work in a folder with the files that the examples name, and leave no widget or language behind."""
    monkeypatch.chdir(tmp_path)
    points, curves = datasets.simulate("smooth"), datasets.gasoline()
    pd.DataFrame({"time": points.x, "height": points.y}).to_csv("tank.csv", index=False)
    sites = pd.DataFrame(curves.values[:, ::20], columns=curves.grid[::20])
    sites.assign(**{"yield": curves.y}).to_excel("sites.xlsx", index=False)
    yield
    Widget.close_all()
    fw.set_language("en")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, readers_folder):
    namespace = {"__name__": "__main__"}
    for language, code in examples(page):
        if language == "python":
            run_as_cell(code, page, namespace)
        else:
            test = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), 0)
            outcome = doctest.DocTestRunner(verbose=False).run(test, clear_globs=False)
            assert outcome.attempted and not outcome.failed
            namespace = test.globs
        # A widget shows its failure instead of raising it.
        for widget in namespace.values():
            if type(widget).__name__ in WIDGETS:
                assert widget.model.result is not None, widget.model.problem


@pytest.mark.parametrize("module", [fw, compute, datasets, course], ids=lambda module: module.__name__)
def test_the_reference_has_every_public_name_with_its_signature(module):
    column = first_column(section("reference.md", module.__name__.split(".")[-1]))
    assert names(column) == set(module.__all__)
    for call in (span for span in spans(column) if "(" in span):
        name = call.split("(")[0]
        signature = inspect.signature(getattr(module, name))
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        assert call.replace('"', "'") == f"{name}{inspect.Signature(bare)}"


@pytest.mark.parametrize("module", [compute, datasets], ids=lambda module: module.__name__)
def test_results_have_the_members_that_the_reference_gives(module):
    results = rows(section("reference.md", module.__name__.split(".")[-1]), "Result")
    assert results
    for name, members in results:
        kind = getattr(module, name.strip("`"))
        # Fields of a dataclass, or attributes that `__init__` sets.
        declared = [
            *getattr(kind, "__dataclass_fields__", ()),
            *re.findall(r"self\.(\w+)", inspect.getsource(kind)),
        ]
        assert names(members) <= {*dir(kind), *declared}, name


@pytest.mark.parametrize("name", WIDGETS)
def test_the_widgets_page_matches_the_widget(name):
    widget, text = getattr(fw, name)(), prose(DOCS / (re.sub(r"\B([A-Z])", r"-\1", name).lower() + ".md"))
    model, settings = widget.model, first_column(text, "Setting")
    shared = names(first_column(section("widgets.md", "What all widgets share"), "Setting"))
    assert names(first_column(text, "Panel")) == set(widget.PANELS)
    assert listed(text, "Controls") == {*widget.controls, *widget.folds.buttons} - {"settings", "help"}
    assert listed(text, "Tables") == set(widget.tables())
    assert listed(text, "Actions") <= set(dir(model))
    assert listed(text, "Result") <= set(dir(model.result))
    assert set(model.settings) - {"own_data"} <= names(settings) | shared
    defaults = eval(f"dict({', '.join(spans(settings))})", {"math": math})
    assert defaults == {setting: model.settings[setting] for setting in defaults}
    widget.close()


def test_the_short_plan_names_sections_that_the_lessons_have():
    plan = [row[1] for row in rows(section("teaching.md", "Ninety minutes")) if '"' in row[1]]
    assert plan
    for part in plan:
        (lesson,) = (ROOT / "lessons").glob(f"0{part[0]}_*.ipynb")
        for title in re.findall(r'"(.+?)"', part):
            assert f"## {title}" in read(lesson)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken

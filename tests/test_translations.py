import ast
import pickle
import re

import nbformat
import pytest
from catalogues import TRANSLATED, catalogues, differences, is_message, phrase_of
from notebook_text import CODE, FORMULA, ROOT, read

import translations
from fdawidgets.core import messages
from fdawidgets.core.messages import PLACEHOLDER, InputError, _, in_context, localize, plural, speaking

SENTENCE = re.compile(r"(?:\b[A-Za-z]+,? ){2}[a-z]+[.?](?: |$)")
CATALOGUES = [catalogue for language in TRANSLATED for catalogue in catalogues(language)]


@pytest.mark.parametrize(
    "catalogue", CATALOGUES, ids=lambda each: f"{each.path.parent.name}-{each.path.stem}"
)
def test_the_catalogue_is_complete_and_true_to_the_english(catalogue):
    assert catalogue.problems() == [], "see docs/translating.md"


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_generated_lessons_are_up_to_date(language):
    assert translations.out_of_date(language) == [], "run tools/translations.py generate"
    assert translations.leftovers(language) == []


def test_messages_are_plain_literals_whose_placeholders_are_all_filled():
    faults = []
    for path in (ROOT / "fdawidgets").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if is_message(node) and (fault := fault_in(node)):
                faults.append(f"{path}:{node.lineno}: {fault}")
    assert faults == []


def loose_sentences(tree):
    """Return the texts that read as sentences and reach no catalogue, less those for programmers."""
    aside = set()
    for node in ast.walk(tree):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_help = isinstance(node, ast.keyword) and node.arg in ("help", "description", "epilog")
        name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
        if is_docstring or is_help or name in ("TypeError", "AttributeError", "SeedSetting"):
            aside |= set(ast.walk(node))
        elif is_message(node):
            aside |= set(node.args)
    texts = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in aside]
    return [node.value for node in texts if isinstance(node.value, str) and SENTENCE.search(node.value)]


def test_every_sentence_in_the_package_is_in_a_catalogue():
    trees = {path: ast.parse(path.read_bytes()) for path in (ROOT / "fdawidgets").rglob("*.py")}
    assert {name: found for name, tree in trees.items() if (found := loose_sentences(tree))} == {}
    missed = 'Doubt(f"Is {x} a date or a number?"), _("This one is found by the catalogue.")'
    assert loose_sentences(ast.parse(missed)) == [" a date or a number?"]


def fault_in(call):
    if (phrase := phrase_of(call)) is None:
        return "the template is not one plain string"
    template, given = phrase.plural or phrase.text, {keyword.arg for keyword in call.keywords}
    in_prose = set(PLACEHOLDER.findall(FORMULA.sub("", CODE.sub("", template))))
    if None not in given and not in_prose <= given <= set(PLACEHOLDER.findall(template)):
        return "the placeholders and the values differ"
    return None


def test_latex_braces_stay_beside_placeholders():
    text = _(r"$\frac{\mathrm{RSS}}{n} = {value:.1f}$ for {name!r}", value=0.25, name="{value}")
    assert text == r"$\frac{\mathrm{RSS}}{n} = 0.2$ for '{value}'"
    assert pickle.loads(pickle.dumps(text)).values == text.values


ENGLISH = r"## {count:d} of 1,000: $\lambda_{\text{best}}$ is **0.25** in `fit.lam` ([see](01_a.ipynb))."


def test_words_and_thousands_may_change():
    spanish = ENGLISH.replace("best", "mejor").replace("1,000", "1000").replace("see", "ver")
    assert differences(ENGLISH, spanish) == []


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("count:d", "cuenta:d", "placeholders"),
        ("count:d", "count", "placeholders"),
        (r"\lambda", r"\mu", "formulas"),
        ("0.25", "0,25", "numbers"),
        ("fit.lam", "ajuste.lam", "code"),
        ("01_a", "01_b", "links"),
        ("## ", "# ", "Markdown marks"),
    ],
)
def test_anything_else_may_not(old, new, kind):
    (fault,) = differences(ENGLISH, ENGLISH.replace(old, new))
    assert fault.startswith(kind)


PROSE = (
    "# Knots\n\nTwo lines\nof text.\n\n$$\na\n\n= bc\n$$\n\n```python\nab\n\ncd\n```\n\n<!-- quoted: 0.5 -->"
)
SOURCE = """import fdawidgets as fw

if fw:
    # One comment
    # on two lines.
    dict(λ="# kept", prompt="Drag " "it.")  # At the end."""


@pytest.fixture
def project(tmp_path):
    """A small project, translated by putting each text between guillemets."""
    for folder in ("fdawidgets", "lessons"):
        (tmp_path / folder).mkdir()
    (tmp_path / "fdawidgets" / "a.py").write_text(
        '_("{n} knots, 5% of all", n=3)\nInputError("Too " "few.")\n'
        'plural("One knot", "{count} knots", count=k), in_context("preset", "none")\n'
        'AmbiguousInputError("Which?")'
    )
    cells = [nbformat.v4.new_markdown_cell(PROSE), nbformat.v4.new_code_cell(SOURCE)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "lessons" / "00_a.ipynb")
    translations.update("es", tmp_path)
    assert sum("missing" in problem for problem in translations.check("es", tmp_path)) == 10
    for catalogue in catalogues("es", tmp_path):
        entries = catalogue.read()
        for entry in list(entries)[1:]:
            mark = f" «{entry.context or chr(34)}»"
            entry.string = [text + mark for text in entry.id] if entry.pluralizable else entry.id + mark
        catalogue.write(entries)
    translations.generate("es", tmp_path)
    return tmp_path


def test_a_generated_lesson_changes_only_the_text_for_people(project):
    assert translations.check("es", project) == []
    prose, code, note = (cell.source for cell in read(project / "lessons" / "es" / "00_a.ipynb").cells)
    assert prose == PROSE.replace("Knots", 'Knots «"»').replace("text.", 'text. «"»')
    assert code.splitlines()[2:] == [
        'fw.set_language("es")',
        "",
        "if fw:",
        '    # One comment on two lines. «"»',
        '    dict(λ="# kept", prompt="Drag it. «\\"»")  # At the end. «"»',
    ]
    assert "traducción automática" in note


def test_reworded_english_is_stale_then_fuzzy(project):
    lesson = project / "lessons" / "00_a.ipynb"
    lesson.write_text(
        lesson.read_text(encoding="utf-8").replace("Two lines", "Two long lines"), encoding="utf-8"
    )

    def kinds():
        return [problem.split(": ")[1] for problem in translations.check("es", project)]

    assert kinds() == ["stale", "missing", "out of date; run generate"]
    translations.update("es", project)
    assert kinds() == ["fuzzy", "out of date; run generate"]


def test_run_time_reads_the_catalogues(project, monkeypatch):
    paths = list((project / "fdawidgets" / "locale" / "es").glob("*.po"))
    monkeypatch.setattr(messages, "_catalogue_paths", lambda language: paths * (language == "es"))
    label = _("{n} knots, 5% of all", n=3)
    with speaking("es"):
        assert localize(label) == '3 knots, 5% of all «"»'
        assert str(InputError("Too few.")) == 'Too few. «"»'
        counted = [plural("One knot", "{count} knots", count=count) for count in (0, 1, 2)]
        assert counted == ['0 knots «"»', 'One knot «"»', '2 knots «"»']
        assert (in_context("preset", "none"), _("none")) == ("none «preset»", "none")
        assert _("Unknown.") == "Unknown."


@pytest.mark.parametrize(("language", "expected"), [("en", "12,345 a,b"), ("pt", "12\u202f345 a,b")])
def test_thousands_are_not_grouped_with_a_decimal_comma(language, expected):
    with speaking(language):
        assert _("{count:,} {name}", count=12345, name="a,b") == expected

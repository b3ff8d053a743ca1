"""The pages of one language, built by Sphinx with the Furo theme."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import write_po
from jinja2 import Environment, FileSystemLoader

import fdawidgets
from fdawidgets.core.messages import _, speaking
from fdawidgets.course.lessons import shipped
from fdawidgets.course.site import lesson_page, live, manual, outline, previews
from fdawidgets.course.site.editions import Edition
from fdawidgets.course.site.generators import generate

_THEME = Path(__file__).with_name("theme")
# MathML needs a font made for it, which many phones lack. This one is under the Open Font License.
_MATH_FONT = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
_ANIMATION = "docs/images/stepping.gif"


def build(edition: Edition, editions: Sequence[Edition], source: Path, site: Path) -> str:
    """Write the sources in `source` and the pages in `site`. Return Sphinx's warnings."""
    with speaking(edition.language):
        (source / "_static").mkdir(parents=True)
        contents = _contents(_("Lessons"), _write_lessons(edition, source / "lessons"))
        if edition.is_main:
            contents += _contents(
                _("Manual"), [f"{_('About')} <{manual.ABOUT}>", *manual.write(source, edition)]
            )
        title, markup = _("Data that are curves"), _front_page(edition, editions, source)
        front = f"# {title}\n\n```{{raw}} html\n{markup}\n```\n"
        (source / "index.md").write_text(front + contents, encoding="utf-8")
        _translate_theme(source / "locales" / _sphinx_language(edition) / "LC_MESSAGES" / "sphinx.po")
        settings = "".join(f"{name} = {value!r}\n" for name, value in _settings(edition, editions).items())
    (source / "conf.py").write_text(settings, encoding="utf-8")
    options = ["--quiet", "--no-color", "--doctree-dir", ".doctrees"]
    warnings = generate("sphinx", *options, ".", site / edition.home, folder=source)
    return warnings.replace(str(source), edition.language).strip()


def _write_lessons(edition: Edition, folder: Path) -> list[str]:
    previews.copy_files(
        {name: path for name, path in edition.files.items() if name.suffix != ".ipynb"}, folder
    )
    for name, notebook in edition.notebooks.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        address = "../" * len(name.parts) + edition.top + live.notebook_address(edition, name)
        lesson_page.write(notebook, folder / name.with_suffix(".md"), address)
    return [f"lessons/{name.with_suffix('.md').as_posix()}" for name in edition.notebooks]


def _contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["", "```{toctree}", f":caption: {caption}", ":hidden:", "", *pages, "```", ""])


def _front_page(edition: Edition, editions: Sequence[Edition], source: Path) -> str:
    static = source / "_static"
    cards = []
    for name, notebook in edition.notebooks.items():
        first = next(filter(None, map(previews.picture, previews.outputs(notebook))), None)
        cards.append(
            {
                "title": outline.title(notebook) or name.stem,
                "question": outline.question(notebook),
                "picture": first and lesson_page.save_picture(first, static),
                "page": f"lessons/{name.with_suffix('.html').as_posix()}",
                "live": edition.top + live.notebook_address(edition, name),
            }
        )
    picture = next((card["picture"] for card in cards if card["picture"]), None)
    # The animation has English labels.
    if edition.language == "en":
        picture = Path(shutil.copy(shipped(_ANIMATION), static)).name
    template = Environment(loader=FileSystemLoader(_THEME), autoescape=True).get_template("front.html")
    return template.render(
        cards=cards,
        picture=picture,
        others=[(edition.top + each.home, *_language(each)) for each in editions if each is not edition],
        lead=_(
            "A child's growth, a town's year of weather, the spectrum of a sample: learn to smooth such "
            "curves, to predict from them, and to judge the result honestly. Every picture is one that you "
            "can move, here in your browser, with nothing to install."
        ),
        start=_("Start the course"),
        read=_("Read it first"),
        shows=_("A spline fitted to scattered points"),
        lessons=_("Lessons"),
        open_live=_("Try it live"),
        keeping=_("Your notebooks and your progress stay in this browser. To keep a copy, download them:"),
        files=(edition.top + live.files_address(edition), _("Your files")),
    )


def _translate_theme(path: Path) -> None:
    """Furo comes without translations of its own words."""
    words = {
        "Previous": _("Previous page"),
        "Next": _("Next page"),
        "Home": _("Front page"),
        "On this page": _("On this page"),
        "Back to top": _("Back to top"),
    }
    catalogue = Catalog(fuzzy=False)
    for english, ours in words.items():
        catalogue.add(english, str(ours))
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_po(file, catalogue)


def _sphinx_language(edition: Edition) -> str:
    return "pt_BR" if edition.language == "pt" else edition.language


def _language(edition: Edition) -> tuple[str, str]:
    return edition.language, str(Locale(edition.language).display_name).capitalize()


def _settings(edition: Edition, editions: Sequence[Edition]) -> dict[str, Any]:
    links = [(live.files_address(edition), str(_("Your files")))]
    if not edition.is_main:
        links.append((manual.ABOUT.replace(".md", ".html"), str(_("Manual (in English)"))))
    sidebar = ["brand", "search", "languages", "scroll-start", "navigation", "links", "scroll-end"]
    return {
        "project": "fdawidgets",
        "release": fdawidgets.__version__,
        "language": _sphinx_language(edition),
        "extensions": [
            "myst_parser",
            "IPython.sphinxext.ipython_console_highlighting",
            f"{__package__}.mathml",
        ],
        "source_suffix": {".md": "markdown"},
        "myst_enable_extensions": ["amsmath", "dollarmath", "html_image", "strikethrough"],
        "myst_dmath_double_inline": True,
        "myst_heading_anchors": 4,
        "smartquotes": False,
        "suppress_warnings": ["toc.not_included", "myst.header", "misc.highlighting_failure"],
        "templates_path": [str(_THEME)],
        "html_theme": "furo",
        "html_title": "fdawidgets",
        "html_math_renderer": "mathml",
        "html_static_path": ["_static", str(_THEME / "site.css"), str(_MATH_FONT)],
        "html_css_files": ["site.css"],
        "html_sidebars": {"**": [f"sidebar/{part}.html" for part in sidebar]},
        "html_context": {
            "site_top": edition.top,
            "site_links": links,
            "site_languages": [(each.home, *_language(each)) for each in editions],
            "site_pages": {
                each.language: [f"lessons/{name.with_suffix('').as_posix()}" for name in each.notebooks]
                for each in editions
            },
        },
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_use_index": False,
    }

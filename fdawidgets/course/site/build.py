"""Building the whole site."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from fdawidgets.core.messages import LANGUAGES, InputError, _, plural

_EXTRA = (
    "furo",
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "latex2mathml",
    "myst_parser",
    "sphinx",
    "ziamath",
)


def build_site(
    folder: Path,
    *,
    languages: Sequence[str] = LANGUAGES,
    notebooks: Path | None = None,
    pyodide: Path | None = None,
    say: Callable[[str], None] = print,
) -> None:
    """Build the site in `folder`, which changes only once all has gone well.

    Parameters
    ----------
    languages : sequence of str
        The first has the front page.
    notebooks : Path, optional
        A teacher's folder, whose files go beside the lessons.
    pyodide : Path, optional
        A Pyodide distribution to host with the site: a folder or a tar archive.
    say : callable
        Is told of each step, and of the generator's warnings.
    """
    if not all(map(find_spec, _EXTRA)):
        raise InputError('Building the site takes a few more packages: pip install "fdawidgets[site]"')
    from fdawidgets.course.site import editions, live, pages, replacing, runtime, wheels

    folder, notebooks = folder.resolve(), notebooks and notebooks.resolve()
    try:
        replacing.earlier_files(folder)
        course = editions.gather(list(dict.fromkeys(languages)), notebooks, folder)
        with tempfile.TemporaryDirectory(prefix="fdawidgets-") as scratch:
            work = Path(scratch).resolve()
            pyodide = pyodide and runtime.unpack(pyodide, work / "pyodide")
            if pyodide and (absent := runtime.lacking(pyodide, wheels.PYODIDE_ON_USE)):
                say(
                    _(
                        "This Pyodide lacks {packages}. What needs them will not work live.",
                        packages=", ".join(absent),
                    )
                )
            if waiting := editions.to_run(course):
                say(
                    plural(
                        "Running {count} notebook for its pictures.",
                        "Running {count} notebooks for their pictures.",
                        count=len(waiting),
                    )
                )
                editions.run(waiting)
            say(_("Writing the pages."))
            for edition in course:
                if warnings := pages.build(edition, course, work / edition.language, work / "site"):
                    say(warnings)
            say(_("Packing the live lessons."))
            live.build(course, pyodide, work / "lite", work / "site")
            replacing.replace(folder, work / "site")
    except OSError as error:
        raise InputError("The site could not be built: {cause}", cause=error) from error

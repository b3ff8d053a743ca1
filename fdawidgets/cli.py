"""The `fdawidgets` command. A subcommand is a function here, and a few lines in `_parser`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import fdawidgets
from fdawidgets.core.messages import LANGUAGES, InputError, _, speaking
from fdawidgets.course import lessons, report, servers

_NOTHING_OVERWRITTEN = "no file in it is overwritten"
# The subcommands that pass further options on, and how to learn which of those take no value.
_SERVERS = {"lab": servers.lab_switches, "gallery": servers.voila_switches}


def main(argv: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if argv is None else argv)
    options: list[str] = []
    try:
        if words and words[0] in _SERVERS:
            words, options = _split_options(words, _SERVERS[words[0]]())
        arguments = _parser().parse_args(words, argparse.Namespace(options=options))
        with speaking(arguments.language or "en"):
            arguments.run(arguments)
    except InputError as error:
        sys.exit(str(error))


def _lab(arguments: argparse.Namespace) -> None:
    folder, language = lessons.working_folder(arguments.path, arguments.language)
    with speaking(language):
        folder = _copy_lessons(folder, language)
    servers.run_lab(folder / lessons.notebooks(language)[0].name, arguments.options)


def _lessons(arguments: argparse.Namespace) -> None:
    _copy_lessons(arguments.path, arguments.language)


def _gallery(arguments: argparse.Namespace) -> None:
    servers.run_gallery(arguments.path, arguments.language, arguments.options)


def _homework(arguments: argparse.Namespace) -> None:
    from fdawidgets.course.homework.folder import write_course

    try:
        copy = write_course(arguments.path)
    except OSError as error:
        sys.exit(
            _("The course could not be written to {folder}: {cause}", folder=arguments.path, cause=error)
        )
    print(
        _(
            "The course is in {folder}. New files: {written}. Files left as they were: {kept}.\n"
            "Its nbgrader_config.py gives the steps from handing out to marks.",
            folder=copy.folder,
            written=len(copy.written),
            kept=len(copy.kept),
        )
    )


def _report(arguments: argparse.Namespace) -> None:
    merged = report.gather(arguments.path)
    sys.stdout.buffer.write(merged.csv())
    sys.stdout.flush()
    print(merged.summary(), file=sys.stderr)


def _site(arguments: argparse.Namespace) -> None:
    from fdawidgets.course.site.build import build_site

    build_site(
        arguments.path,
        languages=arguments.languages,
        notebooks=arguments.notebooks,
        pyodide=arguments.pyodide,
        say=partial(print, flush=True),
    )
    look = f'python -m http.server --bind 127.0.0.1 --directory "{arguments.path}"'
    print(_("The site is in {folder}. To look at it: {command}", folder=arguments.path, command=look))


def _copy_lessons(folder: Path, language: str) -> Path:
    try:
        copy = lessons.copy_lessons(folder, language)
    except OSError as error:
        sys.exit(_("The lessons could not be copied to {folder}: {cause}", folder=folder, cause=error))
    if copy.folder != folder:
        print(_("{folder} holds the lessons in another language, so these go in a subfolder.", folder=folder))
    print(
        _(
            "The lessons are in {folder}. New files: {written}. Files left as they were: {kept}.",
            folder=copy.folder,
            written=len(copy.written),
            kept=len(copy.kept),
        ),
        flush=True,
    )
    return copy.folder


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fdawidgets", description="A course on data that are curves.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {fdawidgets.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(run.__name__.lstrip("_"), help=summary, description=summary)
        command.add_argument("--language", choices=LANGUAGES, default="en")
        command.set_defaults(run=run)
        return command

    lab = add(_lab, "copy the lessons to a working folder and open JupyterLab on the first")
    where = f"by default the lessons that are here, or else {lessons.DEFAULT_FOLDER}; {_NOTHING_OVERWRITTEN}"
    lab.add_argument("path", metavar="DIR", type=_full_path, nargs="?", help=where)
    lab.set_defaults(language=None)
    lab.epilog = "Further options, such as --port 8890 or --no-browser, are passed to JupyterLab."

    copy = add(_lessons, "only copy the lessons")
    copy.add_argument("path", metavar="DIR", type=_full_path, help=_NOTHING_OVERWRITTEN)

    gallery = add(_gallery, "serve the widgets as one page without code (needs voila)")
    gallery.add_argument("path", metavar="NOTEBOOK", type=_full_path, nargs="?", help="yours, in its place")
    gallery.epilog = "Further options, such as --port 8890 or --no-browser, are passed to Voilà."

    homework = add(
        _homework, "write an nbgrader course with problem sets (marking needs fdawidgets[homework])"
    )
    homework.add_argument("path", metavar="DIR", type=_full_path, help=_NOTHING_OVERWRITTEN)

    merge = add(
        _report, "merge students' progress files: CSV on standard output, a summary on standard error"
    )
    merge.add_argument("path", metavar="FOLDER", type=_full_path, help="searched at every depth")

    site = add(_site, "build the course as a static web site with live lessons (needs the extra `site`)")
    site.add_argument("path", metavar="DIR", type=_full_path, help="new, empty, or an earlier site")
    site.add_argument(
        "--languages",
        nargs="+",
        choices=LANGUAGES,
        default=LANGUAGES,
        help="those of the site; the first has the front page (--language is that of these messages)",
    )
    site.add_argument(
        "--notebooks", metavar="FOLDER", type=_full_path, help="yours, to go beside the lessons"
    )
    site.add_argument(
        "--pyodide",
        metavar="PATH",
        type=_full_path,
        help="a distribution to host with the site, for use offline",
    )
    return parser


def _full_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _split_options(words: list[str], switches: set[str]) -> tuple[list[str], list[str]]:
    """Part our words from the server's. argparse alone would take the 8890 of `--port 8890` for DIR."""
    ours: list[str] = []
    theirs: list[str] = []
    awaiting_value = None
    for word in words:
        if not word.startswith("-"):
            (awaiting_value or ours).append(word)
            awaiting_value = None
        elif word != "--":
            name, equals, _value = word.lstrip("-").partition("=")
            owner = ours if name in ("h", "help", "language") else theirs
            owner.append(word)
            awaiting_value = None if equals or name in {"h", "help", *switches} else owner
    return ours, theirs

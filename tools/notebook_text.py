"""Reading and writing the lessons, and finding the text for people in them."""

from __future__ import annotations

import ast
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent
LESSONS = ROOT / "lessons"
COMPARED = "nbval-check-output"

CODE = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)
FORMULA = re.compile(r"\$\$.+?\$\$|(?<!\\)\$[^$]+\$", re.DOTALL)
WORDS_IN_FORMULA = re.compile(r"\\text\{[^{}]*\}")
LINK = re.compile(r"(?<=\]\()(?:[^()\s]|\([^()\s]*\))+|https?://[^\s<>]*[^\s<>.,;:)]")
TAG = re.compile(r"<!--.*?-->|</?[a-z][a-z0-9]*(?: [^<>]*)?/?>", re.DOTALL)
# A paragraph runs to the next blank line that is outside code, displayed maths and comments.
_PARAGRAPH = re.compile(r"(?=\S)(?:```.*?```|\$\$.*?\$\$|<!--.*?-->|(?!\s*\n[ \t]*\n|\s*\Z).)+", re.DOTALL)

Translate = Callable[[str], str]


def read(path: Path) -> nbformat.NotebookNode:
    return nbformat.read(path, as_version=4)


def as_text(notebook: nbformat.NotebookNode) -> str:
    nbformat.validate(notebook)
    return nbformat.writes(notebook) + "\n"


def is_compared(cell: nbformat.NotebookNode) -> bool:
    return COMPARED in cell.metadata.get("tags", [])


def sources(notebook: nbformat.NotebookNode, cell_type: str) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == cell_type]


def translate_cells(notebook: nbformat.NotebookNode, translate: Translate) -> None:
    """Pass each paragraph, comment and prompt through `translate`, in place and in reading order.

    Previews are dropped, since their words would stay English.
    """
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _PARAGRAPH.sub(
                lambda match: translate(match[0]) if _has_words(match[0]) else match[0], cell.source
            )
        elif cell.cell_type == "code":
            cell.source = _translate_code(cell.source, translate)
            if not is_compared(cell):
                cell.execution_count, cell.outputs = None, []


def _has_words(paragraph: str) -> bool:
    text = TAG.sub("", CODE.sub("", paragraph))
    return bool(WORDS_IN_FORMULA.search(text) or re.search(r"[A-Za-z]{2}", FORMULA.sub("", text)))


def _translate_code(source: str, translate: Translate) -> str:
    pieces, position = [], 0
    for start, end, text, spell in sorted([*_comments(source), *_prompts(source)], key=lambda span: span[0]):
        translation = translate(text)
        if translation != text:
            pieces += [source[position:start], spell(translation)]
            position = end
    return "".join(pieces) + source[position:]


# Start and end in the source, the text there, and how to write another text in its place.
_Span = tuple[int, int, str, Callable[[str], str]]


def _offset(source: str, row: int, column: int) -> int:
    return sum(len(line) + 1 for line in source.split("\n")[: row - 1]) + column


def _comments(source: str) -> Iterator[_Span]:
    end = 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        start = _offset(source, *token.start)
        if token.type != tokenize.COMMENT or start < end or token.string.startswith("# noqa"):
            continue
        indent = token.line[: token.start[1]]
        if indent.strip():
            comment, spell = token.string, "# {}".format
        else:
            # Comment lines that follow each other are one text, wrapped anew in each language.
            comment = re.match(rf"#.*(?:\n{indent}#.*)*", source[start:])[0]

            def spell(text: str, indent: str = indent) -> str:
                return "# " + f"\n{indent}# ".join(textwrap.wrap(text, 100, break_on_hyphens=False))

        end = start + len(comment)
        text = " ".join(line.strip().removeprefix("#").strip() for line in comment.splitlines())
        if _has_words(text):
            yield start, end, text, spell


def _prompts(source: str) -> Iterator[_Span]:
    lines = source.split("\n")

    def offset(row: int, byte: int) -> int:
        return _offset(source, row, len(lines[row - 1].encode()[:byte].decode()))

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.keyword) and node.arg == "prompt":
            value = node.value
            if not isinstance(value, ast.Constant):
                raise ValueError(f"prompt= must be a plain string to be translated: {ast.unparse(value)}")
            if value.value:
                start, end = (
                    offset(value.lineno, value.col_offset),
                    offset(value.end_lineno, value.end_col_offset),
                )
                yield start, end, value.value, lambda text: json.dumps(text, ensure_ascii=False)

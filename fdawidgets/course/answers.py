"""Reading, running, comparing and quoting what a student hands in."""

from __future__ import annotations

import ast
import copy
import inspect
import re
import textwrap
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fdawidgets.core.messages import current_language

_LONGEST_QUOTE = 160


class Unwritten(Exception):
    """The student's function is still the empty one that the lesson gave."""


def read_number(text: str) -> list[float]:
    """Return the values that `text` may mean, likeliest first: "1,250" is 1.25 or 1250, "5%" 0.05 or 5."""
    text = "".join(text.split()).replace("−", "-")
    spellings = [text.replace(",", ".")]
    for group in "," if current_language() == "en" else ",.":
        if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([^{group}\d]\d+)?", text):
            spellings.append(text.replace(group, "").replace(",", "."))
    values = []
    for spelling in spellings:
        top, slash, bottom = spelling.removesuffix("%").partition("/")
        with suppress(ValueError, ZeroDivisionError):
            value = float(top) / (float(bottom) if slash else 1)
            values += [value / 100, value] if spelling.endswith("%") else [value]
    return [value for value in values if np.isfinite(value)]


def call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        with np.errstate(all="ignore"):
            result = function(*copy.deepcopy(arguments))
    except NotImplementedError:
        raise Unwritten from None
    if result is None or result is Ellipsis:
        raise Unwritten
    return result


def agree(result: Any, expected: Any, tolerance: float) -> bool:
    """Say whether two results have the same shape and, within `tolerance`, the same values."""
    if isinstance(expected, str):
        return isinstance(result, str) and result == expected
    try:
        if isinstance(expected, tuple):
            return all(agree(*pair, tolerance) for pair in zip(result, expected, strict=True))
        if isinstance(result, str) or np.iscomplexobj(result):
            return False
        result, expected = np.asarray(result, dtype=float), np.asarray(expected, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return False
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0) or 1
    return result.shape == expected.shape and np.allclose(
        result, expected, rtol=0, atol=tolerance * scale, equal_nan=True
    )


def source_of(function: Callable[..., Any]) -> str:
    """Return a function's code as a student would type it, without type annotations."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def describe(error: BaseException, function: Any = None) -> str:
    """Return an error as a Markdown code block, with the line of `function` at which it arose."""
    code = getattr(function, "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if code and frame.filename == code.co_filename and frame.line]
    text = "\n".join([*lines[-1:], f"{type(error).__name__}: {error}"]).replace("```", "'''")
    return f"\n\n```text\n{text}\n```"


def call_as_code(function: Any, arguments: tuple[Any, ...]) -> str:
    return _inline(f"{getattr(function, '__name__', 'f')}({', '.join(map(_brief, arguments))})")


def value_as_code(value: Any) -> str:
    return _inline(_brief(value))


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    with np.printoptions(precision=6, threshold=8, edgeitems=2, legacy="1.25"):
        return textwrap.shorten(repr(value), _LONGEST_QUOTE, placeholder=" …")


def _inline(code: str) -> str:
    return "`" + code.replace("`", "'") + "`"

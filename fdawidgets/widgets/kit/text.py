"""Numbers and words as they appear on screen."""

import html
from collections.abc import Iterable

from fdawidgets.charts.numbers import NOTHING, count, fixed, number, percent
from fdawidgets.core.messages import localize

__all__ = ["NOTHING", "count", "fixed", "number", "percent", "safe", "tag"]


def safe(text: object) -> str:
    """Return `text`, in the present language, as HTML that shows it as typed."""
    # Notebook front ends typeset what stands between two dollars in one run of text.
    return html.escape(str(localize(text))).replace("$", "<span>$</span>")


def tag(name: str, content: str | Iterable[str], css_class: str = "") -> str:
    """Wrap HTML in an element."""
    attribute = f' class="{css_class}"' if css_class else ""
    return f"<{name}{attribute}>{''.join(content)}</{name}>"

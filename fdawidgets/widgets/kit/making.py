"""Make a widget's parts with few models, each of which costs the kernel and the browser at opening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import ipywidgets

_shared: ContextVar[dict[object, ipywidgets.Widget]] = ContextVar("shared")


@contextmanager
def sharing() -> Iterator[None]:
    """Give all that the block makes one Layout, and one Style of each kind: CSS does their work."""
    token = _shared.set({})
    try:
        yield
    finally:
        _shared.reset(token)


def shared(maker: Callable[[], ipywidgets.Widget]) -> ipywidgets.Widget:
    """Return the one part that `maker` makes for the present `sharing` block."""
    parts = _shared.get({})
    if maker not in parts:
        parts[maker] = maker()
    return parts[maker]


def make(kind: type[ipywidgets.DOMWidget], *css_classes: str, **traits: Any) -> ipywidgets.DOMWidget:
    for name in ("layout", "style"):
        if name not in traits and (trait := getattr(kind, name, None)):
            traits[name] = shared(trait.klass)
    # The public add_class would cost a message for each part.
    return kind(_dom_classes=css_classes, **traits)

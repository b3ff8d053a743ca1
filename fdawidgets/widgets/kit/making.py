"""Make a widget's parts with few models, each of which costs the kernel and the browser at opening."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import ipywidgets

_shared: ContextVar[dict[type, ipywidgets.Widget]] = ContextVar("shared")


@contextmanager
def sharing() -> Iterator[None]:
    """Give all that the block makes one Layout, and one Style of each kind: CSS does their work."""
    token = _shared.set({})
    try:
        yield
    finally:
        _shared.reset(token)


def make(kind: type[ipywidgets.DOMWidget], *css_classes: str, **traits: Any) -> ipywidgets.DOMWidget:
    shared = _shared.get({})
    for name in ("layout", "style"):
        if trait := getattr(kind, name, None):
            if trait.klass not in shared:
                shared[trait.klass] = trait.klass()
            traits[name] = shared[trait.klass]
    return kind(_dom_classes=css_classes, **traits)

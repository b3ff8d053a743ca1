"""Let whoever started a long loop watch it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


def tracked(items: Sequence[T]) -> Iterator[T]:
    """Yield `items`, telling the watcher what share of them is done."""
    watcher = _watcher.get()
    for done, item in enumerate(items):
        if watcher:
            watcher(done / len(items))
        yield item


def complete(work: Generator[float, None, T]) -> T:
    """Run `work` to its end, telling the watcher each share that it yields, and return its value."""
    watcher = _watcher.get()
    while True:
        try:
            share = next(work)
        except StopIteration as stop:
            value: T = stop.value
            return value
        if watcher:
            watcher(share)


@contextmanager
def watch_progress(watcher: Callable[[float], None]) -> Iterator[None]:
    """Call `watcher(share_done)` from the long loops that run inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)

"""Let whoever started a long loop watch it."""

import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from fdawidgets.core.messages import _

T = TypeVar("T")

# With no watcher, a loop speaks up once it has run for the first time and looks set to take the second.
_QUIET_SECONDS, _LONG_SECONDS = 3.0, 20.0

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


def tracked(items: Sequence[T]) -> Iterator[T]:
    """Yield `items`, telling the watcher what share of them is done."""
    watcher = _watcher.get() or _Console()
    for done, item in enumerate(items):
        watcher(done / len(items))
        yield item


def complete(work: Generator[float, None, T]) -> T:
    """Run `work` to its end, telling the watcher each share that it yields, and return its value."""
    watcher = _watcher.get() or _Console()
    while True:
        try:
            watcher(next(work))
        except StopIteration as stop:
            value: T = stop.value
            return value


class _Console:
    """One line on standard error, which is rubbed out when the loop lets go of it."""

    def __init__(self) -> None:
        self._started, self._line = time.monotonic(), ""

    def __call__(self, share: float) -> None:
        elapsed = time.monotonic() - self._started
        if self._line or elapsed > max(_QUIET_SECONDS, share * _LONG_SECONDS):
            self._write(_("Working: {share}", share=f"{share:.0%}"))

    def __del__(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if line != self._line:
            print(line.ljust(len(self._line)), end="\r", file=sys.stderr, flush=True)
            self._line = line


@contextmanager
def watch_progress(watcher: Callable[[float], None]) -> Iterator[None]:
    """Call `watcher(share_done)` from the long loops that run inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)

"""Recompute only what a change touches, and do slow work in pieces."""

from __future__ import annotations

import inspect
import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from fdawidgets.core.progress import complete, watch_progress

T = TypeVar("T")

_waiting: ContextVar[list[Job[Any]] | None] = ContextVar("waiting", default=None)


class stage(Generic[T]):
    """A property made from a static method, and computed again only when one of its inputs has changed.

    The parameters name the inputs: settings, properties or stages of the model. With no `self`, a stage
    cannot read anything else.
    """

    def __init__(self, compute: Callable[..., T]) -> None:
        self._compute, self._inputs = compute, tuple(inspect.signature(compute).parameters)

    def __get__(self, holder: Any, owner: type | None = None) -> T:
        if holder is None:
            return self  # type: ignore[return-value]
        inputs = [getattr(holder.model, name) for name in self._inputs]
        kept = holder.model.stages.get(self)
        if kept is None or not all(map(same, inputs, kept[0])):
            kept = holder.model.stages[self] = inputs, self._compute(*inputs)
        return kept[1]


def same(one: Any, other: Any) -> bool:
    """Compare plain values by value, and data and results by identity."""
    plain = (int, float, str, tuple)
    return one is other or (isinstance(one, plain) and isinstance(other, plain) and one == other)


class Job(Generic[T]):
    """Slow work, as a generator that yields the share done and returns the value. Keep it in a stage.

    Nothing runs until `value` is read, so a result that reads it in a property costs nothing until shown.
    """

    def __init__(self, start: Callable[[], Generator[float, None, T]], *, patience: float = 0.0) -> None:
        self._start, self._patience = start, patience
        self._work: Generator[float, None, T] | None = None
        self._value: T | None = None
        self.done = False
        self.share = 0.0

    @property
    def value(self) -> T | None:
        """The outcome. While a control waits for its picture, None if that takes over `patience` seconds."""
        waiting = _waiting.get()
        if waiting is None:
            self.run(math.inf)
        elif self not in waiting:
            self.run(self._patience)
            waiting += [] if self.done else [self]
        return self._value

    def run(self, seconds: float) -> None:
        """Work until done, or until `seconds` have passed."""
        if not self.done and seconds:
            with deferring(None):
                complete(self._until(time.perf_counter() + seconds))

    def _until(self, deadline: float) -> Generator[float, None, None]:
        # Held aside meanwhile: a generator that raised cannot go on, and must start again.
        work, self._work = self._work or self._start(), None
        try:
            while time.perf_counter() < deadline:
                # The job's own share is the progress to report, not that of the loops inside it.
                with watch_progress(lambda share: None):
                    self.share = next(work)
                yield self.share
            self._work = work
        except StopIteration as stop:
            self._value, self.done = stop.value, True


@contextmanager
def deferring(waiting: list[Job[Any]] | None) -> Iterator[None]:
    """Put the jobs that the block asks for in `waiting`; with None, finish each when it is asked for."""
    token = _waiting.set(waiting)
    try:
        yield
    finally:
        _waiting.reset(token)

"""Recompute only what a change touches, and do slow work in pieces."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Stage(Generic[T]):
    """A property that is computed again only when one of the attributes it names has changed."""

    def __init__(self, compute: Callable[[Any], T], inputs: tuple[str, ...]) -> None:
        self._compute, self._inputs = compute, inputs
        self._slot = f"_{compute.__name__}_stage"

    def __get__(self, model: Any, owner: type | None = None) -> T:
        if model is None:
            return self  # type: ignore[return-value]
        key = [getattr(model, name) for name in self._inputs]
        kept = model.__dict__.get(self._slot)
        if kept is None or not all(map(same, key, kept[0])):
            kept = model.__dict__[self._slot] = key, self._compute(model)
        return kept[1]


def stage(*inputs: str) -> Callable[[Callable[[Any], T]], Stage[T]]:
    """Turn a method into a `Stage` that depends on the named traits, properties or stages."""
    return lambda compute: Stage(compute, inputs)


def same(one: Any, other: Any) -> bool:
    """Compare plain values by value, and data and results by identity."""
    plain = (int, float, str, tuple)
    return one is other or (isinstance(one, plain) and isinstance(other, plain) and one == other)


class Job(Generic[T]):
    """Slow work, as a generator that yields the share done and returns the value."""

    def __init__(self, start: Callable[[], Generator[float, None, T]]) -> None:
        self._start = start
        self._work: Generator[float, None, T] | None = None
        self.value: T | None = None
        self.done = False
        self.share = 0.0

    def run(self, seconds: float) -> None:
        """Work until done, or until `seconds` have passed."""
        deadline = time.perf_counter() + seconds
        # Held aside meanwhile: a generator that raised cannot go on, and must start again.
        work, self._work = self._work or self._start(), None
        try:
            while not self.done and time.perf_counter() < deadline:
                self.share = next(work)
        except StopIteration as stop:
            self.value, self.done = stop.value, True
        self._work = work

"""A job whose size can be changed."""

from collections.abc import Callable
from typing import Any, NamedTuple

LONG_CURVES = "curves of 1,000 points"


class Case(NamedTuple):
    """`call(*prepare(size))` is the job, of which only `call` is timed."""

    name: str
    size: int
    unit: str
    prepare: Callable[[int], tuple[Any, ...]]
    call: Callable[..., object]


def given(size: int) -> tuple[int]:
    return (size,)


def at_a_million(*cases: Case) -> list[Case]:
    return [case._replace(size=1_000_000) for case in cases]

"""One way to time a call. speed/peers.R follows it with the same settings."""

from collections.abc import Callable
from time import process_time
from typing import NamedTuple, TypeVar

Answer = TypeVar("Answer")


class Effort(NamedTuple):
    batches: int = 7
    batch_seconds: float = 0.05
    most_seconds: float = 2.0


def best_time(call: Callable[[], Answer], effort: Effort) -> tuple[float, Answer]:
    """Return the processor seconds a call in the fastest batch of calls, and the call's answer."""
    means: list[float] = []
    began = process_time()
    while len(means) < effort.batches and process_time() - began < effort.most_seconds:
        start, calls, spent = process_time(), 0, 0.0
        while spent < effort.batch_seconds:
            answer = call()
            calls, spent = calls + 1, process_time() - start
        means.append(spent / calls)
    return min(means), answer

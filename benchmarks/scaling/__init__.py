"""How time and memory grow with the input."""

import inspect
import multiprocessing
import resource
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import process_time
from typing import Any

import numpy as np

from benchmarks.report import figure, table, verdict
from benchmarks.scaling import curve_cases, data_cases, point_cases
from benchmarks.scaling.case import Case
from benchmarks.timing import Effort, best_time
from fdawidgets import compute, datasets

USUAL = [*point_cases.USUAL, *curve_cases.USUAL, *data_cases.USUAL]
LARGEST = [*point_cases.LARGEST, *curve_cases.LARGEST, *data_cases.LARGEST]
_EFFORT = Effort(batches=3, batch_seconds=0.02, most_seconds=0.5)
_MOST_BYTES = 10**9
_MOST_SILENT_SECONDS = 0.5


def run() -> str:
    usual = table(
        ("Call", "Usual size", "Time (ms)", "At 10× (ms)", "Ratio", "Peak (MB)", "At 10× (MB)"),
        map(growth, USUAL),
    )
    largest = table(
        ("Call", "Size", "Time (s)", "Process peak (MB)", "Under 1 GB", "Longest without progress (s)"),
        map(_largest, range(len(LARGEST))),
    )
    left_out = f"\n\nNot timed: {', '.join(untimed())}." if untimed() else ""
    return f"{usual}\n\n{largest}{left_out}"


def untimed() -> list[str]:
    """Return the public functions that no case names."""
    named = "`watch_progress`" + " ".join(case.name for case in USUAL)
    functions = (
        name
        for module in (compute, datasets)
        for name, member in inspect.getmembers(module, callable)
        if not inspect.isclass(member)
    )
    return [f"`{name}`" for name in functions if not name.startswith("_") and f"`{name}`" not in named]


def growth(case: Case) -> tuple[str, ...]:
    """Return a table row: the case at its usual size and, if it has a size, at ten times it."""
    seconds, peak = _cost(case, case.size)
    if not case.size:
        return case.name, "", figure(1000 * seconds), "", "", f"{peak / 1e6:.1f}", ""
    more_seconds, more_peak = _cost(case, 10 * case.size)
    return (
        case.name,
        f"{case.size:,} {case.unit}",
        figure(1000 * seconds),
        figure(1000 * more_seconds),
        f"{more_seconds / seconds:.1f}",
        f"{peak / 1e6:.1f}",
        f"{more_peak / 1e6:.1f}",
    )


def _cost(case: Case, size: int) -> tuple[float, int]:
    call = partial(case.call, *case.prepare(size))
    call()  # the first call may import a library
    seconds, _answer = best_time(call, _EFFORT)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def _largest(number: int) -> tuple[str, ...]:
    case = LARGEST[number]
    # A child of this process would inherit its peak; one of the fork server starts clean.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        seconds, silent, peak = process.submit(_run_once, number, case.prepare(case.size)).result()
    silence = f"{silent:.2f}" if silent <= _MOST_SILENT_SECONDS else f"**{silent:.2f}**"
    return (
        case.name,
        f"{case.size:,} {case.unit}",
        f"{seconds:.2f}",
        figure(peak / 1e6),
        verdict(peak < _MOST_BYTES),
        silence,
    )


def _run_once(number: int, arguments: tuple[Any, ...]) -> tuple[float, float, int]:
    """Return the seconds taken, the most between two reports of progress, and the process's peak bytes."""
    moments = [process_time()]
    with compute.watch_progress(lambda _share: moments.append(process_time())):
        LARGEST[number].call(*arguments)
    moments.append(process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return moments[-1] - moments[0], np.diff(moments).max(), peak

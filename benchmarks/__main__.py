"""Measure fdawidgets, and print a table for each section."""

import argparse
import os
from importlib import import_module

from benchmarks.report import machine

# Each is a module here whose `run()` returns Markdown.
SECTIONS = (
    "speed",
    "scaling",
    "holes",
    "prediction",
    "alignment",
    "groups",
    "controls",
    "start",
    "classroom",
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")
    # Before numpy loads. R and the other child processes inherit it.
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    for name in arguments.sections or SECTIONS:
        tables = import_module(f"benchmarks.{name}").run()
        text = f"{tables}\n\nFrom `python -m benchmarks {name}` on {machine()}; one BLAS thread."
        print(f"## {name}\n\n{text}\n", flush=True)


if __name__ == "__main__":
    main()

"""Markdown tables, and their places in the docs."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def figure(value: float) -> str:
    """Return a positive number with three digits, or all of its whole ones."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def machine() -> str:
    """Return the hardware, and the versions that every measurement depends on."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas"))
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}; "
        f"Python {platform.python_version()}, {versions}"
    )


def write_section(page: Path, name: str, text: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- /name -->`."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _start, rest = page.read_text("utf-8").partition(start)
    _old, found, after = rest.partition(end)
    if not found:
        raise SystemExit(f"{page} needs the lines {start} and {end} around the place for this table.")
    page.write_text(f"{before}{start}\n{text}\n{end}{after}", "utf-8")

"""The bytes and the time from a click on the web site to a lesson's first live widget.

python -m benchmarks.site SITE    # a site that was built with --pyodide, so that every byte comes from it
"""

import argparse
import gzip
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.report import machine, table

sys.path.append(str(Path(__file__).parents[1] / "tools"))

import live
import live_site


def _part(file: Path) -> str:
    if file.suffix == ".whl":
        return (
            "Our wheels and the widget packages"
            if "wheels" in file.parts
            else "Pyodide's and the kernel's wheels"
        )
    return "Pyodide's runtime" if "pyodide" in file.parts else "JupyterLite and the lesson"


def run(site: Path) -> str:
    with live.open_browser() as browser, live_site.serve(site) as served:
        page = browser.new_page()
        page.goto(served.address)
        served.sent.clear()
        began = time.perf_counter()
        page.locator(".fda-button").click()
        tab = live_site.started(page)
        ready = time.perf_counter()
        live_site.run_to_first_widget(tab)
        drawn = time.perf_counter()
        files = {file for file in served.sent if file.is_file()}
    plain, zipped = Counter(), Counter()
    for file in files:
        content = file.read_bytes()
        for part in (_part(file), "Total"):
            plain[part] += len(content)
            zipped[part] += min(len(content), len(gzip.compress(content)))
    rows = [(part, f"{plain[part] / 1e6:.1f}", f"{zipped[part] / 1e6:.1f}") for part in sorted(plain)]
    wheels = sorted(file.name.partition("-")[0] for file in files if file.suffix == ".whl")
    return (
        f"{table(['Downloaded', 'MB', 'MB with gzip'], rows)}\n\n"
        f"Kernel ready after {ready - began:.1f} s, and the widget drawn {drawn - ready:.1f} s later.\n"
        f"Wheels: {', '.join(wheels)}.\nOn {machine()}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    print(run(parser.parse_args().site.resolve()))

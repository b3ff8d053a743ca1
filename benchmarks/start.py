"""From a cold kernel to the first picture, beside a bare bqplot figure; and a kernel's memory."""

import compileall
from pathlib import Path

import fdawidgets
from benchmarks.frames import FIND_BENCHMARKS, Stopwatch
from benchmarks.report import table, verdict
from benchmarks.sliders import WIDGETS
from tools import live

_REPEATS = 3
_MOST_RATIO, _MOST_MEGABYTES = 2, 300
_ROUNDS, _MOVES_A_SLIDER = 5, 20
_BARE = """import bqplot
imported = perf_counter()
scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
display(bqplot.Figure(marks=[bqplot.Lines(x=[0, 1], y=[0, 1], scales=scales)], axes=axes))"""
_WIDGET = "import fdawidgets as fw\ndisplay(fw.{}())"
_TIMED = "from time import perf_counter\nbegan = perf_counter()\n{}\nended = perf_counter()"
_RESTART = """async source => {
    const panel = jupyterapp.shell.currentWidget, cell = panel.model.cells.get(0);
    cell.outputs.clear();
    cell.sharedModel.setSource(source);
    await panel.sessionContext.restartKernel();
}"""
_MEGABYTES = "__import__('psutil').Process().memory_info().rss / 1e6"


def run() -> str:
    # As pip does on installing; a checkout may have no bytecode.
    compileall.compile_dir(Path(fdawidgets.__file__).parent, quiet=1)
    with (
        live.open_browser() as browser,
        live.serve(browser) as host,
        host.open(_TIMED.format(_BARE), wait_for=".bqplot path.line") as tab,
    ):
        return f"{_times(tab)}\n\n{_memory(tab)}"


def _cold(tab: live.Tab, code: str) -> None:
    tab.page.evaluate(_RESTART, _TIMED.format(code))
    tab.run("pass")
    tab.settle()


def _times(tab: live.Tab) -> str:
    cells = {"bare": _BARE} | {name: _WIDGET.format(name) for name in WIDGETS}
    watch, imports = Stopwatch(tab), []
    kernel, painted = ({name: [] for name in cells} for _kind in range(2))
    for _repeat in range(_REPEATS):
        for name, code in cells.items():
            _cold(tab, code)
            painted[name].append(watch.first_picture())
            kernel[name].append(1000 * tab.value("ended - began"))
            if name == "bare":
                imports.append(1000 * tab.value("imported - began"))
    rows: list[tuple[str, ...]] = [("`import bqplot`; a bare figure", f"{min(imports):.0f}", "", "")]
    rows[0] += (f"{min(painted['bare']):,.0f}", "", "")
    for name in WIDGETS:
        rows.append((name, *_beside(kernel[name], imports), *_beside(painted[name], painted["bare"])))
    target = f"At most {_MOST_RATIO}×"
    return table(("Opening", "In the kernel (ms)", "Ratio", target, "To paint (ms)", "Ratio", target), rows)


def _beside(ours: list[float], bare: list[float]) -> tuple[str, str, str]:
    ratio = min(ours) / min(bare)
    return f"{min(ours):,.0f}", f"{ratio:.2f}×", verdict(ratio <= _MOST_RATIO)


def _memory(tab: live.Tab) -> str:
    _cold(tab, "")
    stages = {
        "nothing imported": "pass",
        "`import bqplot`": "import bqplot",
        "all the widgets": f"{FIND_BENCHMARKS}\nfrom benchmarks.sliders import *\nwidgets = open_all()",
    }
    rows = []
    for stage, code in stages.items():
        tab.run(code)
        rows.append((stage, tab.value(_MEGABYTES)))
    moves = 0
    for done in range(1, _ROUNDS + 1):
        moves += tab.value(f"sum(use(widget, {_MOVES_A_SLIDER}) for widget in widgets)")
        tab.run("for widget in widgets: widget.close()\nwidgets = open_all()")
        rows.append((f"after {moves:,} moves and {done * len(WIDGETS)} reopenings", tab.value(_MEGABYTES)))
    lines = ((stage, f"{size:.0f}", verdict(size < _MOST_MEGABYTES)) for stage, size in rows)
    return table(("One kernel", "Resident (MB)", f"Under {_MOST_MEGABYTES} MB"), lines)

"""Every slider and drag, from a real input to the painted frame, beside matplotlib and bare bqplot."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import geometric_mean, median
from typing import NamedTuple

from benchmarks.frames import FIND_BENCHMARKS, Stopwatch
from benchmarks.report import table, verdict
from benchmarks.sliders import WIDGETS
from tools import live

SIZES = (1, 10)
_MOVES, _TWIN_MOVES, _BARE_MOVES = 7, 3, 15
_DRAG_PIXELS = 4
_LEAST_GAIN, _MOST_COST, _MOST_OVERALL_COST = 4, 2, 1.3
_CELL = f"{FIND_BENCHMARKS}\nfrom benchmarks.controls.stage import Stage\nstage = Stage()\nstage.box"
# Tall enough for the open fold of settings: the browser does not paint what is off the screen.
_WINDOW = 1366, 1900


class Timing(NamedTuple):
    """Milliseconds."""

    ours: float
    caught_up: float
    twin: float
    bare: float

    @property
    def gain(self) -> float:
        return self.twin / self.ours

    @property
    def cost(self) -> float:
        return self.ours / self.bare


class Bench:
    """The browser's side of a `Stage`."""

    def __init__(self, tab: live.Tab) -> None:
        self.tab, self.watch = tab, Stopwatch(tab)

    def widget(self, name: str, times: int) -> dict[str, Timing]:
        print(name, times, file=sys.stderr)
        bare = self.bare()
        ours = self.ours(name, times)
        return {control: Timing(*found, self.twin(control), bare) for control, found in ours.items()}

    def bare(self) -> float:
        self._show("stage.show_bare()", ".bqplot path.line")
        self.watch.caught_up()
        return self._press(_BARE_MOVES)

    def ours(self, name: str, times: int) -> dict[str, tuple[float, float]]:
        controls = self.tab.value(f"stage.show_widget({name!r}, {times})")
        self.tab.page.wait_for_selector(".fda .bqplot path.line", state="attached")
        found = {slider: self._slide(slider) for slider in controls["sliders"]}
        return found | {f"drag in {panel}": self._drag(panel) for panel in controls["drags"]}

    def twin(self, control: str) -> float:
        self._show(f"stage.show_twin({control!r})", ".widget-interact img")
        return self._press(_TWIN_MOVES)

    def _show(self, code: str, sign: str) -> None:
        old = self.tab.page.query_selector(".jp-OutputArea .jupyter-widgets > .jupyter-widgets")
        self.tab.run(code)
        if old:
            old.wait_for_element_state("hidden")
        self.tab.page.wait_for_selector(f".jp-OutputArea {sign}", state="attached")

    def _press(self, count: int) -> float:
        self.tab.page.locator(".jp-OutputArea").get_by_role("slider").focus()
        return median(self.watch.key("ArrowRight") for _move in range(count))

    def _slide(self, slider: str) -> tuple[float, float]:
        self.tab.run(f"stage.begin({slider!r})")
        keys = self.tab.value(f"stage.keys({slider!r}, {_MOVES})")
        self.tab.page.locator(f".fda-slider.fda-control-{slider}").get_by_role("slider").focus()
        return self._time(self.watch.key(key) for key in keys)

    def _drag(self, panel: str) -> tuple[float, float]:
        self.tab.run(f"stage.begin('drag in {panel}')")
        self.watch.caught_up()
        box, mouse = self.tab.page.locator(f".dragged-{panel}"), self.tab.page.mouse
        handles = box.locator(live.HANDLES)
        spot = (handles if handles.count() else box.locator(".bqplot.figure")).first.bounding_box()
        x, y = spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2
        mouse.move(x, y)
        mouse.down()
        steps = (_DRAG_PIXELS * move for move in range(1, _MOVES + 1))
        found = self._time(self.watch.move(x + step, y + step / 2) for step in steps)
        mouse.up()
        return found

    def _time(self, moves: Iterator[float]) -> tuple[float, float]:
        """Return the median of the moves that changed the state, and the last one's time to catch up."""
        self.watch.caught_up()
        stamped = [(0.0, time.time()), *((took, time.time()) for took in moves)]
        caught_up, changes = self.watch.caught_up(), self.tab.value("stage.end()")
        # A drag that snaps can stay where it was, and that time would flatter.
        spans = ((took, began, ended) for (_last, began), (took, ended) in pairwise(stamped))
        times = [took for took, began, ended in spans if any(began < at < ended for at in changes)]
        if len(times) < _TWIN_MOVES:
            raise RuntimeError("Too few moves changed anything.")
        return median(times), caught_up


@contextmanager
def open_bench() -> Iterator[Bench]:
    with (
        live.open_browser() as browser,
        live.serve(browser) as host,
        host.open(_CELL, size=_WINDOW, wait_for=".jp-OutputArea .widget-vbox") as tab,
    ):
        yield Bench(tab)


def run() -> str:
    with open_bench() as bench:
        found = {name: [bench.widget(name, times) for times in SIZES] for name in WIDGETS}
        chromium = bench.tab.page.context.browser.version
    rows = {
        (name, control): [size[control] for size in found[name]]
        for name in found
        for control in found[name][0]
    }
    columns = ("Painted (ms)", "Caught up (ms)", "matplotlib (ms)", "Faster by", "Times bare")
    header = ("Widget", "Control", *columns, *(f"10×: {column}" for column in columns))
    lines = ((*names, *(cell for timing in row for cell in _cells(timing))) for names, row in rows.items())
    return f"{_summary(list(rows.values()))}\n\n{table(header, lines)}\n\nChromium {chromium}, headless."


def _cells(timing: Timing) -> tuple[str, ...]:
    return (
        f"{timing.ours:.0f}",
        f"{timing.caught_up:,.0f}" if timing.caught_up else "",
        f"{timing.twin:,.0f}",
        _ratio(timing.gain, timing.gain >= _LEAST_GAIN),
        _ratio(timing.cost, timing.cost <= _MOST_COST),
    )


def _ratio(value: float, met: bool) -> str:
    return f"{value:.1f}×" if met else f"**{value:.1f}×**"


def _summary(rows: list[list[Timing]]) -> str:
    header = (
        "Data",
        "Painted (ms)",
        "Bare bqplot (ms)",
        "Faster than matplotlib",
        f"At least {_LEAST_GAIN}×",
    )
    lines = []
    for size, timings in zip(("usual", "10×"), zip(*rows, strict=True), strict=True):
        ours, gains, costs = ([getattr(t, name) for t in timings] for name in ("ours", "gain", "cost"))
        lines.append(
            (
                size,
                f"{geometric_mean(ours):.0f}",
                f"{geometric_mean(timing.bare for timing in timings):.0f}",
                f"{geometric_mean(gains):.1f}×",
                _tally([gain >= _LEAST_GAIN for gain in gains]),
                f"{geometric_mean(costs):.2f}×: {verdict(geometric_mean(costs) <= _MOST_OVERALL_COST)}",
                _tally([cost <= _MOST_COST for cost in costs]),
            )
        )
    return table((*header, f"Times bare, at most {_MOST_OVERALL_COST}×", f"At most {_MOST_COST}×"), lines)


def _tally(met: list[bool]) -> str:
    return f"{sum(met)} of {len(met)}: {verdict(all(met))}"

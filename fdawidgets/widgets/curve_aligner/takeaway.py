"""The CurveAligner's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fdawidgets.compute.functional.curves import shown_places, table_points
from fdawidgets.core.frames import table
from fdawidgets.export.code import smoothing_lines
from fdawidgets.models.aligner import AlignerModel

if TYPE_CHECKING:
    from pandas import DataFrame


def code_lines(model: AlignerModel) -> list[str]:
    result, lines = model.result, smoothing_lines(model, model.smoother.smoothing)
    narrowing = ".derivative()" * model.slopes + ("" if model.count is None else f"[{list(result.rows)}]")
    if narrowing:
        lines.append(f"curves = curves{narrowing}")
    if result.places is None:
        return [*lines, f"alignment = compute.align(curves, flexibility={model.allowed!r})"]
    lines.append("peaks = compute.peak_times(curves)")
    if model.method == "peaks":
        return [*lines, "alignment = compute.align(curves, landmarks=peaks)"]
    rows = (abs(result.places - result.peaks.times) > 0).nonzero()[0]
    moves = [f"places[{rows.tolist()}] = {result.places[rows].tolist()}"] if len(rows) else []
    call = "alignment = compute.align(curves, landmarks=peaks, target=places)"
    return [*lines, "places = peaks.copy()", *moves, call]


def tables(model: AlignerModel) -> dict[str, DataFrame]:
    result, basis = model.result, model.result.curves.basis
    assert result.alignment is not None
    t, names = table_points(basis, None), result.curves.names
    timing = {"name": names, "peak_time": result.peaks.times, "peak_height": result.peaks.heights}
    warps = table(
        {"t": shown_places(basis, t), **{str(row): h for row, h in enumerate(result.alignment.warps(t))}}
    )
    return {
        "timing": table(timing | {"delay": result.alignment.delays()}),
        "aligned": result.aligned.to_frame(t),
        "warps": warps.set_axis(["t", *names], axis=1),
    }

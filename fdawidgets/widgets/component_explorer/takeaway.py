"""The ComponentExplorer's results as code and as tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.compute.functional.components import component_labels
from fdawidgets.compute.functional.curves import shown_places, table_points
from fdawidgets.core.frames import table
from fdawidgets.export.code import smoothing_lines
from fdawidgets.models.components import ComponentModel

if TYPE_CHECKING:
    from pandas import DataFrame


def code_lines(model: ComponentModel) -> list[str]:
    result = model.result
    if model.scores is None:
        scores = f"pca.scores[{model.pick.curve}, :{result.n_components}]"
    else:
        by_hand = list(model.scores[: result.components.rank])
        scores = f"pca.variances[:{len(by_hand)}] ** 0.5 * {by_hand}"
    lines = smoothing_lines(model, model.smoother.smoothing)
    if result.thinning:
        lines += [
            f"complete, few = curves, compute.thin(data.values, {model.points}, seed={model.seed})",
            smoothing_lines(model, model.smoother.smoothing, "few")[-1],
        ]
    lines += [
        "pca = compute.fpca(curves)",
        f"plus, minus = pca.mode({result.component - 1})(data.grid)",
        f"built = pca.build({scores})",
        f"gap = compute.rms_gap(curves[{model.pick.curve}], built)",
        f"place = [{result.slice_at!r}]",
        "whole_slice = pca.covariance(place, data.grid)[0]",
        f"rebuilt_slice = pca.covariance(place, data.grid, n_components={result.n_components})[0]",
    ]
    if result.thinning:
        lines += [
            "curve_error = compute.rms_gap(curves, complete)",
            "covariance_error = compute.covariance_gap(pca, compute.fpca(complete))",
        ]
    if result.response_shares is not None:
        lines.append("response_shares = compute.response_shares(pca, data.y)")
    return lines


def tables(model: ComponentModel) -> dict[str, DataFrame]:
    result = model.result
    pca, t = result.components, table_points(model.functions.curve_basis, None)
    labels = component_labels(pca.rank)
    shares = {"component": labels, "variance": pca.variances, "variance_share": pca.variance_ratio}
    if result.response_shares is not None:
        shares["response_share"] = result.response_shares
    functions = dict(zip(labels, pca.components(t), strict=True))
    places, cells = (shown_places(pca.mean.basis, points) for points in (t, result.surface_points))
    surfaces = {
        "s": np.repeat(cells, len(cells)),
        "t": np.tile(cells, len(cells)),
        "covariance": result.covariance.ravel(),
        "rebuilt": result.rebuilt_covariance.ravel(),
    }
    return {
        "shares": table(shares),
        "scores": table({"name": model.source.data.names, **dict(zip(labels, pca.scores.T, strict=True))}),
        "components": table({"t": places, "mean": pca.mean(t)[0], **functions}),
        "built": table({"t": places, "curve": result.curve(t)[0], "built": result.built(t)[0]}),
        "covariance": table(surfaces),
    }

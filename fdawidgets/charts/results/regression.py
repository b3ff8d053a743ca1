"""Pictures of regressions on curves, of their searches and of their cross-validation."""

import numpy as np

from fdawidgets import compute
from fdawidgets.charts import numbers
from fdawidgets.charts.classes import CalibrationPicture, LogOddsPicture
from fdawidgets.charts.curves import Cloud, over_domain, plot_points
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.fits import BetaPicture, scatter
from fdawidgets.charts.results.registry import drawing_of
from fdawidgets.charts.searches import EliminationPicture, SearchPicture
from fdawidgets.core.messages import _

_POOL_FUNCTIONS = 12


@drawing_of.register
def _regression(fit: compute.Regression) -> Drawing:
    drawing = over_domain(fit.curves.basis, "β(t)")
    drawing.title = _("The weight β(t) that the model gives each t")
    t = np.union1d(plot_points(fit.curves.basis), plot_points(fit.slope.basis))
    drawing.y.cover(0, BetaPicture(drawing).draw(fit, t), pad=0.08)
    return drawing


@drawing_of.register
def _best_point(fit: compute.PointRegression) -> Drawing:
    drawing = over_domain(fit.curves.basis, "X(t)")
    drawing.title = _("The one place that predicts y best")
    drawing.y.cover(Cloud(drawing).draw(fit.curves))
    drawing.line("chosen", f"t = {drawing.x.say(fit.place)}").vertical(fit.place)
    return drawing


@drawing_of.register
def _validation(validation: compute.CrossValidation) -> Drawing:
    title = _("Cross-validated R² = {r2}", r2=numbers.fixed(validation.r2))
    drawing = Drawing(title, _("observed"), _("prediction"))
    known = np.isfinite(validation.predictions)
    y, predictions = validation.y[known], validation.predictions[known]
    drawing.x.cover(y, pad=0.05)
    drawing.y.cover(y, predictions, pad=0.05)
    drawing.line("guide", _("perfect")).set(drawing.x.limits, drawing.x.limits)
    scatter(drawing, drawing.dots("validated"), y, predictions)
    return drawing


@drawing_of.register
def _classifier(fit: compute.Classifier) -> Drawing:
    drawing, t = over_domain(fit.curves.basis, "β(t)"), plot_points(fit.slope.basis)
    drawing.y.cover(0, fit.slope(t), pad=0.08)
    LogOddsPicture(drawing).draw(t, fit.slope(t), [str(label) for label in fit.classes.tolist()])
    return drawing


@drawing_of.register
def _class_validation(validation: compute.ClassValidation) -> Drawing:
    title = _("Cross-validated accuracy {accuracy}", accuracy=numbers.percent(validation.accuracy))
    drawing = Drawing(title)
    CalibrationPicture(drawing).draw(validation)
    return drawing


@drawing_of.register
def _path(path: compute.RegressionPath) -> Drawing:
    by_penalty = path.parameter == "lam"
    setting = _("penalty λ (smoother to the right)") if by_penalty else _("number of components")
    drawing = Drawing(_("R² in the sample, and on new curves"), setting, "R²", log_x=by_penalty)
    drawing.x.cover(path.settings, whole=not by_penalty)
    # A wild fit can cross-validate far below zero, which would flatten all the rest.
    floor = min(0, 2 * path.cv_r2.max()) - 0.2
    drawing.y.cover(path.r2, np.maximum(path.cv_r2, floor), snap=True)
    drawing.line("fit", _("in the sample")).set(path.settings, path.r2)
    drawing.line("validated", _("cross-validated")).set(path.settings, path.cv_r2)
    return drawing


@drawing_of.register
def _search(search: compute.ProjectionSearch) -> Drawing:
    drawing = Drawing(_("What the search finds"), _("subsets searched"), _("adjusted R²"), log_x=True)
    drawing.x.cover(1, max(len(search), 10))
    if len(search):
        ceiling = search.ceiling()
        drawing.y.cover(np.quantile(search.subset_scores, 0.02), search.best_so_far, ceiling, snap=True)
        SearchPicture(drawing).draw(search, ceiling)
    return drawing


@drawing_of.register
def _elimination(path: compute.EliminationPath) -> Drawing:
    drawing = Drawing(_("Backward elimination"), _("functions dropped"), "R²")
    drawing.y.cover(path.r2, path.adjusted_r2, snap=True)
    EliminationPicture(drawing).draw(path)
    return drawing


@drawing_of.register
def _pool(pool: compute.Pool) -> Drawing:
    drawing, count = over_domain(pool.basis, _("pool function")), min(pool.size, _POOL_FUNCTIONS)
    drawing.title = _("The first {shown} of {count} functions", shown=count, count=numbers.count(pool.size))
    drawing.y.cover(Cloud(drawing).draw(pool.functions(np.arange(count))))
    return drawing

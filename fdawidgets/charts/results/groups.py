"""Pictures of a comparison of groups, and of effect curves."""

from fdawidgets import compute
from fdawidgets.charts import numbers
from fdawidgets.charts.curves import over_domain
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.groups import DifferingStretches, EffectsPicture, NamedLines
from fdawidgets.charts.results.registry import drawing_of
from fdawidgets.core.messages import _


@drawing_of.register
def _comparison(test: compute.GroupComparison) -> Drawing:
    drawing, means = over_domain(test.curves.basis, "X(t)"), test.means(test.t)
    drawing.title = _("The groups' means: p = {p}", p=numbers.fixed(test.p_value))
    drawing.y.cover(means, pad=0.08)
    DifferingStretches(drawing).draw(test)
    NamedLines(drawing).draw(test.t, means, test.labels)
    return drawing


@drawing_of.register
def _effects(fit: compute.CurveEffects) -> Drawing:
    drawing = over_domain(fit.curves.basis, _("effect"))
    drawing.title = _("Effects, with 95% bands for the whole curve")
    EffectsPicture(drawing).draw(fit, fit.names[1:])
    return drawing

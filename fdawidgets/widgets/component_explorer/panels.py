"""The ComponentExplorer's pictures."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.curves import Cloud, PickedCurve, plot_points
from fdawidgets.charts.fits import scatter
from fdawidgets.charts.series import MOST_DOTS, thinned
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import _
from fdawidgets.models.components import ComponentModel, ComponentResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_click, on_drag
from fdawidgets.widgets.kit.panel import Chart, TablePanel

_USUAL_BARS = 8
_TABLE_ROWS = 6
_LONGEST_Y_LABEL = 25
_MAIN_SIZE = 400, 250
_WIDTH_TO_HEIGHT = 1.6


def _built_label(model: ComponentModel) -> str:
    return _("rebuilt") if model.scores is None else _("your curve")


def _window(result: ComponentResult, size: int) -> Indices:
    """Return the rows of `size` components: the first ones, or a later run that holds the one on show."""
    start = (result.component - 1) // size * size
    return np.arange(start, min(start + size, result.components.rank))


class _CurveDots(Chart[ComponentModel]):
    """One dot for each curve. A click picks the nearest, drawn or not."""

    def __init__(self, model: ComponentModel, title: str) -> None:
        super().__init__(model, title)
        self.cloud = self.dots("data", size=7, opacity=0.9)
        self.picked = self.markers("chosen", size=13)

    def _draw_dots(self, x: Floats, y: Floats) -> None:
        self._places = x, y
        extremes = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
        shown = np.union1d(thinned(len(x), MOST_DOTS), extremes)
        self.cloud.set(x[shown], y[shown], [self.model.source.data.names[row] for row in shown])
        self.cloud.size = 7 if len(x) <= 300 else 4
        self.picked.set(x[self.model.pick.curve], y[self.model.pick.curve])
        self.picked.label = self.model.pick.curve_name
        if len(shown) < len(x):
            self.note = _(
                "Thinned: {shown} of {count} curves drawn.",
                shown=text.count(len(shown)),
                count=text.count(len(x)),
            )

    def _pick(self, x: float, y: float) -> None:
        across = (self._places[0] - x) / np.ptp(self.x.limits) * _WIDTH_TO_HEIGHT
        up = (self._places[1] - y) / np.ptp(self.y.limits)
        self.model.update(curve=np.hypot(across, up).argmin(), scores=None)


def _score_label(result: ComponentResult, component: int) -> str:
    share = text.percent(result.components.variance_ratio[component - 1])
    return _("PC{number} score, in SD ({share})", number=component, share=share)


class ScoreChart(_CurveDots):
    size = _MAIN_SIZE

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, _("Scores (click a point, or drag the diamond)"))
        self.built = self.markers("fit", shape="diamond", size=10)
        on_click(self, self._pick)
        on_drag(self, self.built, self._move, along="xy")

    def _move(self, _index: int, x: float, y: float) -> None:
        result = self.model.result
        # Rounded towards zero, so that a drag to the edge stays inside the axes.
        self.model.set_score(result.x_component, int(100 * x) / 100)
        self.model.set_score(result.y_component, int(100 * y) / 100)

    def draw(self, result: ComponentResult) -> None:
        columns = [result.x_component - 1, result.y_component - 1]
        (x, y), built = result.standard_scores[:, columns].T, result.built_scores[columns]
        self.x.name(_score_label(result, result.x_component))
        self.y.name(_score_label(result, result.y_component))
        # As wide as the sliders' usual reach, so that the axes hold still under them.
        for axis, scores, own in ((self.x, x, built[0]), (self.y, y, built[1])):
            axis.cover(-3, 3, scores, pad=0.05)
            if not axis.limits[0] <= own <= axis.limits[1]:
                axis.cover(-3, 3, scores, own, pad=0.05, snap=True)
        self._draw_dots(x, y)
        self.built.set(*built)
        self.built.label = _built_label(self.model)
        by_hand = self.model.scores is not None
        scores = built if by_hand else result.standard_scores[self.model.pick.curve, columns]
        self.description = _(
            "{name} scores {x} on PC{first} and {y} on PC{second}, in standard deviations.",
            name=_("Your curve") if by_hand else result.name,
            x=text.fixed(scores[0], 2),
            first=result.x_component,
            y=text.fixed(scores[1], 2),
            second=result.y_component,
        )


class ResponseChart(_CurveDots):
    """The response against one score."""

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, "")
        on_click(self, self._pick)

    def draw(self, result: ComponentResult) -> None:
        assert result.response_shares is not None
        data, x = self.model.source.data, result.standard_scores[:, result.component - 1]
        self.description = _(
            "PC{number} explains {share} of the response",
            number=result.component,
            share=text.percent(result.response_shares[result.component - 1]),
        )
        self.retitle(self.description)
        self.x.name(_score_label(result, result.component))
        self.y.name(data.y_label if len(data.y_label) <= _LONGEST_Y_LABEL else "y")
        self.x.cover(-3, 3, x)
        assert data.y is not None
        self.y.cover(data.y, pad=0.06)
        self._draw_dots(x, data.y)
        if len(data.y_label) > _LONGEST_Y_LABEL:
            self.note = self.note or _("y: {label}", label=data.y_label)


class _CurveChart(Chart[ComponentModel]):
    def _lay_out(self, result: ComponentResult) -> tuple[Floats, Floats]:
        """Name the axes, and return where to draw and what to take from each curve there."""
        data, t = self.model.source.data, plot_points(result.curves.basis)
        self.x.name(data.grid_label, data.grid)
        self.x.cover(result.curves.domain, pad=0.02)
        self.y.name(_("difference from the mean") if self.model.centred else data.value_label)
        return t, result.components.mean(t)[0] * self.model.centred


class BuiltChart(_CurveChart):
    """The picked curve among the others, and the curve that the scores build."""

    size = _MAIN_SIZE

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, "")
        self.y.most_steps = 8
        self.cloud = Cloud(self)
        self.mean = self.line("guide", _("mean"), dash="dashed")
        self.complete = self.line("truth", _("from all its points"), dash="solid")
        self.own = PickedCurve(self, "chosen", width=4.5)
        self.picked = self.own.line
        self.built = self.line("fit", width=2.2)
        self.kept = self.dots("chosen", name=_("measured"), opacity=1)

    def draw(self, result: ComponentResult) -> None:
        model = self.model
        t, offset = self._lay_out(result)
        cloud = self.cloud.draw(result.curves, centred=model.centred)
        is_filled = bool(result.curve.filled(0))
        curve, built = (
            self.own.draw(result.curve, t, band=is_filled, less=offset),
            result.built(t)[0] - offset,
        )
        complete = np.empty(0)
        if result.thinning:
            complete = result.thinning.complete[model.pick.curve](t)[0] - offset
        self.y.cover(cloud, curve, built, complete, snap=True, pad=0.01)
        self.complete.set(t[: len(complete)], complete)
        self.mean.set(t, result.components.mean(t)[0] - offset)
        self.built.set(t, built)
        self.built.label = _built_label(model)
        # A curve of a few points is dashed throughout, and its name must stand beside what is drawn.
        is_dashed = np.isnan(self.picked.y).mean() > 0.5
        self.picked.label, self.own.filled.label = (
            (None, result.name) if is_dashed else (result.name, _("filled in"))
        )
        if is_filled or result.thinning:
            points, values = result.curve.measured(0)
            scatter(self, self.kept, points, values - result.components.mean(points)[0] * model.centred)
        else:
            self.kept.clear()
        if model.scores is None:
            self.retitle(_("{name}, rebuilt with q = {count}", name=result.name, count=result.n_components))
        else:
            self.retitle(_("The curve that your scores build"))
        self.description = _(
            "The built curve differs from {name} by {gap}, as a root mean square.",
            name=result.name,
            gap=text.number(result.gap),
        )


class ModeChart(_CurveChart):
    """The mean plus and minus one component."""

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, "")
        self.between = self.area("fit", opacity=0.1)
        self.mean = self.line("guide", _("mean"), dash="dashed")
        self.plus = self.line("fit", _("mean + 2 SD"), width=2.2)
        self.minus = self.line("fit", _("mean − 2 SD"), width=2.2, dash="dash_dotted")

    def draw(self, result: ComponentResult) -> None:
        pca, number = result.components, result.component
        t, offset = self._lay_out(result)
        plus, minus = pca.mode(number - 1)(t) - offset
        # Around the mean, all components share the first one's axis, so that their sizes compare.
        self.y.cover(plus, minus, [] if self.model.centred else pca.mode(0)(t), snap=True, pad=0.01)
        self.between.between(t, minus, plus)
        self.mean.set(t, pca.mean(t)[0] - offset)
        self.plus.set(t, plus)
        self.minus.set(t, minus)
        share = text.percent(pca.variance_ratio[number - 1])
        self.retitle(_("The mean ± PC{number}: {share} of the variance", number=number, share=share))
        widest = np.abs(plus - minus).argmax()
        self.description = _(
            "Two standard deviations of PC{number} move the mean most at {where}, by {change}.",
            number=number,
            where=self.x.say(t[widest]),
            change=text.number((plus - minus)[widest] / 2),
        )


class ScreeChart(Chart[ComponentModel]):
    """Each component's share of the curves' variance, beside its share of the response's."""

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, _("Scree plot (click a component to see it)"), y_label=_("share"))
        self.y.fix(0, 1.08, {share / 100: f"{share}%" for share in range(0, 101, 25)})
        self.shown = self.area("chosen", opacity=0.1)
        self.variance = self.area("data", _("curves' variance"), opacity=0.6)
        self.response = self.area("fit", _("response"), opacity=0.9)
        on_click(
            self, lambda x, y: model.update(component=min(max(round(x), 1), model.result.components.rank))
        )

    def draw(self, result: ComponentResult) -> None:
        rows, shares = _window(result, _USUAL_BARS), result.response_shares
        numbers, variance = rows + 1.0, result.components.variance_ratio
        self.x.fix(numbers[0] - 0.5, numbers[-1] + 0.5, {k: f"PC{k:.0f}" for k in numbers.tolist()})
        self.x.name(_("component, of {count} in all", count=len(variance)))
        self.shown.bars(result.component, 1.08, 1)
        self.description = _(
            "PC1 holds {share} of the curves' variance, and the first {count} hold {total}.",
            share=text.percent(variance[0]),
            count=rows[-1] + 1,
            total=text.percent(min(variance[: rows[-1] + 1].sum(), 1)),
        )
        if shares is None:
            self.variance.bars(numbers, variance[rows], 0.6)
            self.response.clear()
        else:
            self.variance.bars(numbers - 0.19, variance[rows], 0.36)
            self.response.bars(numbers + 0.19, shares[rows], 0.36)


class ShareTable(TablePanel[ComponentModel]):
    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, _("What each component explains"))

    def draw(self, result: ComponentResult) -> None:
        header, note = [_("component"), _("curves' variance"), _("so far")], ""
        columns = [result.components.variance_ratio]
        if result.response_shares is not None:
            header += [_("response"), _("so far (R²)")]
            columns.append(result.response_shares)
            note = _(
                "In sample. By chance alone, a component explains {share} of the response on average.",
                share=text.percent(1 / (len(result.curves) - 1)),
            )
        shares = np.round([part for column in columns for part in (column, column.cumsum())], 12)
        rows = [[f"PC{row + 1}", *map(text.percent, shares[:, row])] for row in _window(result, _TABLE_ROWS)]
        self.fill(header, rows, note)

"""The frame and controls of a widget that regresses y on curves."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from fdawidgets.compute import FunctionRegression
from fdawidgets.core.messages import _
from fdawidgets.models.parts.validation import Comparison
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.controls import Control, Number, Slider, Switch
from fdawidgets.widgets.kit.data_view import CurvesView
from fdawidgets.widgets.kit.folds import Fold
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.takeaway import Offer
from fdawidgets.widgets.kit.view import M


class ResponseView(CurvesView[M]):
    def summary(self) -> Any:
        """Return the statsmodels table of the model on show, if it is least squares on a few functions."""
        return self.model.require_result().fit.summary()

    def _declare_tools(self) -> dict[str, Fold]:
        return {"summary": (_("Summary"), lambda: self._mount(Summary())), **super()._declare_tools()}

    def _remarks(self, result: Comparison) -> list[str]:
        """Return the sentences that end either readout."""
        shuffled = _("y is shuffled, so there is nothing to find: whatever fits is noise.")
        remarks: list[str] = [shuffled] if self.model.settings["shuffle"] else []
        return [*remarks, result.validation_problem] if result.validation_problem else remarks


class Summary(Offer):
    """The statsmodels table, on request: importing statsmodels takes seconds."""

    def __init__(self) -> None:
        super().__init__("summary", _("Summary"), "")

    def _build(self) -> ipywidgets.Widget:
        self.offer = make(ipywidgets.HTML, "fda-offer")
        label = _("Show coefficients and p-values")
        self.buttons = {"table": self._button(label, "table", lambda: self._present(self._table))}
        return make(
            ipywidgets.VBox, children=[make(ipywidgets.HBox, children=[self.buttons["table"]]), self.offer]
        )

    def _table(self) -> str:
        if isinstance(self.model.result.fit, FunctionRegression):
            return text.tag("pre", text.safe(self.model.result.fit.summary().as_text()))
        advice = _("Only least squares on a few functions has p-values: choose components or a final model.")
        return text.tag("p", text.safe(advice))


def has_result(model: Any) -> bool:
    return model.result is not None


def validated_text(result: Comparison, name: str) -> str:
    """Format a cross-validated R², which may be still to come."""
    if name in result.validations or result.validation_problem:
        return text.fixed(result.cv_r2.get(name))
    return "…"


def shuffle_control() -> Control:
    return Switch(
        "shuffle", _("Shuffle y"), _("Deal the responses out at random, to see what is found in pure noise.")
    )


def component_controls(*, rare: bool, visible: Callable[[Any], bool] = has_result) -> list[Control]:
    def count(model: Any) -> int:
        return model.result.models["components"].n_components

    return [
        Slider(
            "n_components",
            _("Components"),
            _("How many principal components the regression on components uses."),
            read=count,
            bounds=lambda model: (1, max(model.most_components, count(model))),
            rare=rare,
            visible=visible,
        ),
        Switch(
            "best_components",
            _("Best number"),
            _("Let generalized cross-validation (GCV) choose the number of components."),
            read=lambda model: model.n_components is None,
            write=lambda model, best: model.update(n_components=None if best else count(model)),
            rare=rare,
            visible=visible,
        ),
    ]


def fold_controls() -> list[Control]:
    return [
        Number(
            "folds",
            _("Folds"),
            _("Each fold is predicted from the others. Identical curves share a fold."),
            rare=True,
        ),
        Number(
            "fold_seed", _("Folds' seed"), _("Another seed deals the curves into other folds."), rare=True
        ),
        Number("shuffle_seed", _("Shuffle's seed"), _("Another seed shuffles y in another way."), rare=True),
    ]

"""The frame and controls of a widget that regresses y on curves."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from fdawidgets.core.messages import InputError, _, in_context
from fdawidgets.models.parts.comparison import Comparison, Scored
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.controls import Choice, Control, Number, Slider, Switch
from fdawidgets.widgets.kit.data_view import CurvesView
from fdawidgets.widgets.kit.folds import Fold
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.takeaway import Offer
from fdawidgets.widgets.kit.view import M


class ResponseView(CurvesView[M]):
    def summary(self) -> Any:
        """Return the statsmodels table of the model on show."""
        return _summary(self.model.require_result())

    def _declare_tools(self) -> dict[str, Fold]:
        return {"summary": (_("Summary"), lambda: self._mount(Summary())), **super()._declare_tools()}

    def _remarks(self, result: Scored[Any]) -> list[str]:
        """Return the sentences that end either readout."""
        settings, remarks = self.model.settings, list[str]()
        if isinstance(result, Comparison) and self.model.classes:  # type: ignore[attr-defined]
            remarks.append(_("y has two classes, fitted here as numbers: a prediction is not a probability."))
        if settings["covariates"]:
            remarks.append(_("Every model also uses {names}.", names=", ".join(settings["covariates"])))
        if settings["shuffle"]:
            remarks.append(_("y is shuffled, so there is nothing to find: whatever fits is noise."))
        return [*remarks, result.validation_problem] if result.validation_problem else remarks


class Summary(Offer):
    """The statsmodels table, on request: importing statsmodels takes seconds."""

    def __init__(self) -> None:
        super().__init__("summary", _("Summary"), "")

    def _build(self) -> ipywidgets.Widget:
        self.offer = make(ipywidgets.HTML, "fda-offer")
        label = _("Show coefficients")
        self.buttons = {"table": self._button(label, "table", lambda: self._present(self._table))}
        return make(
            ipywidgets.VBox, children=[make(ipywidgets.HBox, children=[self.buttons["table"]]), self.offer]
        )

    def _table(self) -> str:
        return text.tag("pre", text.safe(_summary(self.model.result).as_text()))


def _summary(result: Scored[Any]) -> Any:
    if not isinstance(result, Comparison):
        raise InputError(
            "A classifier has no table of coefficients. Take away has its β(t) and probabilities."
        )
    return result.fit.summary()


def has_result(model: Any) -> bool:
    return model.result is not None


def score_text(result: Scored[Any], score: float | None, write: Callable[..., str] = text.fixed) -> str:
    """Format a cross-validated score, which may be still to come."""
    if score is None:
        return text.NOTHING if result.validation_problem else "…"
    return write(score)


def validated_text(result: Comparison, name: str) -> str:
    return text.NOTHING if result.candidates[name].problem else score_text(result, result.score(name))


def shuffle_control() -> Control:
    return Switch(
        "shuffle", _("Shuffle y"), _("Deal the responses out at random, to see what is found in pure noise.")
    )


def component_controls(*, rare: bool, visible: Callable[[Any], bool] = has_result) -> list[Control]:
    def count(model: Any) -> int:
        return model.on_components.fit.n_components

    return [
        Slider(
            "n_components",
            _("Components q"),
            _("How many principal components the regression on components uses."),
            read=count,
            bounds=lambda model: (1, max(model.most_components, count(model))),
            rare=rare,
            visible=visible,
        ),
        Switch(
            "best_components",
            _("Best number"),
            _("Choose the number of components from the data."),
            read=lambda model: not isinstance(model.n_components, int),
            write=lambda model, best: model.update(n_components=None if best else count(model)),
            rare=rare,
            visible=visible,
        ),
        Choice(
            "component_rule",
            _("Number chosen by"),
            _("By default it comes nearest to an average of many fits. GCV can overfit with few curves."),
            options={None: _("the safe default"), "gcv": _("GCV"), "given": in_context("chosen by", "hand")},
            read=lambda model: "given" if isinstance(model.n_components, int) else model.n_components,
            write=lambda model, rule: model.update(n_components=count(model) if rule == "given" else rule),
            rare=True,
            visible=visible,
        ),
    ]


def column_controls() -> list[Control]:
    """Return the menus for the data's further columns."""

    def has_columns(model: Any) -> bool:
        return has_result(model) and bool(model.data.covariates)

    def covariate_menu(model: Any) -> dict[tuple[str, ...], str]:
        used = model.covariates
        menu = {used: ", ".join(used) or in_context("column", "none")}
        for name in model.data.covariates:
            if name in used:
                menu[tuple(other for other in used if other != name)] = _("remove {name}", name=name)
            else:
                menu[(*used, name)] = _("add {name}", name=name)
        return menu

    return [
        Choice(
            "groups",
            _("Hold out together"),
            _("Curves with the same value in this column, such as a patient's scans, share a fold."),
            options=lambda model: {None: _("only repeats"), **{name: name for name in model.data.covariates}},
            visible=has_columns,
        ),
        Choice(
            "covariates",
            _("Also predict from"),
            _("Columns that enter every model beside the curves."),
            options=covariate_menu,
            visible=has_columns,
        ),
    ]


def fold_controls() -> list[Control]:
    return [
        Number(
            "folds",
            _("Folds"),
            _("Each fold is predicted from the others. Repeats of a curve share a fold."),
            rare=True,
        ),
        Number(
            "fold_seed", _("Folds' seed"), _("Another seed deals the curves into other folds."), rare=True
        ),
        Number("shuffle_seed", _("Shuffle's seed"), _("Another seed shuffles y in another way."), rare=True),
    ]

"""The KnotStepper's table of fits, ranked by their held-out error."""

import math

from fdawidgets.core.messages import _, localize
from fdawidgets.models.knot_ranking import Ranking
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import TablePanel

FITS = {
    "fixed": _("fixed rule"),
    "greedy": _("greedy search, to its end"),
    "adaptive": _("adaptive search"),
    "recommended": _("recommended curve"),
}


class RankingTable(TablePanel[KnotModel]):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Which fit predicts hidden points best?"))

    def draw(self, result: KnotResult) -> None:
        ranking = result.ranking
        header = [_("fit"), _("typical miss (RMS)")]
        if ranking is None or not ranking.scores:
            self.description = ranking.problem if ranking else _("The fits have not been scored yet.")
            self.fill(header, [[label, text.NOTHING] for label in FITS.values()], self.description)
            return
        errors = ranking.true_errors if self.model.truth else {}
        rows = [
            [FITS[name], text.number(math.sqrt(score)), *([text.number(errors[name])] if errors else [])]
            for name, score in ranking.scores.items()
        ]
        self.fill([*header, _("true error")] if errors else header, rows, _method(ranking))
        self.description = "; ".join(f"{localize(label)}: {miss}" for label, miss, *_error in rows)


def _method(ranking: Ranking) -> str:
    hidden = (
        _(
            "Points were hidden in {count} blocks, so that neighbours cannot give them away.",
            count=ranking.stretches,
        )
        if ranking.stretches
        else _("Points were hidden at random.")
    )
    return f"{hidden} " + _("Each method began anew without them. A gap of a few percent can be chance.")

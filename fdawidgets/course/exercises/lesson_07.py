"""Exercises of lesson 7: regression by random projections."""

import math

import numpy as np

from fdawidgets import compute
from fdawidgets.compute.regression.linear import adjust
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.models.projections import ProjectionModel
from fdawidgets.widgets.projection_selector.view import ProjectionSelector

_TALK_SCORE = 0.769


def exercise_1() -> Choice:
    return Choice(
        question=_(
            "The talk's algorithm 4 drops functions *while* the largest p-value is above 0.05. Its last line "
            "then accepts the model once that p-value is at most 0.5 (printed “0,5”), surely a lost "
            "zero. If you used 0.5 throughout, how many functions would subset 2 keep?"
        ),
        options=[
            Wrong(
                _("Five: nothing would leave."),
                _("With five functions the largest p-value is nearly 1, so one leaves even at this level."),
            ),
            Right(_("Four, not all of them significant at 0.05.")),
            Wrong(
                _("Two, as before."),
                _("That is where 0.05 stops. Go down the p-values to the first that is at most 0.5."),
            ),
            Wrong(
                _("Fewer than two: a higher level is stricter."),
                _("A higher level is easier to meet, so elimination stops sooner and keeps more."),
            ),
        ],
        praise=_("The loop's 0.05 is the level that is meant, and the one that fdawidgets uses."),
        hint=_("Read the column `max p` above from the top. A function leaves while it is above the level."),
        solution=_(
            "Only the first p-value is above 0.5, so one function leaves and four stay. At that level a "
            "useless predictor passes a single test half of the time. The loop ends only when every p-value "
            "is at most 0.05, so the last line must mean 0.05 too."
        ),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_("You repeat the search on the same data with new random draws. What do you get?"),
        options=[
            Wrong(
                _("Nearly the same functions, and nearly the same fit."),
                _("That would need one best set of functions. Can two different pairs have the same sum?"),
            ),
            Wrong(
                _("Other functions, and a very different fit."),
                _("Even the first subset came near the ceiling. There is little room for the fit to differ."),
            ),
            Right(_("Other functions, but nearly the same fit.")),
        ],
        praise=_("The data decide the fit. Chance decides which functions deliver it."),
        hint=_("Would a regression on $a$ and $b$ fit any differently from one on $a + b$ and $a - b$?"),
        solution=_(
            "A regression depends only on the weighted sums that its predictors can form. Very many sets of "
            "pool functions can form one near the best, and each search happens on another such set."
        ),
    )


def _pick_best_single(model: ProjectionModel) -> None:
    search = model.result.search
    model.update(picked=(max(model.result.leaders, key=lambda number: search.regress([number]).r2),))


def exercise_3() -> Challenge:
    return Challenge(
        question=_("Beat the talk's adjusted $R^2$ of 0.769 with just **one** of the leading functions."),
        start=lambda: ProjectionSelector(
            preset="canada", panels=["leaders", "models"], controls=[], prompt=""
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: len(model.result.chosen) != 1,
                reply=_("Leave exactly one function ticked."),
            ),
            Shortfall(
                when=lambda model: model.result.fit.adjusted_r2 <= _TALK_SCORE,
                reply=lambda model: _(
                    "Alone, this one reaches {score:.3f}. It earned its score with a partner.",
                    score=model.result.fit.adjusted_r2,
                ),
                example=lambda model: model.update(picked=model.result.chosen[:1]),
            ),
        ],
        answer=_pick_best_single,
        praise=_("One well-aimed function is enough, so the number chosen is no fixed property of the data."),
        hint=_("Most leaders earned their score in a pair, but not all. Try the first few, one at a time."),
        solution=_(
            "Untick the two chosen functions and tick the third in the list. It was the only survivor of its "
            "subset, so its score is its own. It even edges past the final model: backward elimination takes "
            "one step at a time, and can miss the best set."
        ),
    )


def subset_score(projections: Floats, y: Floats) -> float:
    n, k = projections.shape
    design = np.column_stack([np.ones(n), projections])
    residuals = y - design @ np.linalg.lstsq(design, y)[0]
    r2 = 1 - np.sum(residuals**2) / np.sum((y - y.mean()) ** 2)
    return float(1 - (1 - r2) * (n - 1) / (n - k - 1))


def exercise_4() -> Function:
    def charged(projections: Floats, y: Floats, df: int) -> Floats:
        return adjust(compute.eliminate(projections, y).r2[0], len(y), df)

    def through_origin(projections: Floats, y: Floats) -> Floats:
        errors = np.linalg.lstsq(projections, y)[1][0]
        return adjust(1 - errors / (len(y) * y.var()), len(y), projections.shape[1] + 1)

    rng = np.random.default_rng(0)
    columns = rng.normal(size=(12, 3))
    return Function(
        question=_(
            "Write `subset_score(projections, y)`: the adjusted $R^2$ of the regression of `y` on all the "
            "columns, with an intercept. You may assume that no column is a weighted sum of the others."
        ),
        answer=subset_score,
        cases=[
            (np.array([[0.0], [1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 2.0, 4.0])),
            (columns, 2 + columns[:, 0] + rng.normal(size=12)),
        ],
        wrong=[
            Wrong(lambda z, y: charged(z, y, 1), _("That is plain $R^2$. Now charge for the $k$ functions.")),
            Wrong(
                lambda z, y: charged(z, y, z.shape[1]),
                _("The intercept uses a degree of freedom too: divide by $n - k - 1$."),
            ),
            Wrong(
                lambda z, y: charged(z, y, z.shape[1] + 2),
                _("You charged for the intercept twice. $k$ counts the functions, not the column of ones."),
            ),
            Wrong(through_origin, _("That fit has no intercept. Add a column of ones.")),
        ],
        praise=_("Notice what the formula never asks: how many functions you tried before these."),
        hint=_("Build `design` as in the cell above, find $R^2$ from the residuals, then use the formula."),
        solution=_("Fit by least squares, compare the residuals with the spread of `y`, and adjust."),
    )


def exercise_5() -> Number:
    def miss(count: int) -> float:
        return compute.miss_probability(3, math.pi / 8, count)

    return Number(
        question=_(
            "You stop after 20 subsets of 5, spread evenly over the 10 triples. What is the chance that "
            r"the examined functions of one triple all miss its target cap, of share $\delta = {share:.3f}$? "
            "Give two decimals.",
            share=compute.cap_fraction(3, math.pi / 8),
        ),
        answer=miss(10),
        tolerance=0.008,
        wrong=[
            Wrong(0.0, _("That is for the triple's 1,000 functions in the pool. Few of them were examined.")),
            Wrong(
                miss(100), _("100 functions were examined in all, but only a tenth come from this triple.")
            ),
            Wrong(1 - miss(10), _("That is the chance of at least one hit.")),
            Wrong(miss(2), _("Each subset holds 5 functions, so 20 subsets examine about 100.")),
        ],
        praise=_("The pool promised a hit, but this search would usually miss."),
        hint=_(
            r"Find how many examined functions belong to one triple, and use that as $N$ in $(1 - \delta)^N$."
        ),
        solution=_(
            r"$20 \times 5 = 100$ functions make 10 a triple, and $(1 - \delta)^{10} = {miss:.2f}$. "
            "The whole search examines about 390 for each triple, which is enough.",
            miss=miss(10),
        ),
    )


def exercise_6() -> Number:
    pairs = math.comb(11, 2)
    return Number(
        question=_(
            "The talk's first pool for the waves uses 100 pairs of functions from a Fourier basis of 11. At "
            "least how many of those 100 must repeat an earlier pair?"
        ),
        answer=100 - pairs,
        wrong=[
            Wrong(0, _("Order does not matter: both orders of a pair give the same random functions.")),
            Wrong(pairs, _("That is how many different pairs there are. How many of the 100 are left?")),
            Wrong(100 - pairs - 11, _("A function cannot be paired with itself.")),
        ],
        praise=_("A repeat does no harm, but it only adds directions in a plane that the pool already has."),
        hint=_("Count the ways to choose 2 of 11."),
        solution=_(
            r"There are $11 \times 10 / 2 = {pairs}$ pairs, so at least {repeats} are repeats. The slides do "
            "not say how they were drawn. fdawidgets draws them with replacement when more are asked for "
            "than exist.",
            pairs=pairs,
            repeats=100 - pairs,
        ),
    )

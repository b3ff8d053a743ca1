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

_GOAL = 0.769


def exercise_1() -> Choice:
    return Choice(
        question=_(
            "Look at the column `max p` for subset 2. With four functions, every p-value is below 0.1. The "
            "weakest leaves, and now one of the other three has a p-value above 0.2. How can that be?"
        ),
        options=[
            Wrong(
                _("The wrong function was dropped."),
                _("The one that left was the least useful of the four. Any other would have cost more."),
            ),
            Right(_("That function was useful mainly together with the one that left.")),
            Wrong(
                _("With fewer functions, all p-values grow."),
                _("Look one row further: with two functions, both p-values are nearly zero."),
            ),
            Wrong(
                _("Each step draws the functions anew."),
                _("They are drawn once for a subset. Elimination only takes them away."),
            ),
        ],
        praise=_("That is why elimination drops one function at a time, and refits after each."),
        hint=_("To measure how much warmer autumn is than spring, what use is autumn without spring?"),
        solution=_(
            "A p-value asks what a function adds to the *others in the model*. Two functions can be useful "
            "through their difference, and when one of them goes, the other loses its job."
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
        question=_("Can a single number do? Pass an adjusted $R^2$ of 0.769 with **one** leading function."),
        start=lambda: ProjectionSelector(
            preset="canada", panels=["leaders", "models"], controls=[], prompt=""
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: len(model.result.chosen) != 1,
                reply=_("Leave exactly one function ticked."),
            ),
            Shortfall(
                when=lambda model: model.result.fit.adjusted_r2 <= _GOAL,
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


def exercise_6() -> Choice:
    return Choice(
        question=_(
            "One principal component holds 98% of the variance of the meat spectra. You search them for "
            "functions that predict the fat, with subsets of 10. How many does the final model keep?"
        ),
        options=[
            Wrong(
                _("One: the curves have little more than one dimension."),
                _("They *vary* mostly in one. Did the largest components predict best in lesson 5?"),
            ),
            Wrong(
                _("Two or three, as for the weather."),
                _("Those curves had only five dimensions and 35 stations. Here there is far more to find."),
            ),
            Right(_("Nearly all ten.")),
        ],
        praise=_("A direction can hold almost none of the variance, and much of the news about $y$."),
        hint=_("Elimination keeps a function if it helps to predict. Does it ever ask about variance?"),
        solution=_(
            "The fat shows in small changes of a spectrum's shape, not in its overall level. With many "
            "spectra and little noise, each further function still earns its place."
        ),
    )

"""Exercises of lesson 13: do groups differ?"""

import numpy as np

from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.group_explorer.view import GroupExplorer

_TESTS, _ALPHA = 20, 0.05


def exercise_1() -> Number:
    return Number(
        question=_(
            "Two groups do not differ at all. You make 20 independent tests, each with a 5% chance of a "
            "false alarm. What is the chance of at least one alarm?"
        ),
        answer=1 - (1 - _ALPHA) ** _TESTS,
        tolerance=0.01,
        wrong=[
            Wrong(_ALPHA, _("That is the chance for one test, chosen in advance.")),
            Wrong(1.0, _("One alarm is the average number. Some trials have two or more, and some none.")),
            Wrong((1 - _ALPHA) ** _TESTS, _("That is the chance that all 20 stay quiet.")),
        ],
        praise=_("More often than not. Now see what happens when the tests lie along a curve."),
        hint=_("First find the chance that every test stays quiet."),
        solution=_("All stay quiet with chance $0.95^{20} = 0.36$, so some alarm has chance 0.64."),
    )


def whole_curve_limit(shuffled: Floats) -> float:
    return float(np.quantile(shuffled.max(axis=1), 0.95))


def exercise_2() -> Function:
    rng = np.random.default_rng(0)
    return Function(
        question=_(
            "`shuffled` holds the evidence, with a row for each shuffle and a column for each age. Write "
            "`whole_curve_limit(shuffled)`: the height that only 5% of the shuffles exceed anywhere."
        ),
        answer=whole_curve_limit,
        cases=[(np.abs(rng.normal(size=(999, places))),) for places in (5, 30)],
        tolerance=0.01,
        wrong=[
            Wrong(
                lambda shuffled: np.quantile(shuffled, 0.95),
                _("5% of all the numbers exceed that, but many more of the rows do. Take each row's peak."),
            ),
            Wrong(
                lambda shuffled: np.quantile(shuffled, 0.95, axis=0).max(),
                _("That is the highest pointwise limit. Take the peaks first, and the quantile second."),
            ),
            Wrong(
                lambda shuffled: np.quantile(shuffled.max(axis=0), 0.95),
                _("You took the peak of each age. Take the peak of each shuffle, along `axis=1`."),
            ),
            Wrong(
                lambda shuffled: np.quantile(shuffled.max(axis=1), 0.05),
                _("95% of the peaks lie above that. You want 95% below."),
            ),
        ],
        praise=_("Try it on `test.shuffled_evidence`."),
        hint=_("A shuffle exceeds a height somewhere exactly when its peak does. Then use `np.quantile`."),
        solution=_("Reduce each shuffle to its peak, and take the 95% quantile of the peaks."),
    )


def exercise_3() -> Challenge:
    return Challenge(
        question=_(
            "The whole-curve limit can be fooled too. Find a shuffle that crosses it, and stop there."
        ),
        start=lambda: GroupExplorer(panels=["evidence", "alarms"], controls=["play", "shuffles"], prompt=""),
        shortfalls=[
            Shortfall(
                when=lambda model: not model.shuffles,
                reply=_("Those are the real labels. Take a step to shuffle them."),
                example=lambda model: model.reset(),
            ),
            Shortfall(
                when=lambda model: model.result.shuffled_evidence.max() <= model.result.alarms.limit,
                reply=_("This shuffle stays under the whole-curve limit. Try others."),
            ),
        ],
        answer=lambda model: model.update(shuffles=int(model.result.alarms.whole_rates.nonzero()[0][0]) + 1),
        adjustable=["shuffles"],
        praise=_("Had these been your real labels, you would have reported a difference. That is the 5%."),
        hint=_("In the chart of false alarms, the whole-curve line jumps up at each such shuffle."),
        solution=_("Press **Reset**, then **Step** until the readout says that even this limit is crossed."),
    )


def exercise_4() -> Choice:
    return Choice(
        question=_("From 8 to 13 years the p-value is small, yet `where()` is empty. What may you report?"),
        options=[
            Wrong(
                _("Nothing: the two results contradict each other."),
                _("They answer different questions: whether the means differ, and at which ages."),
            ),
            Wrong(
                _("The mean heights are equal at every age, but the shapes differ."),
                _("Means that are equal at every age are the same curve, with the same shape."),
            ),
            Right(_("The mean curves differ, but these data cannot name an age at which they do.")),
            Wrong(
                _("The means differ at the age with the most evidence."),
                _("Some age always has the most. This one did not reach even the pointwise limit."),
            ),
        ],
        praise=_("It can take less evidence to show that something differs than to show where."),
        hint=_("Does a test that finds nothing show that there is nothing?"),
        solution=_(
            "The p-value speaks against one mean curve for both groups, so the means differ somewhere. But "
            "at each age alone, the gap is lost among the differences between tall and short children."
        ),
    )


def exercise_5() -> Number:
    return Number(
        question=_(
            "Two stations lie away from the Pacific, at 45°N and 55°N. By how many °C does the model expect "
            "the northern one to be colder in mid-January, on day 15? Use `fit.effects` or `fit.predict`."
        ),
        answer=_colder_by(15),
        tolerance=0.25,
        unit="°C",
        wrong=[
            Wrong(
                _colder_by(15) / 10, _("That is for one degree of latitude. These stations are ten apart.")
            ),
            Wrong(-_colder_by(15), _("The effect is negative, so it is colder by a positive amount.")),
            Wrong(_colder_by(196), _("That is the gap in July. The effect is a curve: read it at day 15.")),
        ],
        praise=_("In July the same two stations are expected to be less than half as far apart."),
        hint=_('`fit.effects["latitude"](15)` is the change for one degree further north.'),
        solution=_("Multiply the effect of latitude at day 15 by the ten degrees. The other terms cancel."),
    )


def _colder_by(day: int) -> float:
    stations = datasets.canadian_stations()
    curves = compute.smooth(stations.values, stations.grid, compute.FourierBasis(21, stations.domain))
    facts = np.column_stack([stations.covariates["latitude"], stations.covariates["region"] == "Pacific"])
    return -10 * float(compute.fit_effects(curves, facts).effects(day)[1])


def exercise_6() -> Choice:
    return Choice(
        question=_(
            "Ten patients and ten controls each walk five times, which gives 100 curves of the knee's angle. "
            "How should you compare the two groups?"
        ),
        options=[
            Wrong(
                _("Test all 100 curves: shuffling makes no assumptions."),
                _("It assumes that any dealing of the labels could have happened. One person has one label."),
            ),
            Right(_("Average each person's five curves, and test the 20 averages.")),
            Wrong(
                _("Test all 100 curves, but use the whole-curve limit."),
                _("That limit pays for looking at many places, not for counting a person five times."),
            ),
            Wrong(
                _("Test each of the five walks by itself, and report the smallest p-value."),
                _("Each test is fair, but the smallest of five is the pointwise mistake again."),
            ),
        ],
        praise=_("Shuffle the units that are independent: here, people."),
        hint=_("How many independent people are there, however often they walk?"),
        solution=_(
            "A person's walks resemble each other, so they are not five separate pieces of evidence. Their "
            "average uses all the data, and leaves one independent curve a person."
        ),
    )

"""Exercises of lesson 6: random directions, caps and dimension."""

import math

import numpy as np

from fdawidgets import compute
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.sphere_sampler.view import SphereSampler

_ANGLE = math.pi / 8


def exercise_1() -> Choice:
    return Choice(
        question=_(
            "172 random directions hit any given cap 99.9% of the time. How often does one such sample hit "
            "*every* cap of that size, so that no target anywhere is missed?"
        ),
        options=[
            Wrong(
                _("Always: 172 caps have more than six times the sphere's area."),
                _("They have, but random caps overlap. Plenty of paint need not be well spread."),
            ),
            Wrong(
                _("99.9% of the time, since the target could be anywhere."),
                _("That holds for each target by itself. To hit them all takes luck many times over."),
            ),
            Right(_("Less than half of the time.")),
            Wrong(
                _("Never: there are infinitely many targets."),
                _("Neighbouring targets are hit by the same point, so finitely many caps can cover all."),
            ),
        ],
        praise=_("A risk that is small at each place can be large somewhere."),
        hint=_("Each ticket in a lottery is very likely to lose. Is it likely that all of them lose?"),
        solution=_(
            "99.9% is the average *share* of the sphere that is covered. A sample with one small hole covers "
            "nearly all of the sphere, and still fails to cover it. Most samples of 172 have such a hole."
        ),
    )


def exercise_2() -> Choice:
    sizes = {dimension: compute.sample_size(dimension, _ANGLE) for dimension in (2, 3, 10)}
    return Choice(
        question=_(
            "The cautious $N$ is {circle} on the circle and {globe} on the globe. At the same angle, "
            "roughly what is it for $d = 10$?",
            circle=sizes[2],
            globe=sizes[3],
        ),
        options=[
            Wrong(
                _("Still about 200: the angle is the same."),
                _("The angle is the same, but the cap's share of the sphere is not."),
            ),
            Wrong(
                _("About a thousand."),
                _("That adds the same number for each dimension. Each one *multiplies* the number instead."),
            ),
            Wrong(
                _("About twenty thousand."),
                _("That grows like a power of $d$. The growth is exponential, which is faster still."),
            ),
            Right(_("About a million.")),
        ],
        praise=_("Each new dimension multiplies the work."),
        hint=_(
            "Compare the two sizes by their ratio, not their difference. Seven more dimensions are to come."
        ),
        solution=_(
            r"Each dimension multiplies $\delta$ by a little less than $\sin\theta = {sine:.2f}$, so $N$ "
            "roughly triples. For $d = 10$ it is {size:,}.",
            sine=math.sin(_ANGLE),
            size=sizes[10],
        ),
    )


def nearest_angle(vectors: Floats, target: Floats) -> float:
    cosines = vectors @ target / np.linalg.norm(vectors, axis=1)
    return float(np.arccos(np.abs(cosines).max()))


def exercise_3() -> Function:
    def cosines(vectors: Floats, target: Floats) -> Floats:
        return np.asarray(vectors @ target / np.linalg.norm(vectors, axis=1))

    rng = np.random.default_rng(0)
    return Function(
        question=_(
            "Write `nearest_angle(vectors, target)`: the smallest angle, in radians, between any row of "
            "`vectors` and either `target` or its opposite. `target` has length 1, but the rows need not."
        ),
        answer=nearest_angle,
        cases=[
            (np.array([[0.4, 0.3], [0.3, -0.4]]), np.array([0.0, 1.0])),
            (rng.normal(size=(20, 5)) / 10, compute.sample_sphere(1, 5, seed=1)[0]),
            (rng.normal(size=(50, 3)) / 10, compute.sample_sphere(1, 3, seed=2)[0]),
        ],
        wrong=[
            Wrong(
                lambda vectors, target: np.arccos(cosines(vectors, target).max()),
                _("That leaves out the opposite of the target, where the cosine is near −1. Use `np.abs`."),
            ),
            Wrong(
                lambda vectors, target: np.arccos(np.abs(vectors @ target).max()),
                _("An inner product is a cosine only at length 1. Divide by each row's length."),
            ),
            Wrong(
                lambda vectors, target: np.arccos(np.abs(vectors @ target).max() / np.linalg.norm(vectors)),
                _("That is one length for the whole array. Give `np.linalg.norm` the option `axis=1`."),
            ),
            Wrong(
                lambda vectors, target: np.arccos(np.abs(cosines(vectors, target)).min()),
                _("That is the farthest guess. The smallest angle has the *largest* cosine."),
            ),
            Wrong(
                lambda vectors, target: np.abs(cosines(vectors, target)).max(),
                _("That is the cosine. `np.arccos` turns it into the angle."),
            ),
        ],
        praise=_("A sample has hit one of the two caps when this angle is at most θ."),
        hint=_(
            "`np.linalg.norm(vectors, axis=1)` gives the lengths. Find the cosines, then the best of them."
        ),
        solution=_("Divide each inner product by its row's length, drop the signs, and take the largest."),
    )


def exercise_4() -> Challenge:
    budget, angle = 1000, math.radians(30)
    sizes = {dimension: compute.sample_size(dimension, angle, miss=0.05) for dimension in range(2, 20)}
    most = max(dimension for dimension, size in sizes.items() if size <= budget)
    return Challenge(
        question=_(
            "You can afford {budget:,} guesses, and want a 95% chance that one comes within 30° of the "
            "target. Set the largest dimension in which that is enough.",
            budget=budget,
        ),
        start=lambda: SphereSampler(3, angle, budget, panels=["coverage"], controls=["dimension"], prompt=""),
        adjustable=["dimension"],
        shortfalls=[
            Shortfall(
                when=lambda model: model.dimension < most,
                reply=_("The budget is enough here, and in one more dimension too."),
            ),
            Shortfall(
                when=lambda model: model.dimension > most,
                reply=lambda model: _(
                    "Here the chance of a hit is only {chance:.0%}.", chance=model.result.hit_probability
                ),
                example=lambda model: model.update(dimension=most + 1),
            ),
        ],
        answer=lambda model: model.update(dimension=most),
        praise=_("A thousand guesses buy only a handful of dimensions."),
        hint=_("Raise d until the dot falls below 95%, then go back one."),
        solution=_(
            "For $d = {most}$ it takes {size:,} guesses, and for $d = {beyond}$ already {more:,}.",
            most=most,
            size=sizes[most],
            beyond=most + 1,
            more=sizes[most + 1],
        ),
    )


def exercise_5() -> Number:
    exact = math.log(0.05) / math.log(0.95)
    return Number(
        question=_(
            "You tune a model by trying its 20 settings at random, and would be happy with any combination "
            "among the best 5%. How many tries give a 95% chance of finding one?"
        ),
        answer=math.ceil(exact),
        wrong=[
            Wrong(20, _("That gives one hit *on average*. About a third of such searches find nothing.")),
            Wrong(19, _("The chances of the tries do not add up, since several can hit at once.")),
            Wrong(math.floor(exact), _("That falls just short of 95%. Round up.")),
        ],
        praise=_("The number of settings never came into it: only the target's share counts."),
        hint=_(r"Here $\delta = 0.05$. Find the least $N$ with $(1 - \delta)^N \le 0.05$."),
        solution=_(
            r"$N \ge \log 0.05 / \log 0.95 = {exact:.1f}$. Being among the best 5% is easy in any dimension. "
            "Being *close* to the best is not: in many dimensions, even the best 5% are far from it.",
            exact=exact,
        ),
    )


def exercise_6() -> Number:
    tries, dimension, angle = 1000, 34, math.radians(60)
    share = compute.cap_fraction(dimension, angle, both=True)
    chance = float(compute.hit_probability(dimension, angle, tries, both=True))
    return Number(
        question=_(
            "A column of pure noise has a correlation beyond ±0.5 with the precipitation of 35 stations "
            "with probability {share:.4f}. You try {tries:,} such columns. What is the chance that at least "
            "one gets that far, to two decimals?",
            share=share,
            tries=tries,
        ),
        answer=chance,
        tolerance=0.011,
        wrong=[
            Wrong(1 - chance, _("That is the chance that none does.")),
            Wrong(tries * share, _("That is how many do, on average. A chance cannot pass 1.")),
            Wrong(share, _("That is for one column. Each further column is another chance.")),
        ],
        praise=_("Guess often enough, and noise will look like a discovery. Lesson 8 is about that."),
        hint=_(r"All $N$ columns miss with probability $(1 - \delta)^N$."),
        solution=_(
            r"A correlation is the cosine of the angle between two centred columns. So 0.5 is a cap of 60° "
            r"in {dimension} dimensions, the two caps have $\delta = {share:.4f}$, and "
            r"$1 - (1 - \delta)^N = {chance:.2f}$.",
            dimension=dimension,
            share=share,
            chance=chance,
        ),
    )

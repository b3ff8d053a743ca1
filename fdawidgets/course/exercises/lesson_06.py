"""Exercises of lesson 6: random directions, caps and dimension."""

import math

import numpy as np

from fdawidgets import compute
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.widgets.sphere_sampler.view import SphereSampler

_ANGLE = math.pi / 8
_TALK_BOUND = 0.0025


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
        hint=_("Each ticket in a lottery is almost sure to lose. Is it almost sure that all of them lose?"),
        solution=_(
            "99.9% is the average *share* of the sphere that is covered. A sample with one small hole covers "
            "nearly all of the sphere, and still fails to cover it. Most samples of 172 have such a hole."
        ),
    )


def exercise_2() -> Choice:
    sizes = {dimension: compute.sample_size(dimension, _ANGLE) for dimension in (2, 3, 10)}
    return Choice(
        question=_(
            "The talk's $N$ is {circle} on the circle and {globe} on the globe. At the same angle, roughly "
            "what is it for $d = 10$?",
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
    size = compute.sample_size(2, _ANGLE)
    return Challenge(
        question=_(
            r"The talk states that with its $N$, the miss probability is below 0.0025 for every $d \ge 2$ "
            "and every angle up to 22.5°. Find a case where it is not."
        ),
        start=lambda: SphereSampler(
            dimension=4,
            n=compute.sample_size(4, _ANGLE),
            panels=["coverage"],
            controls=["dimension", "angle", "use_talk_size"],
            prompt="",
        ),
        shortfalls=[
            Shortfall(
                when=lambda model: model.angle > _ANGLE + 1e-9,
                reply=_("The talk claims nothing for such a wide cap. Keep the angle at 22.5° or less."),
                example=lambda model: model.update(angle=1.0),
            ),
            Shortfall(
                when=lambda model: model.n != model.result.talk_size,
                reply=_("The claim is about the talk's own sample size. Press **Use the talk's N**."),
                example=lambda model: model.update(dimension=5),
            ),
            Shortfall(
                when=lambda model: model.result.miss_probability < _TALK_BOUND,
                reply=lambda model: _(
                    "Here the claim holds: the miss probability is {miss:.2g}. Look for a larger cap share.",
                    miss=model.result.miss_probability,
                ),
            ),
        ],
        answer=lambda model: model.update(dimension=2, n=size),
        praise=_("The circle is the only exception: the claim is true from three dimensions on."),
        hint=_(r"The miss probability is about $\delta^2$. In which dimension is $\delta$ largest?"),
        solution=_(
            r"Set $d = 2$, keep 22.5°, and press **Use the talk's N**. Then $\delta = 1/8$, $N = {size}$ and "
            r"the miss probability is {miss:.4f}. The bound $\delta^2$ is below 0.0025 only when "
            r"$\delta < 0.05$, which at these angles is sure for $d \ge 3$.",
            size=size,
            miss=compute.miss_probability(2, _ANGLE, size),
        ),
    )


def exercise_5() -> Number:
    share = compute.cap_fraction(3, 3 * math.pi / 4)
    return Number(
        question=_(
            r"The talk lets $\theta$ pass 90°. On the globe at $\theta = 135°$, its equation 11 gives "
            "{printed:.3f}. What is this cap's true share of the sphere, to three decimals?",
            printed=1 - share,
        ),
        answer=share,
        tolerance=0.002,
        wrong=[
            Wrong(
                1 - share, _("A cap that reaches past the equator must hold more than half of the sphere.")
            ),
            Wrong(0.75, _("The share is proportional to the angle only on the circle.")),
            Wrong(
                1.5 - share, _("The formula gives the part left *outside*, not the part past the equator.")
            ),
        ],
        praise=_("Past 90°, the share is 1 minus equation 11."),
        hint=_("What shape is the part of the globe that this cap leaves out?"),
        solution=_(
            r"Equation 11 sees only $\sin^2\theta$, which is the same at 135° as at 45°. So it gives the 45° "
            r"cap that is left over at the other pole, and $\delta = 1 - {rest:.3f} = {share:.3f}$.",
            rest=1 - share,
            share=share,
        ),
    )


def exercise_6() -> Number:
    bound = compute.distance_bound(_ANGLE)
    return Number(
        question=_(
            r"The talk states its bound $2(1 - \cos\theta)$ for any *orthogonal* basis. Take $\sin t$ and "
            r"$\cos t$ on $(0, 2\pi)$, which are orthogonal, with $\int \sin^2 t = \int \cos^2 t = \pi$. "
            r"The coefficients of $f$ and $g$ are directions 22.5° apart. What is $\|f - g\|^2$, to three "
            "decimals?"
        ),
        answer=math.pi * bound,
        tolerance=0.003,
        wrong=[
            Wrong(
                bound,
                _("That is the squared distance of the coefficients. These functions are longer than 1."),
            ),
            Wrong(math.sqrt(math.pi * bound), _("That is the distance. The question asks for its square.")),
            Wrong(2 * math.pi * bound, _(r"Each squared coefficient is multiplied by $\pi$, not by $2\pi$.")),
            Wrong(math.pi**2 * bound, _(r"$\pi$ is already the *squared* length of each basis function.")),
        ],
        praise=_("That is over three times the bound, which needs an orthonormal basis."),
        hint=_(
            r"Write $f - g = u \sin t + v \cos t$, where $u^2 + v^2 = 2(1 - \cos\theta)$. Then integrate."
        ),
        solution=_(
            r"The cross term integrates to 0, which leaves $\pi(u^2 + v^2) = \pi \times {bound:.4f} = "
            r"{distance:.3f}$. Dividing each basis function by $\sqrt\pi$ restores the bound. That is why "
            "fdawidgets makes a basis orthonormal before it draws random functions from it.",
            bound=bound,
            distance=math.pi * bound,
        ),
    )

"""Exercises of lesson 12: lining curves up."""

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Challenge, Choice, Function, Number, Right, Shortfall, Wrong
from fdawidgets.models.aligner import AlignerModel
from fdawidgets.widgets.curve_aligner.view import CurveAligner


def _gather(model: AlignerModel, count: int) -> None:
    for row in model.result.rows[:count]:
        model.move_peak(row, 12)


def exercise_1() -> Challenge:
    least = 8.4
    return Challenge(
        question=_("Line up the six spurts by hand, until the mean peaks at {least} cm a year.", least=least),
        start=lambda: CurveAligner(controls=["curve", "peak"], prompt=""),
        shortfalls=[
            Shortfall(
                when=lambda model: not model.moved,
                reply=_("No spurt has moved yet. Drag a dot sideways, or use the slider."),
            ),
            Shortfall(
                when=lambda model: not model.result.mean_peak >= least,
                reply=lambda model: _(
                    "The mean peaks at {peak:.2f} cm a year. Move the dot that is farthest from the rest.",
                    peak=model.result.mean_peak,
                ),
                example=lambda model: _gather(model, 2),
            ),
        ],
        answer=lambda model: _gather(model, 6),
        praise=_("No child grew any faster. The mean now shows the spurt that each of them had."),
        hint=_("Choose one age, such as 12, and bring every dot to it."),
        solution=_(
            "Put all six peaks at one age. Which age does not matter: there, the mean is the mean of the six "
            "peak speeds."
        ),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_("A child's warp has $h(12) = 14$. What does that say about the child?"),
        options=[
            Wrong(
                _("The child is two years early."),
                _("The warp takes the common age, and gives the child's own. Which of the two is 14?"),
            ),
            Right(_("The child reaches at 14 the stage that the typical child reaches at 12.")),
            Wrong(
                _("At 12, the child grows 14 cm a year."),
                _("A warp turns an age into an age. It says nothing about speed."),
            ),
            Wrong(
                _("The child is two years late at every age."),
                _("It gives the delay at one stage only. At ages 1 and 18, every delay is zero."),
            ),
        ],
        praise=_("Where $h(t)$ is above $t$ the child runs late, and the aligned curve moves to the left."),
        hint=_("The aligned curve at $t = 12$ is $X(h(12))$. At what age was that value reached?"),
        solution=_(
            "The aligned curve shows at 12 what the child did at 14. At that stage it is two years late."
        ),
    )


def line_up(ages: Floats, speeds: Floats, peak: float, target: float) -> Floats:
    own_ages = np.interp(ages, [ages[0], target, ages[-1]], [ages[0], peak, ages[-1]])
    return np.interp(own_ages, ages, speeds)


def exercise_3() -> Function:
    ages = np.linspace(8, 18, 11)
    return Function(
        question=_(
            "Write `line_up(ages, speeds, peak, target)`, which returns a child's aligned speeds at `ages`. "
            "Let the warp be two straight lines: it keeps the first and last age, and has "
            "`h(target) = peak`. Read the speeds between ages with `np.interp`."
        ),
        answer=line_up,
        cases=[
            (ages, np.array([5.0, 5, 5, 4, 5, 7, 9, 6, 3, 1, 0]), 14.0, 12.0),
            (ages, np.array([6.0, 7, 8, 6, 4, 2, 1, 1, 0, 0, 0]), 10.0, 13.0),
        ],
        wrong=[
            Wrong(
                lambda ages, speeds, peak, target: line_up(ages, speeds, target, peak),
                _("That warp runs backwards, and moves the peak away. It must take `target` to `peak`."),
            ),
            Wrong(
                lambda ages, speeds, peak, target: np.interp(ages + peak - target, ages, speeds),
                _("That shifts the whole curve. The first and last age must stay where they are."),
            ),
            Wrong(
                lambda ages, speeds, peak, target: line_up(ages, ages, peak, target),
                _("That is the warp itself. Now read the speeds at those ages."),
            ),
        ],
        praise=_("That is landmark alignment. `compute.align` only rounds off the corner of the warp."),
        hint=_("Use `np.interp` twice: through three points for $h$, and then through the speeds at $h$."),
        solution=_("First find the child's own age for each common age. Then read the speed at that age."),
    )


def exercise_4() -> Number:
    before, after = 2.5, 1.0
    return Number(
        question=_(
            "In another study, the variance between the curves is 2.5 before lining up and 1.0 after. What "
            "percentage of the variance was timing?"
        ),
        answer=100 * (1 - after / before),
        tolerance=0.5,
        wrong=[
            Wrong(100 * after / before, _("That is the share that is left, which is size.")),
            Wrong(100 * (before / after - 1), _("Divide what was removed by the variance *before*.")),
        ],
        praise=_("The rest is size: the differences that remain when all are at the same stage."),
        hint=_("How much variance did lining up remove, and out of how much?"),
        solution=_("Lining up removed 1.5 out of 2.5, which is 60%."),
    )


def exercise_5() -> Choice:
    return Choice(
        question=_("You want to know whether girls mature earlier than boys. What should you compare?"),
        options=[
            Wrong(
                _("The two groups' aligned curves."),
                _("Lining up took the timing out of those. They can differ only in size."),
            ),
            Right(_("The two groups' warps, after lining all the children up together.")),
            Wrong(
                _("The two groups' warps, after lining up each group by itself."),
                _("Each group then has its own clock, on which its mean delay is zero."),
            ),
        ],
        praise=_("The warps are data too. Lining up separates timing from size, and throws neither away."),
        hint=_("After lining up, where is it recorded that a child was early?"),
        solution=_("Timing is in the warps, and two warps can be compared only on one common clock."),
    )


def exercise_6() -> Choice:
    return Choice(
        question=_(
            "After lining up, a colleague's mean curve has a new small peak. What would show it is real?"
        ),
        options=[
            Wrong(
                _("Most of the aligned curves have a bump there."),
                _("The warps put those bumps there. The same happened to pure noise."),
            ),
            Wrong(
                _("It grows taller when more warping is allowed."),
                _("So did the peaks made from pure noise."),
            ),
            Right(_("It comes back when other curves are lined up by themselves.")),
            Wrong(
                _("The variance between the curves has fallen."),
                _("Warps are chosen to make curves alike, so it falls for pure noise too."),
            ),
        ],
        praise=_("A fit cannot be its own witness. That holds for warps as it does for R²."),
        hint=_("Which of these did not also happen to pure noise?"),
        solution=_(
            "Invented peaks depend on the sample's own noise, so other curves give other peaks. Those curves "
            "must not be matched to the first mean, or they will copy it."
        ),
    )

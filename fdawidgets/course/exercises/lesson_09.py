"""Exercises of lesson 9: your own data."""

from fdawidgets.core.messages import _
from fdawidgets.course.kinds import Choice, Right, Wrong


def exercise_1() -> Choice:
    return Choice(
        question=_("Which flaw would spoil your analysis without any warning?"),
        options=[
            Wrong(
                _("Plant B has `NA` on day 21."),
                _("That became `nan`, a gap. Smoothing bridges it from the plant's other heights."),
            ),
            Wrong(
                _("Plant C has no harvest."),
                _("Plant C was left out, and a notice says so. Do ask why its harvest is missing."),
            ),
            Right(_("Plant D has `-999` on day 21.")),
            Wrong(
                _("The numbers have decimal commas."),
                _("They were understood: `3,1` became 3.1. Look for a height that no plant can have."),
            ),
        ],
        praise=_("Only you know that it means *not measured*. Empty that cell, and read the file again."),
        hint=_("Compare the printed array with the file, row by row."),
        solution=_(
            "The reader takes `-999` for a height, because it is a number. Always look at the smallest and "
            "the largest value, and draw the curves, before you fit anything."
        ),
    )


def exercise_2() -> Choice:
    return Choice(
        question=_("The cloud is bent. What is the most promising next step?"),
        options=[
            Wrong(
                _("Search more subsets."),
                _("The search is already at its ceiling. Every subset gives another *linear* model."),
            ),
            Right(_("Predict the square root of the energy.")),
            Wrong(
                _("Remove the largest waves as outliers."),
                _("They are real waves that follow the same bend. The fault lies in the model."),
            ),
            Wrong(
                _("None: cross-validation has confirmed the model."),
                _("It confirmed the score. It cannot say whether another kind of model would do better."),
            ),
        ],
        praise=_("The next cell tries it, and judges both models on the scale of the energy."),
        hint=_("A wave's energy is the integral of its squared height. What happens if the height doubles?"),
        solution=_(
            "Doubling a wave doubles each of its projections, but quadruples its energy. The square root "
            "of the energy only doubles, so a linear model can follow it."
        ),
    )


def exercise_3() -> Choice:
    return Choice(
        question=_("Which sentence belongs in your report on the Canadian stations?"),
        options=[
            Wrong(
                _("The search predicts better, since its adjusted $R^2$ is higher."),
                _("That score comes from the stations that chose the functions. It is not a prediction."),
            ),
            Wrong(
                _("Components predict better, since their cross-validated $R^2$ is higher."),
                _("They did on these stations. But compare the gap with its standard error."),
            ),
            Wrong(
                _("The two methods have been shown to predict equally well."),
                _("No clear gap is not the same as no gap. A sizeable one fits these data too."),
            ),
            Right(_("Components did a little better, but 35 stations cannot settle it.")),
        ],
        praise=_("Give the gap and its standard error too, so that readers can judge for themselves."),
        hint=_("Does the mean, give or take two standard errors, include zero?"),
        solution=_(
            "The gap favours the components, but it is less than two standard errors from zero. "
            "Another 35 stations could well put the methods in the other order."
        ),
    )


def exercise_4() -> Choice:
    return Choice(
        question=_("What should you do when each station has several rows?"),
        options=[
            Right(_("Average each station's rows, or keep them together in one fold.")),
            Wrong(
                _("Use more folds."),
                _("That makes it even surer that a held-out row has a twin among the rest."),
            ),
            Wrong(
                _("Put the rows in random order first."),
                _("The folds are already random. That is how a station's rows land on both sides."),
            ),
            Wrong(
                _("Nothing: more rows give a better model."),
                _("The response was shuffled, so no model can predict it. There are still only 35 stations."),
            ),
        ],
        praise=_("Hold out whatever will be new when the model is used: a station, a patient, a batch."),
        hint=_("When one row is held out, what does the model already know about its station?"),
        solution=_(
            "A held-out row has near twins with the same response among the training rows, so the model "
            "need only recognise the station. `cross_validate(..., groups=station)` keeps them together, "
            "and so does **Hold out together** in the widgets."
        ),
    )

"""The SphereSampler widget."""

import math
from typing import Any, ClassVar

from fdawidgets.core.messages import _
from fdawidgets.models.sphere import SphereModel, SphereResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.board import Card
from fdawidgets.widgets.kit.controls import Action, Choice, Control, Slider, Switch, seed_control
from fdawidgets.widgets.kit.player import Player
from fdawidgets.widgets.kit.status import Readout
from fdawidgets.widgets.kit.view import View
from fdawidgets.widgets.sphere_sampler import takeaway
from fdawidgets.widgets.sphere_sampler.panels import (
    CoverageChart,
    DimensionChart,
    SamplePanel,
    hit_chance,
    needed_label,
)


class SphereSampler(View[SphereModel]):
    """How many random directions does it take to land near a target?

    `dimension` is the number of coordinates, `angle` the cap's half-width θ in radians, and `n` the number
    of directions. `options` are the other settings of `SphereModel`, and those of `View`.
    """

    MODEL = SphereModel
    TAKEAWAY = takeaway
    PANELS: ClassVar = {
        "sphere": Card(_("Sphere"), SamplePanel, main=True),
        "coverage": Card(_("Chance of a hit"), CoverageChart, main=True),
        "dimension": Card(_("By dimension"), DimensionChart),
    }

    def __init__(
        self, dimension: int = 3, angle: float = math.pi / 8, n: int = 50, seed: int = 0, **options: Any
    ) -> None:
        super().__init__(dimension=dimension, angle=angle, n=n, seed=seed, **options)

    def _prompt(self) -> str:
        return _("Raise d from 3 to 6. How many points does a hit take now?")

    def _declare_controls(self) -> list[Control]:
        def turnable(model: SphereModel) -> bool:
            return model.dimension == 3

        return [
            Slider("dimension", _("Dimension d"), _("How many coefficients a direction has.")),
            Slider(
                "angle",
                _("Angle θ (°)"),
                _("How near to the target a direction must be to count as a hit."),
                step=0.5,
                shown=math.degrees,
                stored=math.radians,
            ),
            Slider(
                "n", _("Points N"), _("How many directions are drawn. More extend the same sample."), log=True
            ),
            Slider(
                "chance",
                _("Chance wanted (%)"),
                _("The chance of at least one hit for which N is worked out."),
                step=0.1,
                shown=lambda chance: 100 * chance,
                stored=lambda percent: round(percent / 100, 6),
            ),
            Player(_("Let N grow.")),
            Action("redraw", _("New draw"), _("Draw another sample."), icon="random"),
            Action(
                "use_needed_size", _("Draw enough"), _("Set N to the least that gives the chance wanted.")
            ),
            Switch(
                "both",
                _("± caps"),
                _("Count the opposite cap too: c and −c give the same regression."),
                rare=True,
            ),
            Switch(
                "paint",
                _("Paint caps"),
                _("Paint a cap around every point, and measure what they cover."),
                rare=True,
            ),
            Action(
                "use_talk_size",
                _("Use the cautious N"),
                _("Set N to −2 log(δ) / δ, rounded up. The chance that all miss is then below δ²."),
                rare=True,
            ),
            Choice(
                "source",
                _("Directions from"),
                _("What is scaled to length 1. Only normal vectors give uniform directions."),
                options={"normal": _("normal vectors"), "cube": _("points in a cube")},
                rare=True,
            ),
            Slider(
                "turn",
                _("Turn (°)"),
                _("Turn the sphere left or right."),
                step=5,
                rare=True,
                enabled=turnable,
            ),
            Slider(
                "tilt", _("Tilt (°)"), _("Tilt the sphere up or down."), step=5, rare=True, enabled=turnable
            ),
            seed_control(),
        ]

    def _readout(self, result: SphereResult) -> Readout:
        model = self.model
        n, chance = text.count(model.n), hit_chance(result)
        if result.fraction == 1:
            sentences = [_("The target is the whole sphere, so every direction hits it.")]
        else:
            sentences = [
                _(
                    "One uniform direction in {odds} lands in the target, so with N = {n} the chance of at "
                    "least one hit is {chance}.",
                    odds=text.number(1 / result.fraction),
                    n=n,
                    chance=chance,
                )
            ]
        if model.source == "cube":
            sentences.append(
                _("Directions from a cube are not uniform, so the formulas do not hold for them.")
            )
        facts: list[tuple[str, str]] = [
            (_("hits"), _("{hits} of {n}", hits=text.count(result.hits), n=n)),
            (_("target's share δ"), text.number(result.fraction)),
            (_("chance that all miss"), text.number(result.miss_probability)),
            (needed_label(model), text.count(result.needed_size)),
        ]
        if model.paint and (bare := result.bare) is not None:
            uncovered = _("{bare} of {count}", bare=text.count(bare.sum()), count=text.count(len(bare)))
            facts[-1] = _("test directions not covered"), uncovered
        return Readout(sentences, facts)

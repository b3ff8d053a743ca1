import numpy as np
import pytest

import fdawidgets as fw
from fdawidgets import datasets
from fdawidgets.core.messages import speaking
from fdawidgets.models.projections import ProjectionModel
from fdawidgets.models.smoother import SmootherModel
from fdawidgets.models.sphere import SphereModel

WIDGETS = [getattr(fw, name) for name in fw.__all__ if hasattr(getattr(fw, name), "MODEL")]


@pytest.mark.parametrize("widget", WIDGETS)
def test_a_model_is_at_most_three_classes_deep(widget):
    assert sum(kind.__module__.startswith("fdawidgets") for kind in widget.MODEL.__mro__) <= 3


@pytest.mark.parametrize("preset", ["waves_3", "canada"])
@pytest.mark.parametrize("leave", [{}, {"preset": "none"}, {"size": 9}])
def test_an_example_leaves_nothing_behind_on_other_data(preset, leave):
    model = ProjectionModel(subsets=2)
    model.preset = preset
    model.update(**leave)
    model.dataset = "gasoline"
    assert model.settings == ProjectionModel(subsets=2, dataset="gasoline").settings


def test_the_opening_settings_return_with_their_data():
    model = SmootherModel(size=24, lam=0, curve="Girl 2")
    opening = model.settings
    model.dataset = "canadian_weather"
    assert (model.basis, model.size, model.curve) == ("fourier", 21, 0)
    model.dataset = "growth"
    assert model.settings == opening


def test_a_setting_without_a_control_outlasts_a_change_of_data():
    model = fw.CurveSmoother(size=9, lam=0, curve=50, controls=["dataset"]).model
    model.dataset = "canadian_weather"
    assert (model.size, model.lam, model.curve, model.problem) == (9, 0, 0, "")


def test_data_keep_no_language():
    datasets.growth.cache_clear()
    with speaking("es"):
        assert SmootherModel(curve="Niño 3").result.name == "Niño 3"
        assert datasets.simulate("step").title == "Step (simulated)"
    widget = fw.CurveSmoother(curve="Boy 3")
    assert (widget.model.result.name, widget.tables()["coefficients"]["name"][0]) == ("Boy 3", "Boy 1")


def test_a_seed_may_be_a_generator_or_none():
    one, other = (SphereModel(seed=np.random.default_rng(5)).seed for _time in range(2))
    assert one == other != 0
    assert isinstance(SphereModel(seed=None).seed, int)

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from fdawidgets.compute import RULES, eliminate
from fdawidgets.core.messages import InputError


def ols(predictors, y, columns):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), predictors[:, columns]])).fit()


def correlated(seed):
    rng = np.random.default_rng(seed)
    predictors = rng.normal(size=(25, 6)) @ rng.normal(size=(6, 6))
    return predictors, predictors[:, :2] @ [0.5, -0.3] + rng.normal(size=25)


@pytest.mark.parametrize("seed", range(6))
def test_algorithm_3_by_refitting(seed):
    predictors, y = correlated(seed)
    models = [list(range(6))]
    while models[-1]:
        smaller = [[k for k in models[-1] if k != j] for j in models[-1]]
        models.append(min(smaller, key=lambda columns: ols(predictors, y, columns).ssr))
    scores = [ols(predictors, y, columns).rsquared_adj for columns in models]
    path = eliminate(predictors, y)
    assert_allclose(path.adjusted_r2, scores, atol=1e-12)
    assert path.kept.tolist() == models[np.argmax(scores)]


@pytest.mark.parametrize("seed", range(6))
def test_algorithm_4_by_refitting(seed):
    predictors, y = correlated(seed)
    columns, largest = list(range(6)), []
    while columns and (p_values := ols(predictors, y, columns).pvalues[1:]).max() > 0.05:
        largest.append(p_values.max())
        del columns[p_values.argmax()]
    path = eliminate(predictors, y, rule="significance")
    assert path.kept.tolist() == columns
    assert_allclose(path.p_values[: path.chosen], largest)


@pytest.mark.parametrize("rule", RULES)
def test_dependent_columns_leave_first_and_cost_no_degrees_of_freedom(rule):
    predictors, y = correlated(0)
    padded = np.column_stack([predictors, predictors[:, 0] - predictors[:, 3], np.full(25, 0.1)])
    path, plain = eliminate(padded, y, rule=rule), eliminate(predictors, y, rule=rule)
    assert set(path.dropped[:2]) == {6, 7}
    assert np.isnan(path.p_values[:2]).all()
    assert_allclose(path.adjusted_r2, [*plain.adjusted_r2[[0, 0]], *plain.adjusted_r2])
    assert path.kept.tolist() == plain.kept.tolist()
    assert path.to_frame().query("chosen")["predictors"].item() == len(path.kept)


@pytest.mark.parametrize("rule", RULES)
def test_an_exact_fit_keeps_only_what_it_needs(rule):
    predictors, _y = correlated(0)
    assert eliminate(predictors, predictors[:, 1] - predictors[:, 4], rule=rule).kept.tolist() == [1, 4]


def test_nearly_dependent_columns_keep_their_digits():
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(30, 5))
    predictors, y = hidden * np.logspace(0, -6, 5) @ rng.normal(size=(5, 5)), hidden.sum(axis=1)
    path = eliminate(predictors, y)
    assert_allclose(
        path.r2[:-1], [ols(predictors, y, path.dropped[s:]).rsquared for s in range(5)], atol=1e-8
    )


def test_bad_input_is_refused():
    predictors, y = correlated(0)
    with pytest.raises(InputError, match="1 to 5 columns"):
        eliminate(predictors[:7], y[:7])
    with pytest.raises(InputError, match="choose one of"):
        eliminate(predictors, y, rule="aic")

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdawidgets import compute
from fdawidgets.compute import RULES, FourierBasis, IndicatorBasis, select_projections
from fdawidgets.compute.regression.projections import search as projections
from fdawidgets.core.messages import InputError


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("basis", [None, IndicatorBasis(6, (2, 9)), FourierBasis(11, (2, 9))], ids=repr)
def test_the_search_equals_its_steps_done_one_by_one(random_curves, rule, basis):
    curves, y = random_curves()
    search = select_projections(curves, y, basis, 2, None, 3, subsets=25, subset_size=5, rule=rule)

    def survivors(members):
        return members[compute.eliminate(curves.inner(search.pool.functions(members)), y, rule=rule).kept]

    scores, models = {}, []
    for subset, members in enumerate(search.members):
        kept = survivors(members)
        models.append(search.regress(kept))
        assert sorted(kept) == sorted(members[search.kept[subset]]) == search.path(subset).kept.tolist()
        for member in kept:
            scores[member] = max(scores.get(member, -1), round(models[-1].adjusted_r2, 9))
    best = np.array(sorted(scores, key=lambda member: (-scores[member], member))[:5])

    assert_allclose(search.subset_scores, [model.adjusted_r2 for model in models])
    assert_array_equal(search.leaders()[0], best)
    assert_array_equal(search.chosen, survivors(best))
    assert_allclose(search.plain_average.fitted, np.mean([model.fitted for model in models], axis=0))
    assert search.plain_average.df == pytest.approx(np.mean([model.df for model in models]))


@pytest.mark.parametrize("rule", RULES)
def test_the_talks_example_2_reaches_its_figure(canada, rule):
    searches = [select_projections(*canada, per_combination=1000, rule=rule, seed=seed) for seed in range(20)]
    assert sum(search.final.adjusted_r2 >= 0.769 for search in searches) >= 18
    assert all(search.final.adjusted_r2 <= search.ceiling(len(search.chosen)) for search in searches)


def test_canadas_ceiling_and_defaults(canada):
    search = select_projections(*canada)
    assert_allclose(
        [search.full_r2, *map(search.ceiling, (1, 2, 3))], [0.7956, 0.7894, 0.7828, 0.7758], atol=5e-5
    )
    assert (search.pool.size, len(search), search.subset_size) == (1000, 1000, 5)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [5, 11])
def test_subsets_of_10_keep_at_most_the_5_dimensions_of_the_curves(canada, rule, size):
    search = select_projections(*canada, FourierBasis(size, (0, 365)), subset_size=10, rule=rule)
    assert search.kept.sum(axis=1).max() <= 5
    direct = [search.regress(search.members[k][search.kept[k]]).adjusted_r2 for k in range(30)]
    assert_allclose(search.subset_scores[:30], direct, atol=1e-10)


def test_batches_and_shorter_searches_are_the_same_search(random_curves, monkeypatch):
    data = random_curves()
    short, whole = select_projections(*data, subsets=40), select_projections(*data, subsets=100)
    monkeypatch.setattr(projections, "_BATCH_VALUES", 1)
    batches = list(compute.generate_projections(*data, subsets=100))
    assert [(len(batch), batch.planned) for batch in batches] == [(32, 100), (64, 100), (96, 100), (100, 100)]
    for first, second in [(batches[-1], whole), (whole.after(40), short)]:
        assert first.examined == second.examined == len(np.unique(first.members))
        assert_allclose(first.best_so_far, second.best_so_far)
        assert_allclose(first.final.fitted, second.final.fitted)
        assert_allclose(first.averaged.fitted, second.averaged.fitted)
    assert whole.to_frame()["examined"][39] == short.examined


def test_a_search_that_keeps_nothing_predicts_the_mean(random_curves):
    curves, y = random_curves()
    unrelated = compute.fit_penalized(curves, y, lam=0).residuals + 2
    for search in (
        select_projections(curves, unrelated, rule="significance"),
        select_projections(curves, unrelated).after(0),
    ):
        assert len(search.chosen) == len(search.final.functions) == 0
        assert_allclose([search.final.fitted, search.predict(curves)], 2)
        assert "intercept" in str(search.final.summary())


def test_hand_picked_functions_are_charged_by_their_rank(canada):
    search = select_projections(*canada, subsets=10)
    model = search.regress(range(12))
    assert model.df == 6
    assert model.r2 == pytest.approx(search.full_r2)
    with pytest.raises(InputError, match="member is 999"):
        search.regress([999])


def test_a_huge_pool_makes_only_the_functions_that_are_drawn(random_curves):
    search = select_projections(*random_curves(), per_combination=10**9, subsets=20, subset_size=4)
    assert (search.pool.size, search.examined, len(search.pool.terms)) == (84 * 10**9, 80, 80)
    functions = search.pool.functions(range(80))
    assert_allclose(np.diag(functions.inner(functions)), 1)


@pytest.mark.parametrize(("asked", "repeats"), [(10, False), (36, False), (30, False), (100, True)])
def test_sets_repeat_only_when_more_are_asked_for_than_exist(random_curves, asked, repeats):
    search = select_projections(*random_curves(), terms=2, combinations=asked, per_combination=1)
    assert len(search.pool.terms) == asked
    assert (len(np.unique(search.pool.terms, axis=0)) < asked) == repeats


def test_subsets_are_uniform_and_hold_no_function_twice(random_curves):
    search = select_projections(*random_curves(), terms=1, per_combination=1, subsets=3000, subset_size=3)
    assert (np.diff(np.sort(search.members), axis=1) > 0).all()
    assert_allclose(np.bincount(search.members.ravel()), 1000, atol=100)


def test_a_function_reads_as_its_terms():
    pool = compute.Pool(FourierBasis(5), 1, np.array([[0, 3]]), np.array([[-0.8, -0.6]]))
    assert pool.describe(0) == "−0.80·const − 0.60·sin2"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"subset_size": 34}, "at most 33"),
        ({"terms": 6}, "at most 5"),
        ({"subsets": 10**9}, "Lower one"),
        ({"rule": "aic"}, "choose one of"),
        ({"basis": FourierBasis(5)}, "domains"),
    ],
)
def test_bad_settings_are_refused_at_the_call(canada, options, cause):
    with pytest.raises(InputError, match=cause):
        compute.generate_projections(*canada, **options)


def test_a_search_that_would_take_minutes_is_refused(random_curves):
    with pytest.raises(InputError, match="would take minutes"):
        select_projections(*random_curves(count=200, size=150), terms=1, subsets=40_000, subset_size=100)


@pytest.mark.parametrize("rule", compute.RULES)
def test_states_along_a_search_are_those_taken_one_by_one(random_curves, rule):
    whole, stops = select_projections(*random_curves(), subsets=100, rule=rule), (0, 1, 2, 5, 20, 100)
    for state, stop in zip(whole.along(stops), stops, strict=True):
        assert (len(state), state.chosen.tolist()) == (stop, whole.after(stop).chosen.tolist())


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_direct_fits_where_the_curves_variation_fades_into_rounding(seed):
    rng = np.random.default_rng(seed)
    coefficients = 5 + rng.normal(size=(30, 15)) * np.logspace(-6, -14, 15)
    curves = compute.Curves(FourierBasis(15), coefficients)
    search = select_projections(curves, rng.normal(size=30), subsets=40, terms=15)
    direct = [
        search.regress(row[kept]).adjusted_r2 for row, kept in zip(search.members, search.kept, strict=True)
    ]
    assert_allclose(search.subset_scores, direct, atol=1e-3)
    assert search.final.r2 <= search.full_r2

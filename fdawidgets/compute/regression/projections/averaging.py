"""One model from all the subsets of a search."""

from __future__ import annotations

import numpy as np

from fdawidgets.compute.regression.model import Regression
from fdawidgets.compute.regression.posterior import Posterior
from fdawidgets.compute.regression.projections.pool import Pool
from fdawidgets.compute.regression.projections.space import SearchSpace
from fdawidgets.core.checks import Floats, Indices

# Each subset's likelihood was maximised by an elimination, so it counts only at this power.
_TRUST = 0.25
_EXACT_FIT = 1e-15


def plain_average(space: SearchSpace, pool: Pool, members: Indices, weights: Floats, kept: int) -> Regression:
    """Return the mean of the subsets' models, which kept so many functions in all."""
    count = max(len(members), 1)
    slope = pool.weighted_sum(members, weights / count)
    return Regression(space.sample, slope, space.sample.base_df + kept / count, has_band=False)


def weighted_average(
    space: SearchSpace, pool: Pool, members: Indices, weights: Floats, sizes: Indices, scores: Floats
) -> Regression:
    """Return the subsets' models weighted by their evidence, corrected, and averaged with the penalized fit.

    A few functions cannot reach all of a β that the data determine well. Each subset then errs towards zero,
    and no average of them removes a bias that they share: a penalized fit of what they miss does. Where β is
    broad and the curves are noisy, local functions overfit instead, and only the second half can help.
    """
    sample, priors = space.sample, space.sample.priors(pool.basis)
    # The scores charged each function against the curves; repeated measurements make that too cheap.
    charge = (sample.spare - sizes) / np.maximum(priors.spare - sizes, 0.5)
    evidence = -_TRUST * priors.spare / 2 * np.log(np.maximum(1 - scores, _EXACT_FIT) * charge)
    shares = np.exp(evidence - evidence.max())
    shares /= shares.sum()
    start = pool.weighted_sum(members, weights * shares[:, None])
    rest, size = Posterior(priors, start), float(shares @ sizes)
    corrected_df = size + rest.df * (1 - size / space.rank)  # the two overlap as random subspaces do
    plain = sample.posterior if pool.basis == sample.curves.basis else Posterior(priors)
    df = sample.base_df + (corrected_df + plain.df) / 2
    return Regression(sample, (start + rest.slope + plain.slope) / 2, df, has_band=False)

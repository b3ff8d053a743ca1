"""Do groups of curves have the same mean, and if not, where do they differ?"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import Curves, checked_curves, shown_places
from fdawidgets.compute.regression.evidence import SHUFFLES, Labelling
from fdawidgets.core.checks import Floats, Indices, Seed, as_count, as_seed, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_GROUPS = 50
_DIRECTIONS = 100
_MOST_COMPONENTS = 20
_FEWEST_PLACES, _PLACES_A_FUNCTION = 101, 3
# Of the curves' size: smaller differences are rounding.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison:
    """A test of whether the groups' mean curves are the same.

    Attributes
    ----------
    labels, codes
        The groups, and each curve's position among them.
    p_value
        For the whole curves. It is never below 0.001, since there are 999 shuffles.
    t, evidence
        The places tested, and how far apart the means are at each: for two large groups, Welch's |t|.
    shuffled_evidence : (999, len(t))
        The same under each shuffle of the labels.
    """

    curves: Curves
    labels: tuple[Hashable, ...]
    p_value: float
    t: Floats
    evidence: Floats
    shuffled_evidence: Floats
    _peaks: Floats  # (999, kinds of chance)
    _labelling: Labelling

    def __repr__(self) -> str:
        where = ", ".join(f"{start:.4g} to {end:.4g}" for start, end in self.where()) or "no single place"
        return f"GroupComparison({len(self.labels)} groups, p={self.p_value:.3f}, differing at {where})"

    @property
    def codes(self) -> Indices:
        return self._labelling.codes

    @property
    def sizes(self) -> Indices:
        return self._labelling.sizes

    @cached_property
    def means(self) -> Curves:
        """The mean curve of each group, named by its label."""
        return self.means_of(self.codes)

    def means_of(self, codes: Indices) -> Curves:
        """Return the groups' mean curves under other codes, such as a shuffle's."""
        shares = (codes == np.arange(len(self.labels))[:, None]) / self.sizes[:, None]
        return Curves(self.curves.basis, shares @ self.curves.coefficients, names=self.labels)

    def shuffle(self, number: int) -> Indices:
        """Return the codes behind a row of `shuffled_evidence`."""
        return self._labelling.shuffle(as_count(number, "number", 0, SHUFFLES - 1))

    @cached_property
    def p_values(self) -> Floats:
        """At each t, adjusted for having looked at the whole domain. None is below `p_value`."""
        return frozen(_tail(self._peaks[:, :, None], self.evidence).max(axis=0).clip(min=self.p_value))

    @cached_property
    def pointwise_p_values(self) -> Floats:
        """At each t, as if no other place had been tested."""
        return frozen(_tail(self.shuffled_evidence, self.evidence))

    def limit(self, alpha: float = 0.05) -> float:
        """Return the evidence that chance exceeds anywhere in the domain in at most `alpha` of all trials."""
        return float(_critical(self._peaks, alpha).max())

    def pointwise_limit(self, alpha: float = 0.05) -> Floats:
        """Return, for each t, the evidence that `alpha` of the shuffles exceed at that place."""
        return _critical(self.shuffled_evidence, alpha)

    def where(self, alpha: float = 0.05) -> list[tuple[float, float]]:
        """Return the stretches of t where the groups differ. The chance of any false one is `alpha`."""
        return stretches(self.t, self.p_values <= as_alpha(alpha))

    def to_frame(self) -> DataFrame:
        """Return each place's evidence, its two p-values, and the groups' means."""
        means = zip(self.labels, self.means(self.t), strict=True)
        columns = {
            "t": shown_places(self.curves.basis, self.t),
            "evidence": self.evidence,
            "p_value": self.p_values,
            "pointwise_p_value": self.pointwise_p_values,
        }
        return table(columns | {f"mean: {label}": mean for label, mean in means})


def compare_groups(curves: Curves, groups: Any, *, seed: Seed = 0) -> GroupComparison:
    """Test whether two or more groups of curves have the same mean, by shuffling their labels.

    The test looks along random directions, which find differences of shape, and at single places, which say
    where. The groups may differ in size and spread; the curves must be independent of each other.

    Parameters
    ----------
    curves : Curves
    groups : (curves,)
        One label for each curve, of any type. Every group needs at least 2 curves.
    seed
        Of the directions and the shuffles.
    """
    labels, codes = as_groups(groups, len(checked_curves(curves)))
    seed, t = as_seed(seed), tested_places(curves.basis)
    labelling, centred = Labelling(frozen(codes), seed), curves - curves.mean()
    least = _ROUNDING * np.abs(curves.coefficients).max()
    values = np.hstack([centred(t), _projections(centred, least, np.random.default_rng([seed, 0]))])
    spreads = values.std(axis=0)
    found = labelling.evidence(values / np.where(spreads > least, spreads, np.inf))
    # Rounded, so that labellings which are the same but for the order of the sums tie.
    real, chance = (each.round(4) for each in found)
    p_value = max(_overall_p(np.vstack([real, kind]), len(t)) for kind in chance)
    along_t = real[: len(t)], chance[0, :, : len(t)], chance[:, :, : len(t)].max(axis=2).T
    evidence, shuffled, peaks = (frozen(each.astype(float)) for each in along_t)
    return GroupComparison(curves, labels, p_value, t, evidence, shuffled, peaks, labelling)


def tested_places(basis: Basis) -> Floats:
    """Return places so close together that curves in `basis` hide nothing between them."""
    return frozen(np.linspace(*basis.domain, max(_FEWEST_PLACES, _PLACES_A_FUNCTION * basis.size)))


def stretches(t: Floats, inside: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """Return the first and last t of each run of places that are `inside`."""
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    return list(zip(t[edges[::2]].tolist(), t[edges[1::2] - 1].tolist(), strict=True))


def as_alpha(alpha: Any) -> float:
    if not isinstance(alpha, Real) or not 0.001 <= float(alpha) <= 0.5:
        raise InputError("The error rate is {alpha!r}; it must lie between 0.001 and 0.5.", alpha=alpha)
    return float(alpha)


def as_groups(groups: Any, count: int) -> tuple[tuple[Hashable, ...], Indices]:
    """Return the labels, sorted if they can be, and each curve's position among them."""
    column = np.asarray(groups, dtype=object)
    if column.shape not in ((count,), (count, 1)):
        raise InputError("The groups must be one label for each of the {count} curves.", count=count)
    given = [label.item() if isinstance(label, np.number | np.str_) else label for label in column.ravel()]
    labels = list(dict.fromkeys(given))
    for label in labels:
        if label is None or str(label) in ("", "<NA>") or label != label:
            raise InputError(
                "Curve {row} has no group. Give it one, or leave that curve out.",
                row=next(row for row, other in enumerate(given, 1) if other is label),
            )
    labels.sort(key=lambda label: (0, label) if isinstance(label, Real) else (1, str(label)))
    if len(labels) < 2:
        raise InputError("All the curves are in one group, so there is nothing to compare.")
    if len(labels) > MOST_GROUPS:
        raise InputError(
            "There are {count} different labels, and at most {most} groups can be compared. "
            "Merge some, or choose another column.",
            count=len(labels),
            most=MOST_GROUPS,
        )
    places = {label: code for code, label in enumerate(labels)}
    codes = np.array([places[label] for label in given], dtype=np.intp)
    if (sizes := np.bincount(codes)).min() < 2:
        raise InputError(
            "The group {label} has only one curve, which shows no spread. Merge it with another group, "
            "or leave it out.",
            label=labels[sizes.argmin()],
        )
    return tuple(labels), codes


def _projections(centred: Curves, least: float, rng: np.random.Generator) -> Floats:
    """Project on directions that are uniform among the first few components, each scaled to one spread.

    Unscaled, nearly every direction would repeat the first component. The labels play no part.
    """
    coordinates = centred.coefficients @ np.linalg.cholesky(centred.basis.gram / centred.basis.length)
    variances, components = np.linalg.eigh(coordinates.T @ coordinates / len(centred))
    rank = int((variances > max(least**2, 1e-12 * variances[-1])).sum())
    count = max(min(rank, len(centred) // 2, _MOST_COMPONENTS), 1)
    scores = coordinates @ components[:, ::-1][:, :count]
    spreads = np.sqrt(np.maximum(variances[::-1][:count], np.finfo(float).tiny))
    dimensions = np.geomspace(min(2, count), count, _DIRECTIONS).round()
    directions = rng.standard_normal((count, _DIRECTIONS)) * (np.arange(count)[:, None] < dimensions)
    return scores * (spreads[0] / spreads) @ directions


def _overall_p(evidence: Floats, places: int) -> float:
    """Rank the first row among all, by its peak along t and its mean square along the directions together."""
    summaries = evidence[:, :places].max(axis=1), (evidence[:, places:] ** 2).mean(axis=1).round(4)
    along_t, projected = (len(each) - np.searchsorted(np.sort(each), each) for each in summaries)
    product = along_t * projected
    return float(np.mean(product <= product[0]))


def _tail(chance: Floats, real: Floats) -> Floats:
    return (1.0 + (chance >= real).sum(axis=0)) / (SHUFFLES + 1)


def _critical(chance: Floats, alpha: float) -> Floats:
    """Return the value above which `_tail` is at most alpha."""
    return np.sort(chance, axis=0)[-int(as_alpha(alpha) * (SHUFFLES + 1) + 1e-9)]

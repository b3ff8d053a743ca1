"""Lining curves up: a warp of time for each, and the split of their variation into timing and size."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.abstract_basis import MAX_BASIS_SIZE
from fdawidgets.compute.functional.alignment_landmarks import landmark_warps
from fdawidgets.compute.functional.alignment_search import generate_warps
from fdawidgets.compute.functional.alignment_warps import Warps, blocks, read_at
from fdawidgets.compute.functional.bases import Basis, FourierBasis
from fdawidgets.compute.functional.curves import Curves, checked_curves
from fdawidgets.core.checks import Floats
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import complete

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_FLEXIBILITY = 2.0
_LEAST_DETAIL, _MOST_DETAIL = 40, 200
_SUMMARY_POINTS = 200
# Refitting alone changes the variance by up to this share.
_ROUNDING = 1e-4


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """`aligned` is `curves` on a common clock: aligned(t) = curve(h(t)), with each curve's h in `warps(t)`.

    The variances are those between curves, averaged over the domain: `total_variance` before lining up, and
    `size_variance` after. `flexibility` is the one given or chosen, and None with landmarks.
    """

    curves: Curves
    aligned: Curves
    flexibility: float | None
    total_variance: float
    size_variance: float
    _warps: Warps

    @property
    def timing_share(self) -> float:
        """The share of the variance that lining up removes; 0 if it removes none."""
        share = 1 - self.size_variance / self.total_variance if self.total_variance else 0.0
        return share if share > _ROUNDING else 0.0

    def warps(self, t: ArrayLike) -> Floats:
        """Return h(t), when each curve reaches the common time t: (curves, len(t)), or (curves,) at one t.

        Above t, a curve is late. On an axis of dates it is in days since `curves.basis.start`.
        """
        basis = self.curves.basis
        places = basis.domain[0] + basis.length * self._warps(
            (basis.places(t) - basis.domain[0]) / basis.length
        )
        return places if np.ndim(t) else places[:, 0]

    def delays(self) -> Floats:
        """Return each curve's mean of h(t) - t over the domain: above 0 it runs late."""
        shares = (np.arange(_SUMMARY_POINTS) + 0.5) / _SUMMARY_POINTS
        return self.curves.basis.length * ((self._warps(shares) - shares).mean(axis=1).round(12) + 0.0)

    def to_frame(self) -> DataFrame:
        """Return each curve's delay, indexed by the names."""
        frame = table({"delay": self.delays()})
        return frame.set_axis(list(self.curves.names)) if self.curves.names else frame

    def __repr__(self) -> str:
        return f"Alignment({len(self.curves)} curves, timing is {self.timing_share:.0%} of the variance)"


def align(
    curves: Curves,
    *,
    landmarks: ArrayLike | None = None,
    target: ArrayLike | None = None,
    flexibility: float | None = None,
    periodic: bool | None = None,
) -> Alignment:
    """Line curves up by smooth, strictly increasing warps of time.

    Parameters
    ----------
    landmarks : (curves,) or (curves, landmarks), optional
        When each curve shows the same events, as numbers or dates; NaN where it lacks one. By default the
        whole curves are matched.
    target : (landmarks,) or like `landmarks`, optional
        Where the landmarks go; by default to their mean.
    flexibility : float from 0 to 2, optional
        How much the whole curves may be warped: the standard deviation expected of log h′, so that 0.1 is a
        clock about 10% fast or slow. By default it is estimated, and only features that stand clear of the
        noise are matched. Given a number, every feature of the mean is, even one that noise made.
    periodic : bool, optional
        Whether time is a cycle, around which curves can also shift; by default, if the basis is Fourier.
        Otherwise the ends stay in place.
    """
    return complete(
        generate_alignment(
            curves, landmarks=landmarks, target=target, flexibility=flexibility, periodic=periodic
        )
    )


def generate_alignment(
    curves: Curves,
    *,
    landmarks: ArrayLike | None = None,
    target: ArrayLike | None = None,
    flexibility: float | None = None,
    periodic: bool | None = None,
) -> Generator[float, None, Alignment]:
    """Yield the share done, and return what `align` does."""
    basis = checked_curves(curves).basis
    periodic = isinstance(basis, FourierBasis) if periodic is None else bool(periodic)
    if len(curves) < (2 if target is None else 1):
        raise InputError("Lining up needs at least 2 curves, and has {count}.", count=len(curves))
    if landmarks is not None:
        if flexibility is not None:
            raise InputError("Landmarks fix the warps, so give either landmarks or a flexibility.")
        warps = landmark_warps(curves, landmarks, target, periodic)
    elif target is not None:
        raise InputError("A target says where landmarks go, so give the landmarks too.")
    else:
        detail = int(np.clip(basis.size, _LEAST_DETAIL, _MOST_DETAIL))
        values = curves(np.linspace(*basis.domain, 8 * detail + 1))
        values -= values.mean(axis=1, keepdims=True)
        # Flat curves keep their rounding errors, which must not pass for a shape.
        spread = max(np.median(values.std(axis=1)), 1e-6 * np.abs(curves.coefficients).max()) or 1
        warps, flexibility = yield from generate_warps(
            values / spread, detail, periodic, _checked(flexibility)
        )
    aligned = _warped(curves, warps)
    return Alignment(curves, aligned, flexibility, _variance(curves), _variance(aligned), warps)


def _checked(flexibility: object) -> float | None:
    if flexibility is None:
        return None
    if not isinstance(flexibility, Real) or not 0 <= float(flexibility) <= MOST_FLEXIBILITY:
        raise InputError(
            "flexibility is {value!r}; it must be a number from 0 to {most:g}.",
            value=flexibility,
            most=MOST_FLEXIBILITY,
        )
    return float(flexibility)


def _warped(curves: Curves, warps: Warps) -> Curves:
    finer, shares, fit, dense = _refinement(curves.basis, curves.basis.start)
    coefficients = [
        read_at(curves.coefficients[rows] @ dense, warps[rows](shares), warps.periodic) @ fit
        for rows in blocks(len(curves))
    ]
    return Curves(finer, np.concatenate(coefficients), names=curves.names)


@lru_cache(maxsize=2)
def _refinement(basis: Basis, start: np.datetime64 | None) -> tuple[Basis, Floats, Floats, Floats]:
    """Return a basis that holds these curves, with room for warped ones, and what fits curves in it.

    Those are places from 0 to 1, the matrix from values there to coefficients, and `basis` on a dense grid.
    Bases that differ only in their `start` are equal, so that is part of the cache's key.
    """
    parts = max(min(max(3, 60 // basis.size), MAX_BASIS_SIZE // basis.size), 1)
    if isinstance(basis, FourierBasis):
        finer: Basis = replace(basis, size=(basis.size - 1) * parts + 1, start=start)
    else:
        knots = basis.domain[0] + basis.length * _divided(basis.breaks, parts)[1:-1]
        size = basis.size + len(knots) + 2 - len(basis.breaks)
        finer = replace(basis, size=size, knots=tuple(knots), start=start)  # type: ignore[call-arg]
    edges = _divided(finer.breaks, 3)
    shares = (edges[:-1] + edges[1:]) / 2
    design = finer(basis.domain[0] + basis.length * shares)
    steps = int(np.clip(30 / np.diff(basis.breaks).min(), 4000, 20_000))
    dense = basis(np.linspace(*basis.domain, steps + 1)).T
    return finer, shares, np.linalg.solve(design.T @ design, design.T).T.astype(float), dense


def _divided(breaks: Floats, parts: int) -> Floats:
    return np.interp(np.arange((len(breaks) - 1) * parts + 1) / parts, np.arange(len(breaks)), breaks)


def _variance(curves: Curves) -> float:
    gaps = curves.coefficients - curves.coefficients[0]
    gaps -= gaps.mean(axis=0)
    return float(np.vdot(gaps @ curves.basis.gram, gaps) / max(len(curves) - 1, 1) / curves.basis.length)

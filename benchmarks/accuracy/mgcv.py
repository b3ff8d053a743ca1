"""The yardsticks: several set-ups of mgcv, run through Rscript."""

import hashlib
import json
from pathlib import Path

import numpy as np

from benchmarks.accuracy.curves import Sample
from benchmarks.rscript import run_r

_SCRIPT = Path(__file__).with_suffix(".R")
_GENERAL = ("usual", "ad", "large k")
# What an expert who knew the kind of case would try as well.
_SPECIAL = {
    "skewed x": ("log x",),
    "doses": ("log x",),
    "spread": ("gaulss",),
    "outliers": ("scat",),
    "correlated": ("AR(1)",),
}


def setups_for(case: str) -> tuple[str, ...]:
    return _GENERAL + _SPECIAL.get(case.partition(":")[0], ())


def _fits(samples: list[Sample], setups: tuple[str, ...], cache: Path | None) -> list[dict[str, list[float]]]:
    """Return each sample's curves. Those that the cache lacks come from one run of R."""
    points = [{name: getattr(sample, name).tolist() for name in ("x", "y", "grid")} for sample in samples]
    if cache is None:
        return run_r(_SCRIPT, {"setups": setups, "samples": points})
    cache.mkdir(parents=True, exist_ok=True)
    keys = (hashlib.sha256(_SCRIPT.read_bytes() + json.dumps([setups, one]).encode()) for one in points)
    files = [cache / f"mgcv-{key.hexdigest()[:16]}.json" for key in keys]
    if missing := [row for row, file in enumerate(files) if not file.exists()]:
        for row, fit in zip(missing, _fits([samples[row] for row in missing], setups, None), strict=True):
            files[row].write_text(json.dumps(fit))
    return [json.loads(file.read_text()) for file in files]


def errors(samples: list[Sample], setups: tuple[str, ...], cache: Path | None) -> list[dict[str, float]]:
    """Return each sample's mean squared error under each set-up that could fit it."""
    return [
        {setup: float(np.mean((curve - sample.truth) ** 2)) for setup, curve in fits.items() if curve}
        for fits, sample in zip(_fits(samples, setups, cache), samples, strict=True)
    ]

"""mgcv's adaptive smoother, run through Rscript."""

import hashlib
import json
from pathlib import Path

from benchmarks.accuracy.curves import Sample
from benchmarks.rscript import r_version, run_r

_SCRIPT = Path(__file__).with_suffix(".R")


def adaptive_fits(samples: list[Sample], cache: Path | None) -> tuple[str, list[list[float]]] | None:
    """Return mgcv's version and its fitted values for each sample, or None if it is not installed."""
    if not r_version("mgcv"):
        return None
    request = [{"x": sample.x.tolist(), "y": sample.y.tolist()} for sample in samples]
    key = hashlib.sha256(_SCRIPT.read_bytes() + json.dumps(request).encode()).hexdigest()[:16]
    stored = cache / f"mgcv-{key}.json" if cache else None
    if stored and stored.exists():
        answer = json.loads(stored.read_text())
    else:
        answer = run_r(_SCRIPT, request)
        if stored:
            stored.parent.mkdir(parents=True, exist_ok=True)
            stored.write_text(json.dumps(answer))
    return answer["version"], answer["fits"]

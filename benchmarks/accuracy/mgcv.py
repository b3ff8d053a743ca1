"""mgcv's adaptive smoother, run through Rscript."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

from benchmarks.accuracy.curves import Sample

_SCRIPT = Path(__file__).with_suffix(".R")
_PROBE = "library(mgcv); library(jsonlite)"


def adaptive_fits(samples: list[Sample], cache: Path | None) -> tuple[str, list[list[float]]] | None:
    """Return mgcv's version and its fitted values for each sample, or None if it is not installed."""
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", _PROBE], capture_output=True).returncode:
        return None
    request = json.dumps([{"x": sample.x.tolist(), "y": sample.y.tolist()} for sample in samples])
    key = hashlib.sha256(_SCRIPT.read_bytes() + request.encode()).hexdigest()[:16]
    stored = cache / f"mgcv-{key}.json" if cache else None
    if stored and stored.exists():
        reply = stored.read_text()
    else:
        reply = subprocess.check_output([rscript, str(_SCRIPT)], input=request, text=True)
        if stored:
            stored.parent.mkdir(parents=True, exist_ok=True)
            stored.write_text(reply)
    answer = json.loads(reply)
    return answer["version"], answer["fits"]

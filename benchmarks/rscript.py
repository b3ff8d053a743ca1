"""R, found as Rscript on PATH and spoken to in JSON."""

import hashlib
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any


@cache
def r_version(package: str) -> str | None:
    """Return an R package's version (that of "base" is R's own), or None if it cannot be used."""
    if not shutil.which("Rscript"):
        return None
    probe = f'library(jsonlite); cat(packageDescription("{package}")$Version)'
    done = subprocess.run(["Rscript", "-e", probe], capture_output=True, text=True)
    return None if done.returncode else done.stdout


def run_r(script: Path, request: object) -> Any:
    """Give `request`, which may hold arrays, to a script's standard input, and return what it prints."""
    text = json.dumps(request, default=lambda array: array.tolist())
    return json.loads(subprocess.check_output(["Rscript", str(script)], input=text, text=True))


def cached_r(script: Path, request: object) -> Any:
    """Run a script, or reuse its answer from the folder that $BENCHMARK_CACHE names."""
    if not (folder := os.environ.get("BENCHMARK_CACHE")):
        return run_r(script, request)
    question = script.read_text() + json.dumps(request, default=lambda array: array.tolist())
    answer = Path(folder, f"{script.stem}-{hashlib.sha256(question.encode()).hexdigest()[:16]}.json")
    if not answer.exists():
        answer.write_text(json.dumps(run_r(script, request)))
    return json.loads(answer.read_text())

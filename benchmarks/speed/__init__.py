"""Our public calls beside the peers', on the same data in the same run."""

from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.report import figure, table, verdict
from benchmarks.rscript import r_version, run_r
from benchmarks.speed.jobs import Job, Peer, all_jobs
from benchmarks.timing import Effort, best_time

_HEADER = ("Job", "Ours (ms)", "Peer", "Peer (ms)", "Ratio", "Target", "Result", "Answers")
_EFFORT = Effort()


def run() -> str:
    jobs = list(all_jobs())
    rows = [row for job in jobs for row in compare(job)]
    versions = {peer.package: _version(peer) for job in jobs for peer in job.peers} | {"R": r_version("base")}
    listed = ", ".join(f"{name} {found or 'missing'}" for name, found in sorted(versions.items()))
    return f"{table(_HEADER, rows)}\n\nPeers: {listed}."


def compare(job: Job, effort: Effort = _EFFORT) -> Iterator[tuple[str, ...]]:
    """Yield a table row for each of the job's peers."""
    our_seconds, our_answer = best_time(job.ours, effort)
    lead = (job.name, figure(1000 * our_seconds))
    timed = _time_peers(job, effort)
    for peer in job.peers:
        name, target = f"{peer.package} {peer.usage}", f"{peer.target:g}×"
        if peer in timed:
            seconds, answer = timed[peer]
            ratio = seconds / our_seconds
            agree, remark = _check(job, peer, our_answer, answer)
            result = verdict(agree and ratio >= peer.target)
            yield *lead, name, figure(1000 * seconds), f"{figure(ratio)}×", target, result, remark
        else:
            yield *lead, name, "", "", target, "peer missing", ""
        lead = ("", "")


def _version(peer: Peer) -> str | None:
    if isinstance(peer.call, str):
        return r_version(peer.package)
    try:
        return version(peer.package)
    except PackageNotFoundError:
        return None


def _time_peers(job: Job, effort: Effort) -> dict[Peer, tuple[float, ArrayLike]]:
    timed, in_r = {}, {}
    for peer in filter(_version, job.peers):
        if isinstance(peer.call, str):
            in_r[peer.call] = peer
        else:
            timed[peer] = best_time(peer.call(SimpleNamespace(**job.data)), effort)
    if in_r:
        packages = [peer.package for peer in in_r.values()]
        request = {"effort": effort._asdict(), "packages": packages, "peers": list(in_r), "data": job.data}
        for name, reply in run_r(Path(__file__).with_name("peers.R"), request).items():
            timed[in_r[name]] = reply["seconds"], reply["answer"]
    return timed


def _check(job: Job, peer: Peer, our_answer: ArrayLike, answer: ArrayLike) -> tuple[bool, str]:
    """Return whether the answers agree as well as they should, and a remark for the table."""
    ours, theirs = np.asarray(our_answer), np.reshape(answer, np.shape(our_answer))
    difference = np.abs(theirs - ours).max() / np.abs(ours).max()
    if peer.tolerance is not None:
        agree = bool(difference <= peer.tolerance)
        return agree, f"{'agree to' if agree else '**disagree** by'} {difference:.0e}"
    if job.truth is None:
        return True, f"other method, differs by {difference:.0e}"
    errors = np.sum((theirs - job.truth) ** 2) / np.sum((ours - job.truth) ** 2)
    return True, f"other method, {figure(errors)}× our error"

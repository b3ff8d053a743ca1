"""The benchmarks' verdicts and page writing. No timing is asserted."""

import numpy as np
import pytest

from benchmarks import speed
from benchmarks.__main__ import SECTIONS
from benchmarks.report import DOCS, write_section
from benchmarks.speed.jobs import Job, Peer, all_jobs
from benchmarks.timing import Effort

ONCE = Effort(batches=1, batch_seconds=1e-9)


def verdict_and_remark(peer):
    (row,) = speed.compare(Job("job", lambda: np.ones(3), {}, [peer]), ONCE)
    return row[-2:]


@pytest.mark.parametrize("answer", [1.001, np.nan])
def test_a_wrong_answer_misses_any_target(answer):
    peer = Peer("numpy", "", lambda _data: lambda: [1, 1, answer], tolerance=1e-6, target=0)
    result, remark = verdict_and_remark(peer)
    assert "missed" in result and "disagree" in remark


def test_the_same_answer_meets_a_target_within_reach():
    peer = Peer("numpy", "", lambda _data: lambda: [1, 1, 1], tolerance=1e-6, target=0)
    assert verdict_and_remark(peer)[0] == "met"
    assert "missed" in verdict_and_remark(peer._replace(target=np.inf))[0]


@pytest.mark.parametrize("call", ["a peer in R", lambda _data: pytest.fail("a missing peer ran")])
def test_a_missing_peer_is_reported(call, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert verdict_and_remark(Peer("notinstalled", "", call))[0] == "peer missing"


def test_our_side_of_every_job_runs():
    assert all(np.isfinite(job.ours()).all() for job in all_jobs())


def test_writing_a_section_leaves_the_rest_of_the_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("λ\n<!-- a -->\nold\n<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n", "utf-8")
    write_section(page, "a", "new")
    with pytest.raises(SystemExit, match="<!-- c -->"):
        write_section(page, "c", "lost")
    assert page.read_text("utf-8") == "λ\n<!-- a -->\nnew\n<!-- /a -->\n<!-- b -->\nkept\n<!-- /b -->\n"


@pytest.mark.parametrize("name", SECTIONS)
def test_every_section_has_its_command_on_the_page(name):
    assert f"python -m benchmarks {name}`" in (DOCS / "speed.md").read_text("utf-8")

"""A class on one Jupyter server: a kernel for each student, driven by the messages that a browser sends."""

import json
import random
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
import websocket

from benchmarks.frames import FIND_BENCHMARKS
from benchmarks.report import table, verdict
from benchmarks.sliders import WIDGETS
from tools import live

STUDENTS = 30
_LESSON_SECONDS = 40
_MOVES_A_BURST, _SECONDS_A_MOVE, _THINKING_SECONDS = 5, 0.25, (4, 12)
_OPEN = f"""{FIND_BENCHMARKS}
import json, os, fdawidgets as fw
from benchmarks.sliders import sliders, stops_ahead, usable
widget = fw.{{}}()
display(widget)
tracks = [slider.track for slider in sliders(widget).values() if usable(slider)]
moves = [(track.model_id, stops_ahead(track, {_MOVES_A_BURST}), track.value) for track in tracks]
print(json.dumps([os.getpid(), moves]))"""
_CHECK = "widget.model.wait(); assert not widget.model.problem, widget.model.problem"


@dataclass
class Student:
    """One kernel with one widget. Times are in seconds."""

    host: live.Host
    number: int
    opening: float = 0.0
    responses: list[float] = field(default_factory=list)
    failure: str = ""

    def arrive(self) -> None:
        began = time.perf_counter()
        kernel = json.loads(self.host.ask("api/kernels", "POST"))["id"]
        self._socket = websocket.create_connection(
            f"{self.host.address.replace('http', 'ws')}/api/kernels/{kernel}/channels",
            header={"Authorization": f"token {self.host.token}"},
            timeout=live.PATIENCE_SECONDS,
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
        )
        pid, self._moves = json.loads(self._run(_OPEN.replace("{}", WIDGETS[self.number % len(WIDGETS)])))
        self.process, self.opening = psutil.Process(pid), time.perf_counter() - began

    def study(self, seconds: float) -> None:
        """Think, move one slider a few stops, and so on; the next time, move that slider back."""
        rng, end = random.Random(self.number), time.perf_counter() + seconds
        pause = rng.uniform(0, min(_THINKING_SECONDS[1], seconds / 2))
        while time.perf_counter() + pause < end:
            time.sleep(pause)
            move = rng.choice(self._moves)
            track, stops, first = move
            move[1:] = [*stops[-2::-1], first], stops[-1]
            for stop in stops:
                self.responses.append(self._slide(track, stop))
                time.sleep(max(0, _SECONDS_A_MOVE - self.responses[-1]))
            pause = rng.uniform(*_THINKING_SECONDS)

    def leave(self) -> None:
        self._run(_CHECK)
        self._socket.close()

    def _slide(self, track: str, stop: int) -> float:
        began = time.perf_counter()
        data = {"method": "update", "state": {"value": stop}, "buffer_paths": []}
        answers = list(self._ask("comm_msg", {"comm_id": track, "data": data}))
        if not any(answer["msg_type"] == "comm_msg" for answer in answers):
            raise RuntimeError("A move got no answer.")
        return time.perf_counter() - began

    def _run(self, code: str) -> str:
        answers = self._ask("execute_request", {"code": code, "silent": False})
        return "".join(a["content"]["text"] for a in answers if a["content"].get("name") == "stdout")

    def _ask(self, kind: str, content: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Send a message, and yield the kernel's until it is idle again."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": str(self.number), "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self._socket.send(json.dumps(message | {"channel": "shell"}))
        while True:
            frame = self._socket.recv()
            if isinstance(frame, bytes):  # a mark's arrays
                continue
            answer = json.loads(frame)
            if answer["msg_type"] == "error":
                raise RuntimeError(answer["content"]["evalue"])
            if answer["parent_header"].get("msg_id") == header["msg_id"]:
                if answer["content"].get("execution_state") == "idle":
                    return
                yield answer


def _together(students: list[Student], method: str, *arguments: float) -> None:
    def attempt(student: Student) -> None:
        try:
            getattr(student, method)(*arguments)
        except Exception as error:
            student.failure = f"{type(error).__name__}: {error}"

    with ThreadPoolExecutor(len(students)) as pool:
        pool.map(attempt, [student for student in students if not student.failure])


def _busy_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def run(count: int = STUDENTS, seconds: float = _LESSON_SECONDS) -> str:
    with live.serve(None) as host:
        students = [Student(host, number) for number in range(count)]
        _together(students, "arrive")
        kernels = [student.process for student in students if not student.failure]
        if not kernels:
            raise RuntimeError(f"No kernel opened its widget: {students[0].failure}")
        everything = [kernels[0].parent(), *kernels]
        opening, began = _busy_seconds(kernels), time.perf_counter()
        before = _busy_seconds(everything)
        _together(students, "study", seconds)
        cores = (_busy_seconds(everything) - before) / (time.perf_counter() - began)
        server, *sizes = (process.memory_info().rss / 1e6 for process in everything)
        unshared = np.mean([kernel.memory_full_info().uss / 1e6 for kernel in kernels])
        _together(students, "leave")
    responses = 1000 * np.concatenate([student.responses for student in students])
    failures = [student.failure for student in students if student.failure]
    rows = {
        "Kernels that failed": f"{len(failures)} of {count}: {verdict(not failures)}",
        "Moves": f"{len(responses):,} in {seconds:g} s",
        "Response, median (ms)": f"{np.median(responses):,.0f}",
        "Response, 95th percentile (ms)": f"{np.percentile(responses, 95):,.0f}",
        "Response, longest (ms)": f"{responses.max():,.0f}",
        "Cores kept busy, server included": f"{cores:.2f}",
        "All start at once: the last widget is open after (s)": f"{max(s.opening for s in students):.1f}",
        "Processor time to start a kernel and open its widget (s)": f"{opening / len(kernels):.2f}",
        "Memory of a kernel, mean and largest (MB)": f"{np.mean(sizes):.0f}, {max(sizes):.0f}",
        "Of that mean, not shared with other kernels (MB)": f"{unshared:.0f}",
        "Memory of the server (MB)": f"{server:.0f}",
        "Memory of all, shared pages counted each time (MB)": f"{server + sum(sizes):,.0f}",
    }
    return "\n\n".join([table((f"A class of {count}", "Measured"), rows.items()), *sorted(set(failures))])

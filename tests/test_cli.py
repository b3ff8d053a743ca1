import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import websocket

import fdawidgets
from fdawidgets import cli
from fdawidgets.course import lessons, servers

NAMES = ["00_first.ipynb", "01_second.ipynb"]


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """A small course in three languages, with litter that must not be copied."""
    source = tmp_path / "source"
    for language in ("en", "es", "pt"):
        folder = source if language == "en" else source / language
        (folder / ".ipynb_checkpoints").mkdir(parents=True)
        (folder / "data").mkdir()
        for name in NAMES:
            (folder / name).write_text(json.dumps({"metadata": {"fdawidgets": {"language": language}}}))
        for name in ("data/sample.csv", ".ipynb_checkpoints/old.ipynb", "fdawidgets-progress.json"):
            (folder / name).write_text("x")
    monkeypatch.setattr(lessons, "LESSONS", source)
    monkeypatch.chdir(tmp_path)
    return source


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr(servers, "run_lab", lambda notebook, options: calls.append((notebook, options)))
    return calls


def language_of(notebook):
    return json.loads(Path(notebook).read_text())["metadata"]["fdawidgets"]["language"]


@pytest.mark.parametrize("language", ["en", "es", "pt"])
def test_copies_one_language_and_its_data(language):
    cli.main(["lessons", "my work/new", "--language", language])
    folder = Path("my work/new")
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    assert files == [*NAMES, "data/sample.csv"]
    assert language_of(folder / NAMES[0]) == language


def test_keeps_edits_and_restores_what_was_deleted(capsys):
    cli.main(["lessons", "work"])
    Path("work", NAMES[0]).write_text("my notes")
    Path("work", NAMES[1]).unlink()
    cli.main(["lessons", "work"])
    assert Path("work", NAMES[0]).read_text() == "my notes"
    assert language_of(Path("work", NAMES[1])) == "en"
    assert "New files: 1. Files left as they were: 2." in capsys.readouterr().out


def test_does_not_write_through_a_dangling_link(tmp_path):
    Path("work").mkdir()
    Path("work", NAMES[0]).symlink_to(tmp_path / "elsewhere")
    cli.main(["lessons", "work"])
    assert not (tmp_path / "elsewhere").exists()


def test_copies_that_race_write_each_file_once():
    with ThreadPoolExecutor(8) as pool:
        copies = list(pool.map(lessons.copy_lessons, [Path("work")] * 8))
    assert sum(len(copy.written) for copy in copies) == 3


@pytest.mark.parametrize(("first", "second"), [("en", "es"), ("pt", "en"), ("es", "pt")])
def test_a_second_language_goes_in_a_subfolder_and_is_the_one_opened(first, second, launches):
    cli.main(["lessons", "work", "--language", first])
    for language in (second, second, first):
        cli.main(["lab", "work", "--language", language])
    opened = [notebook for notebook, _options in launches]
    assert [notebook.parent for notebook in opened] == [Path.cwd() / "work" / second] * 2 + [
        Path.cwd() / "work"
    ]
    assert [language_of(notebook) for notebook in opened] == [second, second, first]


@pytest.mark.parametrize(
    ("inside", "words", "opened"),
    [
        (".", "", "."),
        ("data", "", "."),
        ("es", "", "es"),
        ("es", "--language es", "es"),
        (".", "--language es", "es"),
        ("es", "--language en", "."),
    ],
)
def test_inside_the_lessons_the_folder_that_is_there_is_used(
    inside, words, opened, launches, monkeypatch, capsys
):
    work = Path.cwd() / "fdawidgets-lessons"
    for language in ("en", "es"):
        cli.main(["lessons", str(work), "--language", language])
    before = set(work.rglob("*"))
    capsys.readouterr()
    monkeypatch.chdir(work / inside)
    cli.main(["lab", *words.split()])
    assert launches == [(work / opened / NAMES[0], [])]
    assert set(work.rglob("*")) == before
    assert f" {work / opened}. " in capsys.readouterr().out


def test_a_returning_student_gets_the_language_of_their_lessons(launches, monkeypatch):
    cli.main(["lessons", "curso", "--language", "pt"])
    cli.main(["lab", "curso"])
    monkeypatch.chdir("curso")
    cli.main(["lab"])
    assert launches == [(Path.cwd() / NAMES[0], [])] * 2


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit) as stop:
        cli.main(["--version"])
    assert stop.value.code == 0
    assert capsys.readouterr().out == f"fdawidgets {fdawidgets.__version__}\n"


def test_a_file_in_the_way_is_named():
    Path("work").write_text("mine")
    with pytest.raises(SystemExit, match=r"could not be copied to .*work"):
        cli.main(["lessons", "work"])
    assert Path("work").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "fdawidgets-lessons", ""),
        ("--port 8890", "fdawidgets-lessons", "--port 8890"),
        ("--port 8890 work", "work", "--port 8890"),
        ("work --port 8890 --language es", "work", "--port 8890"),
        ("--no-browser work", "work", "--no-browser"),
        ("--language=pt --port=8890 work -y", "work", "--port=8890 -y"),
        ("--language es -- --ServerApp.base_url /a", "fdawidgets-lessons", "--ServerApp.base_url /a"),
    ],
)
def test_further_options_go_to_jupyter(words, folder, options, launches):
    cli.main(["lab", *words.split()])
    assert launches == [(Path.cwd() / folder / NAMES[0], options.split())]


@pytest.mark.parametrize("words", ["", "lessons", "lab a b", "lab --language fr", "lessons a --port 1"])
def test_wrong_usage_is_refused_before_anything_is_copied(words, course):
    with pytest.raises(SystemExit) as stop:
        cli.main(words.split())
    assert stop.value.code == 2
    assert list(Path().iterdir()) == [Path(course.name)]


def test_binder_raises_the_same_limits():
    config = Path(__file__).parent.parent / "binder" / "jupyter_server_config.json"
    assert json.loads(config.read_text()) == servers.SERVER_LIMITS


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def server_url(course, tmp_path):
    """The address printed by a real server, in a home whose own "python3" kernel is another Python."""
    other = tmp_path / "data" / "kernels" / "python3"
    other.mkdir(parents=True)
    (other / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "x"}))
    environment = os.environ | {
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }
    environment.pop("JUPYTER_TOKEN", None)
    code = (
        f"from fdawidgets import cli, course; course.lessons.LESSONS = cli.Path({str(course)!r}); cli.main()"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-c", code, "lab", "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(match[0] for line in server.stderr if (match := re.search(r"http://\S+=\w+", line)))
            assert url.startswith(f"http://127.0.0.1:{port}/")
            # Jupyter prints its address just before it listens.
            while server.poll() is None and not is_listening(port):
                time.sleep(0.05)
            yield url
        finally:
            server.send_signal(signal.SIGTERM)
            server.communicate(timeout=60)


@pytest.mark.slow
def test_the_server_wants_its_token_runs_our_python_and_takes_a_50_mb_message(server_url):
    address, token = re.fullmatch(
        rf"http://([\d.:]+)/lab/tree/{NAMES[0]}\?token=(\w{{32,}})", server_url
    ).groups()
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with pytest.raises(urllib.error.HTTPError, match="403"):
        fetch(f"http://{address}/api/contents")
    listing = json.load(fetch(f"http://{address}/api/contents?token={token}"))
    assert set(NAMES) <= {entry["name"] for entry in listing["content"]}

    kernel = json.load(fetch(f"http://{address}/api/kernels?token={token}", data=b"{}"))["id"]
    channel = websocket.create_connection(
        f"ws://{address}/api/kernels/{kernel}/channels?token={token}", timeout=120, http_no_proxy=["*"]
    )
    request = {
        "channel": "shell",
        "header": {"msg_id": "1", "msg_type": "execute_request", "session": "s", "version": "5.3"},
        "parent_header": {},
        "metadata": {"ballast": "x" * 50 * 2**20},
        "content": {"code": "import sys; print(sys.prefix)", "silent": False},
    }
    channel.send(json.dumps(request))
    replies = map(json.loads, iter(channel.recv, ""))
    assert (
        next(reply for reply in replies if reply["msg_type"] == "stream")["content"]["text"].strip()
        == sys.prefix
    )
    channel.close()

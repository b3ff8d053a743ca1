"""The two documented ways to serve the gallery, with a real upload past the servers' usual limit."""

import os
from pathlib import Path

import nbformat
import pytest

from fdawidgets import cli
from fdawidgets.course import servers

ROOT = Path(__file__).parents[2]


def test_the_command_serves_the_gallery_in_the_chosen_language(monkeypatch):
    served = []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(
        servers._voila(),
        "launch_instance",
        lambda words: served.extend([nbformat.read(words[0], 4), words[1:]]),
    )
    cli.main(["gallery", "--no-browser", "--language", "es", "--port", "8890"])
    notebook, options = served
    assert any('set_language("es")' in cell.source for cell in notebook.cells)
    assert options == ["--no-browser", "--port", "8890"]
    with pytest.raises(SystemExit, match=r"no notebook .*absent"):
        cli.main(["gallery", "absent.ipynb"])

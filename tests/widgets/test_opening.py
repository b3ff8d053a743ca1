"""What keeps the first picture quick."""

import subprocess
import sys

import ipywidgets

import fdawidgets as fw
from fdawidgets.widgets.kit.closing import parts_of


def test_parts_share_a_layout_but_not_with_the_whole():
    widget = fw.CurveSmoother()
    layouts = {part.layout for part in parts_of(widget) if isinstance(part, ipywidgets.HTML | ipywidgets.Box)}
    assert len(layouts) == 1
    assert widget.layout not in layouts


def test_only_widgets_that_need_special_functions_load_them():
    code = (
        "import sys, fdawidgets as fw\n"
        "fw.CurveSmoother(), fw.ComponentExplorer(), fw.KnotStepper(), fw.ProjectionSelector()\n"
        "assert 'scipy.special' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

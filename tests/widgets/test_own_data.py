"""Uploads, the user's arrays, and what can be taken away again."""

import base64
import io
import re
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import fdawidgets as fw
from fdawidgets import datasets
from fdawidgets.widgets.kit.closing import parts_of
from fdawidgets.widgets.kit.theme import is_shown

INPUTS = Path(__file__).parents[1] / "reading" / "inputs"
ON_CURVES = ["CurveSmoother", "ComponentExplorer", "RegressionExplorer", "ProjectionSelector"]


def part(widget, fold, kind, label=""):
    widget.folds.open(fold)
    return next(
        p for p in parts_of(widget.folds.drawer) if isinstance(p, kind) and p.description.startswith(label)
    )


def upload(widget, name, content=None):
    content = (INPUTS / name).read_bytes() if content is None else content
    file = {
        "name": name,
        "type": "",
        "size": len(content),
        "content": memoryview(content),
        "last_modified": 0,
    }
    part(widget, "upload", ipywidgets.FileUpload).set_state({"value": [file]})


def choose(widget, label, option):
    menu = part(widget, "upload", ipywidgets.Dropdown, label)
    menu.set_state({"index": [text for text, _value in menu.options].index(option)})


def markup(widget):
    return " ".join(p.value for p in parts_of(widget) if isinstance(p, ipywidgets.HTML))


def reopened(widget):
    names = {}
    exec(widget.code(), names)
    return names["widget"]


def test_an_upload_is_previewed_and_its_columns_label_the_axes():
    widget = fw.KnotStepper()
    upload(widget, "points_semicolon_cp1252.csv")
    assert "Points: 12. x is duração, from 0 to 5.5" in markup(widget)
    assert [axis.label for axis in widget.charts()[0].figure.axes] == ["duração", "altura média"]


def test_rows_left_out_are_named():
    widget = fw.KnotStepper()
    upload(widget, "points_title_gaps.csv")
    (notice,) = widget.model.data.notices
    assert notice in markup(widget)
    assert notice in repr(widget)


@pytest.mark.parametrize("content", [b"", b"just words\nand more", b"x,y\n1,2\n2,3\n", b"PK\x03\x04broken"])
def test_a_failed_upload_leaves_the_widget_as_it_was(content):
    widget = fw.KnotStepper()
    widget.model.step()
    settings, result = widget.model.settings, widget.model.result
    upload(widget, "bad.csv", content)
    assert isinstance(widget.model.error, fw.InputError)
    assert widget.model.settings == settings
    assert widget.model.result is result


def test_drop_downs_settle_an_ambiguous_file():
    widget = fw.KnotStepper()
    upload(
        widget, "three.csv", ("a,b,c\n" + "".join(f"{i * 0.7},{i % 5},{i * i}\n" for i in range(20))).encode()
    )
    assert "Choose under Your data: x, y." in markup(widget)
    choose(widget, "x", "a")
    choose(widget, "y", "c")
    assert (widget.model.problem, widget.model.data.y[-1]) == ("", 361)
    assert "fw.read_points('three.csv', x='a', y='c')" in widget.code()


@pytest.mark.parametrize("name", ON_CURVES)
@pytest.mark.parametrize("file", sorted(path.name for path in INPUTS.glob("curves*")))
def test_every_curve_file_opens_in_every_widget_and_reopens_from_its_code(name, file, monkeypatch):
    monkeypatch.chdir(INPUTS)
    widget = getattr(fw, name)()
    upload(widget, file)
    assert (widget.model.problem, len(widget.model.data.values)) == ("", 5)
    # Only an upload has menus for its notices to point to.
    assert repr(reopened(widget)) == re.sub(r" Choose under Your data: .*", "", repr(widget))


@pytest.mark.parametrize("name", ON_CURVES)
def test_names_stay_text_on_screen_and_in_downloads(name):
    widget = getattr(fw, name)()
    upload(widget, "<i>\n.csv", (INPUTS / "curves_hostile_names.csv").read_bytes())
    part(widget, "export", ipywidgets.Button, "Results as CSV").click()
    assert not re.search(r"<b>North|<i>|\$x\$", markup(widget))
    files = [base64.b64decode(link).decode() for link in re.findall(r'base64,([^"]*)', markup(widget))]
    assert any("'=1+1" in file for file in files)
    assert not any(re.search(r'(^|,)"?[=@]', file, re.MULTILINE) for file in files)
    assert repr("<i>\n.csv") in widget.code()


@pytest.mark.parametrize("size", [12, 300])
@pytest.mark.parametrize("name", ["KnotStepper", *ON_CURVES])
def test_code_for_the_users_arrays_reopens_the_same_state(name, size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(size)
    if name == "KnotStepper":
        widget = fw.KnotStepper(pd.DataFrame({"it's": rng.random(size), 'y"': rng.random(size)}), x="it's")
    else:
        values = rng.normal(size=(size, 9)).cumsum(axis=1)
        values[2, 3] = np.nan
        widget = getattr(fw, name)(values=values, grid=np.arange(9) / 7, y=values[:, 5] + rng.random(size))
    Path("data.csv").write_bytes(datasets.to_csv(widget.tables()["data"]))
    assert widget.model.problem == ""
    for table, again in zip(widget.tables().values(), reopened(widget).tables().values(), strict=True):
        np.testing.assert_allclose(again.select_dtypes("number"), table.select_dtypes("number"), atol=1e-9)


def test_a_download_is_withdrawn_when_it_goes_stale():
    widget = fw.SphereSampler()
    part(widget, "export", ipywidgets.Button, "Results as CSV").click()
    content = base64.b64decode(re.search(r'points.csv" href="[^,]*,([^"]*)', markup(widget))[1])
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(content)).iloc[:, :3], widget.model.result.points)
    widget.model.n = 60
    assert "points.csv" not in markup(widget)


@pytest.mark.parametrize("name", ["KnotStepper", *ON_CURVES])
def test_a_source_that_cannot_be_read_raises(name, tmp_path):
    make = getattr(fw, name)
    arrays = {"x": [1, 2, 3]} if name == "KnotStepper" else {"values": np.ones((3, 9))}
    with pytest.raises(fw.InputError):
        make(y=[1, 2], **arrays)
    with pytest.raises(fw.InputError, match=r"missing\.csv"):
        make(tmp_path / "missing.csv")
    widget = make(panels=[])
    settings = widget.model.settings
    with pytest.raises(fw.InputError, match=r"missing\.csv"):
        widget.model.load(tmp_path / "missing.csv")
    assert widget.model.settings == settings


THREE_COLUMNS = "a,b,c\n" + "".join(f"{i * 0.7},{i % 5},{i * i}\n" for i in range(20))


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_source_that_needs_a_choice_opens_on_its_menus(as_frame, tmp_path):
    path = tmp_path / "three.csv"
    path.write_text(THREE_COLUMNS)
    widget = fw.KnotStepper(pd.read_csv(path) if as_frame else path, knots=[4.0], controls=["lam"])
    assert (widget.model.result, widget.folds.opened) == (None, "upload")
    with pytest.raises(fw.InputError):
        widget.code()
    choose(widget, "x", "a")
    choose(widget, "y", "c")
    assert (widget.model.problem, widget.model.data.y[-1], widget.model.knots) == ("", 361, (4.0,))


def test_a_bad_file_leaves_the_good_ones_preview_and_menus():
    widget = fw.KnotStepper()
    upload(widget, "points.csv")
    good = widget.model.upload
    upload(widget, "bad.csv", b"PK\x03\x04broken")
    assert "bad.csv was not used" in widget.model.problem
    assert widget.model.upload is good
    assert "<b>points.csv</b> Points: 12." in markup(widget)


def test_another_reading_keeps_the_knots_that_still_fit_and_another_file_does_not():
    widget = fw.KnotStepper()
    upload(widget, "three.csv", THREE_COLUMNS.encode())
    choose(widget, "x", "c")
    choose(widget, "y", "b")
    widget.model.by_hand = [5, 100]
    choose(widget, "x", "a")
    assert widget.model.by_hand == (5,)
    upload(widget, "points.csv")
    assert widget.model.by_hand is None
    widget.model.back()
    assert (widget.model.by_hand, widget.model.data.x_label) == ((5,), "a")


def test_an_upload_that_is_announced_and_never_comes_leaves_a_new_button():
    widget = fw.KnotStepper()
    spent = part(widget, "upload", ipywidgets.FileUpload)
    spent.herald.set_state({"files": [{"name": "large.csv"}]})
    assert "Waiting for large.csv" in markup(widget)
    assert part(widget, "upload", ipywidgets.FileUpload) is not spent
    upload(widget, "points.csv")
    assert (len(widget.model.data.x), spent.comm) == (12, None)


@pytest.mark.parametrize("fold", ["settings", "summary", "upload", "export"])
def test_a_closed_fold_stays_closed_after_a_change(fold):
    widget = fw.RegressionExplorer(panels=[])
    widget.folds.open(fold)
    widget.folds.open(None)
    widget.model.curve = 1
    assert [is_shown(box) for box in widget.folds.drawer.children] == [False]


def test_an_ambiguous_upload_names_the_menu_that_settles_it():
    widget = fw.KnotStepper()
    upload(widget, "days.csv", b"date,v\n" + b"".join(b"0%d/02/2024,%d\n" % (i, i * i) for i in range(1, 9)))
    assert "Choose under Your data: Dates." in markup(widget)
    assert "dayfirst" not in repr(widget)


def test_a_figure_to_save_is_one_on_show_and_is_withdrawn_on_the_next_change():
    widget = fw.KnotStepper(dataset="mcycle", panels=["fit", "error"])
    save = part(widget, "export", ipywidgets.Button, "Save a figure")
    assert len(part(widget, "export", ipywidgets.Dropdown).options) == 1
    save.click()
    svg = markup(widget).partition("svg+xml;base64,")[2].partition('"')[0]
    assert "fixed rule" in base64.b64decode(svg).decode()
    assert 'download="KnotStepper-1.png"' in markup(widget)
    widget.model.step()
    assert "KnotStepper-1" not in markup(widget)

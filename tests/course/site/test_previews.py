"""The previews that lessons store, the slides, and the gallery's headings."""

import io
from copy import deepcopy

import pytest
import refresh_lessons
from bs4 import BeautifulSoup
from nbconvert import SlidesExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from notebook_text import COMPARED, as_text, translate_cells
from PIL import Image

import fdawidgets as fw
from fdawidgets.core.messages import localize, speaking
from fdawidgets.course import exercises
from fdawidgets.course.site import outline, previews


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    challenge = next(key for key in exercises.declared(2) if exercises.find(key).KIND == "challenge")
    notebook = new_notebook()
    notebook.cells = [
        new_markdown_cell("# A lesson"),
        new_code_cell("import fdawidgets as fw\nfrom fdawidgets import course"),
        *(new_code_cell('fw.KnotStepper(dataset="mcycle")') for _twice in range(2)),
        new_markdown_cell("So much for that.\n\n## Questions\n\n```\n## Not one\n```"),
        new_code_cell('course.exercise("2.1")'),
        new_code_cell(f'course.exercise("{challenge}")'),
        new_code_cell("print(1)", metadata={"tags": [COMPARED]}),
        new_code_cell("course.progress()"),
    ]
    refresh_lessons.execute(notebook, tmp_path_factory.mktemp("lesson"))
    refresh_lessons.tidy(notebook)
    return notebook


@pytest.mark.slow
def test_a_widget_is_stored_as_a_small_stable_picture(lesson):
    (still, notice), (again, _notice) = lesson.cells[2].outputs, lesson.cells[3].outputs
    png = previews.picture(still)
    assert png == previews.picture(again)
    assert Image.open(io.BytesIO(png)).mode == "P" and len(png) < 40_000
    assert "Run the cell" in notice.data["text/markdown"]
    assert "widget-view" not in as_text(lesson)


@pytest.mark.slow
def test_an_exercise_is_stored_as_its_question_without_the_answer(lesson):
    exercise, stored = exercises.find("2.1"), lesson.cells[6].outputs[0].data["text/markdown"]
    assert localize(exercise.question) in stored
    assert all(localize(option.answer) in stored for option in exercise.options)
    assert exercise.worked_solution() not in stored
    assert [bool(previews.picture(output)) for output in lesson.cells[7].outputs] == [False, True, False]


@pytest.mark.slow
def test_tidying_again_changes_nothing_and_a_translation_has_no_english_previews(lesson):
    copy = deepcopy(lesson)
    refresh_lessons.tidy(copy)
    assert copy == lesson
    translate_cells(copy, str.upper)
    assert [output.text for output in previews.outputs(copy)] == ["1\n"]


@pytest.mark.slow
def test_the_slides_have_a_column_a_section_and_a_slide_a_picture(lesson):
    deck = BeautifulSoup(SlidesExporter().from_notebook_node(lesson)[0], "html.parser")
    columns = [column.select("section") for column in deck.select(".slides > section")]
    assert [[len(slide.select("img")) for slide in column] for column in columns] == [[0, 1, 1, 0], [0, 1]]


def test_the_gallerys_headings_follow_its_language():
    english = outline.widget_headings()
    with speaking("es"):
        spanish = outline.widget_headings()
    assert set(english) == {name for name in fw.__all__ if hasattr(getattr(fw, name), "PANELS")}
    assert english["CurveSmoother"] == "From measurements to curves"
    assert list(spanish) == list(english)
    assert spanish["CurveSmoother"] != english["CurveSmoother"]

"""What exercises and progress look like."""

from __future__ import annotations

import string
from pathlib import Path
from typing import Any
from weakref import WeakSet

import ipywidgets as widgets

from fdawidgets.core.messages import _, current_language, localize, speaking
from fdawidgets.course.record import Record
from fdawidgets.course.verdicts import Verdict
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.text import safe
from fdawidgets.widgets.kit.theme import style_sheet, styled

_STYLE = f"<style>{Path(__file__).with_name('exercises.css').read_text(encoding='utf-8')}</style>"
_progress_views: WeakSet[ProgressView] = WeakSet()


class Markdown(widgets.Output):
    """Text drawn by the notebook's own renderer, so that maths and code look as they do in the lesson."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.say(text)

    def say(self, text: str) -> None:
        self.text = text
        output = {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}
        self.outputs = (output,) if text else ()


class _Frame(widgets.VBox):
    """A box that closes its parts with it, and whose whole repr shows where widgets cannot be drawn."""

    def close(self) -> None:
        if self._trait_values.get("comm") is not None:
            close_parts(self)
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self)}


class ExerciseView(_Frame):
    """An exercise on screen. `verdict` is that of the latest answer."""

    def __init__(self, exercise: Any, subject: Any, key: str | None, record: Record | None) -> None:
        self.exercise, self.verdict, self._reply = exercise, Verdict("open"), ""
        self._key, self._record, self._language = key, record, current_language()
        self._question, self.feedback = Markdown(), Markdown()
        folds = _fold(_("Hint"), localize(exercise.hint)) + _fold(
            _("Worked solution"), exercise.worked_solution()
        )
        styles = style_sheet(), styled(widgets.HTML(_STYLE), "fda-hidden")
        super().__init__([*styles, self._question, *self._controls(subject), self.feedback, Markdown(folds)])
        self.add_class("fda-exercise")
        self._show_question()

    def submit(self, answer: Any) -> None:
        """Judge `answer`, show the reply, and record a right one."""
        # A click arrives outside the cell that chose the language.
        with speaking(self._language):
            self.verdict = self.exercise.judge(answer)
            opening = {"right": _("✓ **Right.**"), "wrong": _("✗ **Not yet.**"), "open": ""}
            self._reply = f"{opening[self.verdict.state]} {localize(self.verdict.reply)}".strip()
            if self.verdict.state == "right" and self._record and self._key:
                if not self._record.add(self._key):
                    self._reply += "\n\n" + _(
                        "Your progress could not be saved in `{file}`. It lasts until the kernel stops.",
                        file=self._record.path.name,
                    )
                self._show_question()
                for view in list(_progress_views):
                    view.refresh()
        look = f"fda-verdict fda-verdict-{self.verdict.state}"
        self.feedback.say(f'<div role="alert" class="{look}">\n\n{self._reply}\n\n</div>')

    def _controls(self, subject: Any) -> list[widgets.Widget]:
        return []

    def _show_question(self) -> None:
        title = _("Exercise {key}", key=self._key) if self._key else _("Exercise")
        done = " · ✓ " + _("done") if self._record and self._key in self._record.done() else ""
        self._question.say(f"**{title}**{done}\n\n{localize(self.exercise.question)}")

    def _text_parts(self) -> list[str]:
        return [self._question.text]

    def __repr__(self) -> str:
        return "\n".join([*self._text_parts(), self._reply]).replace("**", "").strip()


class ChoiceView(ExerciseView):
    def _controls(self, subject: Any) -> list[widgets.Widget]:
        self.buttons, self._rows = [], []
        for position, (letter, text) in enumerate(self._options()):
            button = widgets.Button(description=letter, tooltip=text)
            button.on_click(lambda button, position=position: self.submit(position))
            self.buttons.append(button)
            self._rows.append(styled(widgets.HBox([_row(button), Markdown(text)]), "fda-answer"))
        return self._rows

    def submit(self, answer: int) -> None:
        super().submit(answer)
        for row in self._rows:
            row.remove_class("fda-answer-given")
        self._rows[answer].add_class("fda-answer-given")

    def _options(self) -> list[tuple[str, str]]:
        texts = [str(localize(option.answer)) for option in self.exercise.options]
        return list(zip(string.ascii_uppercase, texts, strict=False))

    def _text_parts(self) -> list[str]:
        return [*super()._text_parts(), *(f"  {letter}. {text}" for letter, text in self._options())]


class NumberView(ExerciseView):
    def _controls(self, subject: Any) -> list[widgets.Widget]:
        # Without continuous updates the value arrives on Enter, and not digit by digit.
        self.entry = widgets.Text(description=_("Your answer"), continuous_update=False)
        self.entry.observe(lambda change: self.submit(change.new), "value")
        self.button = widgets.Button(description=_("Check"))
        self.button.on_click(lambda button: self.submit(self.entry.value))
        return [_row(self.entry, self.button)]


class ChallengeView(ExerciseView):
    def _controls(self, subject: Any) -> list[widgets.Widget]:
        self.widget = self.exercise.start() if subject is None else subject
        self.button = widgets.Button(description=_("Check the widget"))
        self.button.on_click(lambda button: self.submit(self.widget))
        return [self.widget, _row(self.button)] if subject is None else [_row(self.button)]


def view_of(
    exercise: Any, subject: Any, key: str | None = None, record: Record | None = None
) -> ExerciseView:
    if view_class := {"choice": ChoiceView, "number": NumberView, "challenge": ChallengeView}.get(
        exercise.KIND
    ):
        return view_class(exercise, subject, key, record)
    # A function needs no controls: running the cell hands it in.
    view = ExerciseView(exercise, subject, key, record)
    view.submit(subject)
    return view


class ProgressView(_Frame):
    """A table of the exercises that are done and still to do. It follows the answers given in this kernel."""

    def __init__(self, keys: dict[int, list[str]], record: Record) -> None:
        self._table = Markdown()
        super().__init__([self._table])
        self._keys, self._record, self._language = keys, record, current_language()
        self.refresh()
        _progress_views.add(self)

    def refresh(self) -> None:
        done = self._record.done()
        every = [key for keys in self._keys.values() for key in keys]
        self.done = [key for key in every if key in done]
        with speaking(self._language):
            lines = [
                _("Exercises done: {done} of {total}.", done=len(self.done), total=len(every)),
                "",
                _("| Lesson | Done | Still to do |"),
                "|:--|:--|:--|",
            ]
        for lesson, keys in self._keys.items():
            finished = ", ".join(key for key in keys if key in done)
            left = ", ".join(key for key in keys if key not in done)
            lines.append(f"| {lesson} | {finished or '–'} | {left or '✓'} |")
        self._table.say("\n".join(lines))

    def __repr__(self) -> str:
        return self._table.text


def _row(*controls: widgets.Widget) -> widgets.Widget:
    # Only the controls take the widgets' look; the text keeps the lesson's.
    return styled(widgets.HBox(controls), "fda", "fda-exercise-controls")


def _fold(title: str, text: str) -> str:
    return f"<details><summary>{safe(title)}</summary>\n\n{text}\n\n</details>\n\n" if text else ""

"""What exercises and progress look like."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakSet

import ipywidgets as widgets

from fdawidgets.core.messages import _, current_language, in_context, localize, plural, speaking
from fdawidgets.course import record
from fdawidgets.course.record import Entry
from fdawidgets.course.verdicts import Verdict
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.text import safe
from fdawidgets.widgets.kit.theme import style_sheet, styled

_STYLE = f"<style>{Path(__file__).with_name('exercises.css').read_text(encoding='utf-8')}</style>"
_progress_views: WeakSet[ProgressView] = WeakSet()
# Keys shown in this kernel: nothing else knows of a teacher's exercise before its first attempt.
_keys_shown: set[str] = set()
# Attempts at exercises without a key, by question. They count towards the solution, and are never saved.
_unrecorded: defaultdict[str, Entry] = defaultdict(Entry)


class Showable(Protocol):
    """What a view needs of an exercise."""

    @property
    def KIND(self) -> str: ...
    @property
    def question(self) -> str: ...
    @property
    def hint(self) -> str: ...
    @property
    def solution_after(self) -> int | None: ...
    def judge(self, answer: Any) -> Verdict: ...
    def lettered_options(self) -> dict[str, str]: ...
    def markdown(self) -> str: ...
    def worked_solution(self) -> str: ...


class Markdown(widgets.Output):
    """Text drawn by the notebook's own renderer, so that maths and code look as they do in the lesson."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.say(text)

    def say(self, text: str) -> None:
        self.text = text
        output = {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}
        self.outputs = (output,) if text else ()


class Frame(widgets.VBox):
    """A box that closes its parts with it, and whose whole repr shows where widgets cannot be drawn."""

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            close_parts(self)
        super().close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self)}


class ExerciseView(Frame):
    """An exercise on screen. `verdict` is that of the latest answer. It is recorded if it has a key."""

    def __init__(self, exercise: Showable, subject: Any, key: str | None) -> None:
        self.exercise, self.verdict, self._reply = exercise, Verdict("open"), ""
        self._key, self._language, self._notice = key, current_language(), ""
        self._title = _("Exercise {key}", key=key) if key else _("Exercise")
        self._question, self.feedback, self.folds = Markdown(), Markdown(), Markdown()
        super().__init__(
            [*style_sheets(), self._question, *self._controls(subject), self.feedback, self.folds]
        )
        self.add_class("fda-exercise")
        if key:
            _keys_shown.add(key)
        self._show_standing()

    def submit(self, answer: Any) -> None:
        """Judge `answer`, show the reply, and record the attempt."""
        # A click arrives outside the cell that chose the language.
        with speaking(self._language):
            earlier, self.verdict = self.verdict, self.exercise.judge(answer)
            # A double click is one attempt, as are Enter and then the button.
            is_repeat = self.verdict == earlier and self.verdict.mistake == earlier.mistake
            if self.verdict.state == "right" or (self.verdict.state == "wrong" and not is_repeat):
                self._record()
            opening = {"right": _("✓ **Right.**"), "wrong": _("✗ **Not yet.**"), "open": ""}
            reply = f"{opening[self.verdict.state]} {localize(self.verdict.reply)}"
            self._reply = f"{reply}\n\n{self._notice}".strip()
        self.feedback.say(verdict_box(self.verdict.state, self._reply))

    def _controls(self, subject: Any) -> list[widgets.Widget]:
        return []

    def _record(self) -> None:
        if self._key:
            self._notice = record.here.add(self._key, self.verdict)
        else:
            _unrecorded[self.exercise.question].note(self.verdict)
        self._show_standing()
        for view in list(_progress_views):
            view.refresh()

    def _show_standing(self) -> None:
        question = self.exercise.question
        entry = record.here.entries().get(self._key, Entry()) if self._key else _unrecorded[question]
        done = " · ✓ " + _("done") if self._key and entry.done else ""
        self._question.say(f"**{self._title}**{done}\n\n{localize(question)}")
        self.folds.say(_fold(_("Hint"), localize(self.exercise.hint)) + self._solution(entry))

    def _solution(self, entry: Entry) -> str:
        """Return the solution's fold. One that is not on offer is never sent to the browser."""
        needed = self.exercise.solution_after
        if needed is None or not (solution := self.exercise.worked_solution()):
            return ""
        if entry.done or entry.attempts >= needed:
            return _fold(_("Worked solution"), solution)
        return plural(
            "The worked solution appears after {count} more attempt.",
            "The worked solution appears after {count} more attempts.",
            count=needed - entry.attempts,
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        with speaking(self._language):
            printable = f"**{self._title}**\n\n{self.exercise.markdown()}"
        return super()._repr_mimebundle_(**options) | {"text/markdown": printable}

    def __repr__(self) -> str:
        with speaking(self._language):
            options = [f"  {letter}. {text}" for letter, text in self.exercise.lettered_options().items()]
        return "\n".join([self._question.text, *options, self._reply]).replace("**", "").strip()


class ChoiceView(ExerciseView):
    def _controls(self, subject: Any) -> list[widgets.Widget]:
        self.buttons, self._rows = [], []
        for position, (letter, text) in enumerate(self.exercise.lettered_options().items()):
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


class NumberView(ExerciseView):
    def _controls(self, subject: Any) -> list[widgets.Widget]:
        # Without continuous updates the value arrives on Enter, and not digit by digit.
        self.entry = widgets.Text(description=_("Your answer"), continuous_update=False)
        self.entry.observe(lambda change: self.submit(change.new), "value")
        self.button = widgets.Button(description=_("Check"))
        self.button.on_click(lambda button: self.submit(self.entry.value))
        return [_row(self.entry, self.button)]


class ChallengeView(ExerciseView):
    exercise: Any

    def _controls(self, subject: Any) -> list[widgets.Widget]:
        self.widget = self.exercise.start() if subject is None else subject
        self.button = widgets.Button(description=_("Check the widget"))
        self.button.on_click(lambda button: self.submit(self.widget))
        return [self.widget, _row(self.button)] if subject is None else [_row(self.button)]


_VIEWS = {"choice": ChoiceView, "number": NumberView, "challenge": ChallengeView}


def view_of(exercise: Showable, subject: Any, key: str | None) -> ExerciseView:
    view = _VIEWS.get(exercise.KIND, ExerciseView)(exercise, subject, key)
    # A function needs no controls: running the cell hands it in.
    if exercise.KIND not in _VIEWS:
        view.submit(subject)
    return view


class ProgressView(Frame):
    """A table of the exercises that are done and still to do. It follows the answers given in this kernel.

    With `others`, a last row has the exercises that belong to no lesson.
    """

    def __init__(self, keys: dict[int, list[str]], *, others: bool) -> None:
        self._table = Markdown()
        super().__init__([self._table])
        self._keys, self._others, self._language = keys, others, current_language()
        self._notice = record.here.mend()
        self.refresh()
        _progress_views.add(self)

    def refresh(self) -> None:
        entries = defaultdict(Entry, record.here.entries())
        with speaking(self._language):
            rows = {str(lesson): keys for lesson, keys in self._keys.items()}
            others = {*entries, *_keys_shown}.difference(*rows.values())
            if self._others and others:
                rows[in_context("exercises of no lesson", "Others")] = sorted(others)
            every = [key for keys in rows.values() for key in keys]
            self.done = [key for key in every if entries[key].done]
            lines = [
                _("Exercises done: {done} of {total}.", done=len(self.done), total=len(every)),
                _(
                    "Right at the first attempt: {count}. The others have their attempts in brackets.",
                    count=sum(bool(entries[key].first_right) for key in every),
                ),
                "",
                _("| Lesson | Done | Still to do |"),
                "|:--|:--|:--|",
            ]
        for lesson, keys in rows.items():
            finished = ", ".join(_with_attempts(key, entries[key]) for key in keys if entries[key].done)
            left = ", ".join(_with_attempts(key, entries[key]) for key in keys if not entries[key].done)
            lines.append(f"| {lesson} | {finished or '–'} | {left or '✓'} |")
        self._table.say("\n".join([self._notice, "", *lines]).strip())

    def __repr__(self) -> str:
        return self._table.text


def style_sheets() -> list[widgets.Widget]:
    return [style_sheet(), styled(widgets.HTML(_STYLE), "fda-hidden")]


def verdict_box(state: str, text: str) -> str:
    return f'<div role="alert" class="fda-verdict fda-verdict-{state}">\n\n{text}\n\n</div>'


def _with_attempts(key: str, entry: Entry) -> str:
    return f"{key} ({entry.attempts})" if entry.first_right is False else key


def _row(*controls: widgets.Widget) -> widgets.Widget:
    # Only the controls take the widgets' look; the text keeps the lesson's.
    return styled(widgets.HBox(controls), "fda", "fda-exercise-controls")


def _fold(title: str, text: str) -> str:
    return f"<details><summary>{safe(title)}</summary>\n\n{text}\n\n</details>\n\n" if text else ""

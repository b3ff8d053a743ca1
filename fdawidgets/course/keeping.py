"""Keeping a widget's state in the text of its cell, which every host saves and nbgrader runs again."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from fdawidgets.core.messages import InputError, _, current_language, speaking
from fdawidgets.course.states import State, changes, restore, state_of
from fdawidgets.course.views import Frame, Markdown, style_sheets, verdict_box

# By the statement that made each. Its function would not do: "Run All" defines that anew.
_on_show: dict[str, KeptView] = {}


class KeptView(Frame):
    """A widget, over a line that says whether its cell holds its present state."""

    def __init__(self, widget: widgets.Widget, state: State) -> None:
        self.widget, self._opening, self._language = widget, state_of(widget.model), current_language()
        restore(widget.model, state)
        self.kept, self.status = self.state(), Markdown()
        super().__init__([*style_sheets(), widget, self.status])
        self.add_class("fda-exercise")
        widget.model.observe(self._say_status, list(self._opening))
        self._say_status()

    def state(self) -> State:
        return changes(state_of(self.widget.model), self._opening)

    def _say_status(self, change: Any = None) -> None:
        with speaking(self._language):
            if self.state() != self.kept:
                box = verdict_box("wrong", _("**Not kept yet.** Run this cell again to keep this state."))
            elif self.kept:
                box = verdict_box(
                    "open", _("Kept in this cell: `{state}`. Save the notebook.", state=self.kept)
                )
            else:
                box = verdict_box("open", _("Set the widget, then run this cell again to keep your answer."))
        self.status.say(box)

    def __repr__(self) -> str:
        return repr(self.widget)


def show_and_keep(start: Callable[[], Any], state: State) -> State:
    """Show `start()` in `state`, or in the state to which the student has since moved it, and return that."""
    from IPython.display import display

    shell: Any = get_ipython()
    if not hasattr(shell, "get_parent"):
        return state
    cell = shell.get_parent()["content"]["code"]
    statement, call = _find_call(cell)
    text = ast.get_source_segment(cell, call) or ""
    head = f"{ast.unparse(call.func)}({ast.get_source_segment(cell, call.args[0])}"
    del call.args[1:], call.keywords[:]
    name = ast.unparse(statement)
    earlier = _on_show.get(name)
    if earlier and earlier.state() != earlier.kept:
        state = earlier.state()
        shell.set_next_input(cell.replace(text, f"{head}, {state!r})"), replace=True)
    _on_show[name] = KeptView(start(), state)
    if earlier:
        earlier.close()
    display(_on_show[name])  # type: ignore[no-untyped-call]
    return state


def _find_call(cell: str) -> tuple[ast.stmt, ast.Call]:
    with suppress(SyntaxError, ValueError):
        (found,) = (
            (statement, node)
            for statement in ast.parse(cell).body
            for node in ast.walk(statement)
            if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).split(".")[-1] == "keep"
        )
        return found
    raise InputError("Give `keep` a cell of its own, such as `answer = course.keep(make_widget)`.")

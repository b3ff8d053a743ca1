"""The lines of a widget that speak: its readout, its problem and its progress."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets

from fdawidgets.core.messages import _, localize
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.text import percent, safe, tag
from fdawidgets.widgets.kit.theme import show


class Readout(NamedTuple):
    """What the picture shows: sentences, and the key numbers as (label, value)."""

    sentences: Sequence[str]
    facts: Sequence[tuple[str, str]]

    def html(self) -> str:
        facts = (tag("div", [tag("dt", safe(label)), tag("dd", safe(value))]) for label, value in self.facts)
        return tag("dl", facts) + tag("p", " ".join(map(safe, self.sentences)))

    def text(self) -> str:
        facts = (f"  {localize(label)}: {value}" for label, value in self.facts)
        return "\n".join([" ".join(map(localize, self.sentences)), *facts])


class Progress:
    """A bar for slow work, with a button that stops it and lets it go on."""

    def __init__(self, model: Model[Any]) -> None:
        self._model = model
        self._bar = make(ipywidgets.HTML)
        self._button = make(ipywidgets.Button)
        self._button.on_click(lambda clicked: model.resume() if model.stopped else model.stop())
        self.box = make(ipywidgets.HBox, "fda-progress", "fda-hidden", children=[self._bar, self._button])

    def sync(self) -> None:
        model = self._model
        show(self.box, model.progress is not None or model.stopped)
        show(self._button, model.busy or model.stopped)
        self._button.description = _("Continue") if model.stopped else _("Stop")
        if model.stopped:
            self._bar.value = safe(_("Stopped: some results are missing."))
        elif model.progress is not None:
            # With no value the bar moves to and fro: the share done is not known yet.
            value = f' value="{model.progress}"' if model.progress else ""
            words = _("Working: {share}", share=percent(model.progress)) if value else _("Working…")
            self._bar.value = tag("label", [safe(words), f" <progress{value}></progress>"])


def problem_html(problem: str, notices: Sequence[str]) -> str:
    alert = f'<p role="alert">⚠ {safe(problem)}</p>' if problem else ""
    return alert + "".join(tag("p", safe(notice), "fda-notice") for notice in notices)

"""An upload button that outlives an upload which the server drops."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from fdawidgets import datasets
from fdawidgets.core.messages import _, speaking
from fdawidgets.models.base import Model
from fdawidgets.widgets.kit.closing import close_parts
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.text import safe, tag
from fdawidgets.widgets.kit.theme import show


class _Herald(ipywidgets.Widget):
    """Linked to an upload in the browser, it is sent first, and without the file's content."""

    files = traitlets.Any().tag(sync=True)


class _Upload(ipywidgets.FileUpload):
    def __init__(self) -> None:
        label = _("Upload a file")
        super().__init__(description=label, tooltip=label, accept=".csv,.tsv,.txt,.dat,.data,.prn,.xlsx")
        self.herald = _Herald()
        self._link = ipywidgets.jsdlink((self, "value"), (self.herald, "files"))

    def close(self) -> None:
        self._link.close()
        self.herald.close()
        super().close()


class FileButton:
    """A button whose message was dropped waits for ever for the reply, so each is used once."""

    def __init__(self, model: Model[Any], take: Callable[[str, bytes], None]) -> None:
        self._model, self._take = model, take
        self._advice = make(ipywidgets.HTML)
        self._buttons = make(ipywidgets.Box)
        self.box = make(ipywidgets.HBox, "fda-upload", children=[self._buttons, self._advice])
        self._renew()

    def _renew(self, awaited: _Upload | None = None, name: str = "") -> None:
        with self._model.lock, speaking(self._model.language):
            fresh, spent = _Upload(), self._buttons.children
            fresh.observe(self._on_file, "value")
            fresh.herald.observe(lambda event: self._renew(fresh, event.new[0]["name"]), "files")
            self._buttons.children = [fresh, awaited] if awaited else [fresh]
            for button in spent:
                if button is awaited:
                    show(button, False)
                else:
                    close_parts(button)
                    button.close()
            if awaited:
                advice = _(
                    "Waiting for {file}. Some hosts drop an upload over 10 MB: if nothing happens, put the "
                    "file beside the notebook and give its name to the widget.",
                    file=name,
                )
            else:
                advice = _(
                    "CSV, TSV, text or xlsx, up to {limit} MB.", limit=datasets.MAX_FILE_BYTES // 2**20
                )
            self._advice.value = tag("em", safe(advice))

    def _on_file(self, event: Any) -> None:
        if event.new:
            self._renew()
            self._take(event.new[0]["name"], bytes(event.new[0]["content"]))

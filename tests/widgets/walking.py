"""Use a widget at random, as a browser would."""

import html
import re

import ipywidgets
import numpy as np

INPUTS = (
    ipywidgets.IntSlider,
    ipywidgets.FloatText,
    ipywidgets.Dropdown,
    ipywidgets.Checkbox,
    ipywidgets.Button,
    ipywidgets.ToggleButton,
)


def on_show(widget):
    if "fda-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from on_show(child)


def show_all(widget):
    for name, button in widget.board.buttons.items():
        # The ranking repeats four searches in five folds at every change; test_knot_stepper.py has its tests.
        button.value = name != "ranking"
    widget.model.wait()


def use_at_random(widget, rng):
    """Do to one control what a browser would."""
    boxes = [control.widget for control in widget.controls.values()] + [p.box for p in widget.panels.values()]
    usable = [
        part for box in boxes for part in on_show(box) if isinstance(part, INPUTS) and not part.disabled
    ]
    part = usable[rng.integers(len(usable))]
    if isinstance(part, ipywidgets.Button):
        part.click()
    elif isinstance(part, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        part.set_state({"value": not part.value})
    elif isinstance(part, ipywidgets.Dropdown):
        part.set_state({"index": int(rng.integers(len(part.options)))} if part.options else {})
    elif isinstance(part, ipywidgets.IntSlider):
        stops = [part.min, part.max, *rng.integers(part.min, part.max + 1, 4)]
        part.set_state({"value": int(rng.choice(stops))})
    else:
        part.set_state({"value": float(rng.choice([-1e9, 0, 1e9, part.value + 1, part.value * 0.63]))})


def words_on_screen(widget):
    texts = [part.value for part in on_show(widget) if isinstance(part, ipywidgets.HTML)]
    return html.unescape(re.sub("<[^>]*>", " ", " ".join(texts)))


def walk(widget, steps, seed=0):
    """Yield the number of each step of a random walk through the controls, with every panel on show."""
    rng, model = np.random.default_rng(seed), widget.model
    widget.folds.open("settings")
    show_all(widget)
    for done in range(1, steps + 1):
        use_at_random(widget, rng)
        if getattr(model, "playing", False):
            model.tick()
        if done % 10 == 0:
            model.work()
        yield done

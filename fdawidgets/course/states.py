"""A widget's state as plain values: the settings that differ from those with which it opened."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

State = dict[str, Any]


def state_of(model: Any) -> State:
    """Return the settings that can be written down as Python literals, which leaves out the data."""
    state = {}
    with np.printoptions(legacy="1.25"):
        for name, value in model.settings.items():
            with suppress(ValueError, SyntaxError):
                state[name] = ast.literal_eval(
                    repr(value.tolist() if isinstance(value, np.ndarray) else value)
                )
    return state


def changes(state: State, opening: State) -> State:
    return {name: value for name, value in state.items() if name not in opening or value != opening[name]}


def restore(model: Any, changed: Mapping[str, Any]) -> None:
    """Bring a model that has just opened to the state in which `changed` was taken."""
    wanted = state_of(model) | dict(changed)
    model.update(**changed)
    # One setting may reset another, which the student had then put back.
    if drifted := changes(wanted, state_of(model)):
        model.update(**drifted)

"""One visual language: each role has a colour and a dash, so colour is never the only cue."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np

Role = Literal["data", "fit", "truth", "baseline", "averaged", "chosen", "validated", "guide"]
Dash = Literal["solid", "dashed", "dotted", "dash_dotted"]
Tone = Literal["full", "faint", "text"]


class Look(NamedTuple):
    colour: str
    dash: Dash
    width: float


# After Okabe and Ito's colour-blind-safe set.
LOOKS: dict[Role, Look] = {
    "data": Look("#7d8590", "solid", 1.2),
    "fit": Look("#1c7ed6", "solid", 2.6),
    "truth": Look("#009e73", "dashed", 2.0),
    "baseline": Look("#d99400", "dash_dotted", 2.0),
    "averaged": Look("#c567a0", "dashed", 2.4),
    "chosen": Look("#d9480f", "solid", 2.2),
    "validated": Look("#1fa8bd", "dashed", 2.6),
    "guide": Look("#333333", "dotted", 1.4),
}
# For groups or curves that differ only in name.
CONTRASTING_ROLES: tuple[Role, ...] = ("fit", "chosen", "truth", "averaged", "baseline", "validated")
# Pixels on and off, for strokes with round ends.
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (6, 6),
    "dotted": (0.5, 4),
    "dash_dotted": (8, 5, 0.5, 5),
}
_GUIDE_ON_DARK = "#dddddd"
_WHITE, _BLACK, _DARK_PAPER = "#ffffff", "#000000", "#1a1a1a"
# A little over what WCAG asks of lines and of text.
_LINE_CONTRAST, _TEXT_CONTRAST = 3.05, 5.0


@cache
def colour(role: Role, tone: Tone = "full", *, dark: bool = False) -> str:
    """Return a role's colour on light or dark paper: "faint" is as pale as a line may be; "text" is read."""
    paper, ink = (_DARK_PAPER, _WHITE) if dark else (_WHITE, _BLACK)
    own = _GUIDE_ON_DARK if dark and role == "guide" else LOOKS[role].colour
    shares = np.linspace(0, 1, 41)
    tones = np.vstack(
        [_mixed(paper, own, shares if tone == "faint" else shares[:0]), _mixed(own, ink, shares)]
    )
    least = _TEXT_CONTRAST if tone == "text" else _LINE_CONTRAST
    lights = _luminance(tones) + 0.05, _luminance(channels(paper)) + 0.05
    enough = np.maximum(*lights) / np.minimum(*lights) >= least
    return "#" + bytes(tones[enough.argmax()].astype(np.uint8)).hex()


def channels(code: str) -> np.ndarray:
    """Return red, green and blue, from 0 to 255."""
    return np.array(list(bytes.fromhex(code[1:])), dtype=float)


def _mixed(start: str, end: str, shares: np.ndarray) -> np.ndarray:
    return (channels(start) + shares[:, None] * (channels(end) - channels(start))).round()


def _luminance(tones: np.ndarray) -> np.ndarray:
    unit = tones / 255
    return np.where(unit <= 0.04045, unit / 12.92, ((unit + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

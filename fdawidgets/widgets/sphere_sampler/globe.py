"""How a unit sphere and its caps look from one side."""

import numpy as np

from fdawidgets.core.checks import Floats


def rotation(turn: float, tilt: float) -> Floats:
    """Return the matrix that takes rows of points to (right, up, towards the viewer); degrees.

    Unturned, the last axis, which is the target, faces the viewer.
    """
    (cos_a, cos_b), (sin_a, sin_b) = np.cos(np.radians([turn, tilt])), np.sin(np.radians([turn, tilt]))
    about_up = np.array([[cos_a, 0, -sin_a], [0, 1, 0], [sin_a, 0, cos_a]])
    about_right = np.array([[1, 0, 0], [0, cos_b, -sin_b], [0, sin_b, cos_b]])
    return about_up @ about_right


def graticule() -> Floats:
    """Return (lines, points, 3): meridians and parallels, 30° apart, about the upright axis."""
    t = np.linspace(0, 2 * np.pi, 73)
    longitude, latitude = (
        np.radians(np.arange(0, 180, 30))[:, None],
        np.radians([-60, -30, 0, 30, 60])[:, None],
    )
    meridians = np.cos(t) * np.sin(longitude), np.sin(t), np.cos(t) * np.cos(longitude)
    parallels = np.cos(latitude) * np.sin(t), np.sin(latitude), np.cos(latitude) * np.cos(t)
    return np.concatenate(
        [np.stack(np.broadcast_arrays(*lines), axis=-1) for lines in (meridians, parallels)]
    )


def cap_outlines(centres: Floats, angle: float, corners: int) -> tuple[Floats, Floats]:
    """Return x and y, a row a cap, of the part of each cap on the near side: its rim, then the horizon."""
    x, y, depth = centres[centres[:, 2] > -np.sin(angle) if angle < np.pi / 2 else ...].T[:, :, None]
    off_centre = np.maximum(np.hypot(x, y), 1e-12)
    sine, cosine = max(np.sin(angle), 1e-12), np.cos(angle)
    # Worked out for a cap that lies due right of the middle, then turned into place.
    rim = np.arccos(np.clip(-depth * cosine / (off_centre * sine), -1, 1)) * np.linspace(-1, 1, corners)
    horizon = np.arccos(np.clip(cosine / off_centre, -1, 1)) * np.linspace(1, -1, corners // 2 + 1)
    near_rim = off_centre * cosine - depth * sine * np.cos(rim) + 1j * sine * np.sin(rim)
    edge = np.where(horizon[:, :1] > 0, np.exp(1j * horizon), near_rim[:, -1:])
    outline = np.hstack([near_rim, edge]) * np.exp(1j * np.arctan2(y, x))
    return outline.real, outline.imag


def arc_outlines(centres: Floats, angle: float, corners: int) -> tuple[Floats, Floats]:
    """Return x and y of a band along the circle for each cap in two dimensions, where a cap is an arc."""
    arcs = np.exp(
        1j * (np.arctan2(centres[:, 1], centres[:, 0])[:, None] + np.linspace(-angle, angle, corners))
    )
    outline = np.hstack([1.06 * arcs, 0.94 * arcs[:, ::-1]])
    return outline.real, outline.imag

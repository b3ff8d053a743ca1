"""The largest inputs that are taken."""

from fdawidgets.core.messages import InputError

MAX_FILE_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_POINTS = 1_000_000
MAX_CURVE_VALUES = 20_000_000
# The most curve values, with room for names, responses and notes around them.
MAX_CELLS = 30_000_000


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(
            "There are {count:,} points; the limit is {limit:,}. Thin or average them first.",
            count=count,
            limit=MAX_POINTS,
        )


def check_curve_values(curves: int, points: int) -> None:
    if curves * points > MAX_CURVE_VALUES:
        raise InputError(
            "{curves:,} curves on {points:,} grid points make {count:,} values, gaps included; the limit is "
            "{limit:,}. Use fewer curves, or round the grid so that the curves share their points.",
            curves=curves,
            points=points,
            count=curves * points,
            limit=MAX_CURVE_VALUES,
        )


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError("The table has more than {limit:,} cells, empty ones included.", limit=MAX_CELLS)

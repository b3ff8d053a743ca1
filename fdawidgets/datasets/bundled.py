"""Real data that ships with the package. files/CREDITS.md gives the sources and terms.

Labels and names are English whatever the language at loading, and are translated when they are drawn.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _, speaking
from fdawidgets.datasets.containers import CurveData, PointData

FILES = Path(__file__).parent / "files"


@cache
@speaking("en")
def mcycle() -> PointData:
    """Return 133 readings of head acceleration in a staged motorcycle crash (Silverman, 1985)."""
    x, y = _points("mcycle")
    return PointData(
        x, y, _("Time after impact (ms)"), _("Head acceleration (g)"), _("Motorcycle crash test")
    )


@cache
@speaking("en")
def titanium() -> PointData:
    """Return 49 readings of a property of titanium against temperature (de Boor and Rice, 1968)."""
    x, y = _points("titanium")
    return PointData(x, y, _("Temperature"), _("Property of titanium"), _("Titanium heat data"))


@cache
@speaking("en")
def engel() -> PointData:
    """Return the income and the spending on food of 235 Belgian households (Engel, 1857)."""
    x, y = _points("engel")
    return PointData(x, y, _("Income (francs)"), _("Spent on food (francs)"), _("Engel's households"))


@cache
@speaking("en")
def lake_huron() -> PointData:
    """Return the level of Lake Huron in each year from 1875 to 1972 (Brockwell and Davis, 1991)."""
    x, y = _points("lake_huron")
    return PointData(x, y, _("Year"), _("Level (feet)"), _("Lake Huron"))


@cache
@speaking("en")
def canadian_weather() -> CurveData:
    """Return a year of mean daily temperature at 35 stations; `y` is log10 of annual precipitation in mm."""
    values, grid, precipitation, names = _curves("canadian_weather")
    return CurveData(
        values,
        grid,
        np.log10(precipitation),
        names,
        _("Day of the year"),
        _("Temperature (°C)"),
        _("log10 of annual precipitation (mm)"),
        _("Canadian weather"),
        periodic=True,
        domain=(0, 365),
    )


@cache
def canadian_stations() -> CurveData:
    """Return `canadian_weather()` with each station's "region" and "latitude" (°N) as covariates."""
    regions, latitudes = np.loadtxt(
        FILES / "canadian_stations.csv", str, delimiter=",", skiprows=1, usecols=(1, 2), unpack=True
    )
    return replace(canadian_weather(), covariates={"region": regions, "latitude": latitudes.astype(float)})


@cache
@speaking("en")
def growth() -> CurveData:
    """Return the heights of 39 boys and 54 girls at 31 ages; `y` is 1 for a girl and 0 for a boy."""
    values, grid, is_girl, names = _curves("growth")
    return CurveData(
        values,
        grid,
        is_girl,
        tuple(
            _("Girl {number}", number=int(name[-2:])) if girl else _("Boy {number}", number=int(name[-2:]))
            for name, girl in zip(names, is_girl, strict=True)
        ),
        _("Age (years)"),
        _("Height (cm)"),
        _("Sex (boy 0, girl 1)"),
        _("Berkeley growth study"),
        classes=(_("boy"), _("girl")),
    )


@cache
@speaking("en")
def tecator() -> CurveData:
    """Return 193 distinct spectra of meat from a Tecator Infratec analyser; `y` is the percentage of fat.

    The source's 22 repeated rows are left out, and the names are its row numbers. Publications must name
    the instrument and the company: see files/CREDITS.md.
    """
    return CurveData(
        *_curves("tecator"), _("Wavelength (nm)"), _("Absorbance"), _("Fat (%)"), _("Tecator meat spectra")
    )


@cache
@speaking("en")
def gasoline() -> CurveData:
    """Return 60 near-infrared spectra of gasoline; `y` is the octane number (Kalivas, 1997)."""
    return CurveData(
        *_curves("gasoline"),
        _("Wavelength (nm)"),
        _("log(1 / reflectance)"),
        _("Octane number"),
        _("Gasoline spectra"),
    )


@cache
@speaking("en")
def cd4() -> CurveData:
    """Return 1 to 11 CD4 counts for each of 366 men with HIV, in the Multicenter AIDS Cohort Study."""
    table = np.genfromtxt(FILES / "cd4.csv", delimiter=",")[:, 1:]
    return CurveData(
        table[1:],
        table[0],
        grid_label=_("Months since seroconversion"),
        value_label=_("CD4 cells per mm³"),
        title=_("CD4 counts"),
    )


def _points(name: str) -> Floats:
    return np.loadtxt(FILES / f"{name}.csv", delimiter=",", skiprows=1, unpack=True)


def _curves(name: str) -> tuple[Floats, Floats, Floats, tuple[str, ...]]:
    """Return the values, grid, response and names."""
    header, *rows = (line.split(",") for line in (FILES / f"{name}.csv").read_text("utf-8").splitlines())
    numbers = np.array([row[1:] for row in rows], dtype=float)
    return numbers[:, 1:], np.array(header[2:], dtype=float), numbers[:, 0], tuple(row[0] for row in rows)

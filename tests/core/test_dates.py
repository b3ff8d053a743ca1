import datetime as dt
import pickle

import numpy as np
import pandas as pd
import pytest

from fdawidgets import InputError
from fdawidgets.core.dates import as_axis, places_from, start_of

TEXTS = ["2020-03-01", "2020-01-01", "2020-02-01"]
FORMS = {
    **{unit: np.array(TEXTS, "M8[D]").astype(f"M8[{unit}]") for unit in ("M", "D", "s", "ns")},
    "text": TEXTS,
    "dates": [dt.date.fromisoformat(text) for text in TEXTS],
    "series": pd.Series(pd.to_datetime(TEXTS)),
    "zoned": pd.to_datetime(TEXTS, utc=True).tz_convert("America/Bogota"),
    "periods": pd.PeriodIndex(TEXTS, freq="M"),
}


@pytest.mark.parametrize("form", FORMS)
def test_dates_of_any_kind_are_days_since_the_first(form):
    days = as_axis(FORMS[form], "x")
    assert (days.tolist(), start_of(days)) == ([60, 0, 31], np.datetime64("2020-01-01"))
    assert places_from(FORMS[form], "x", np.datetime64("2019-12-31T12")).tolist() == [60.5, 0.5, 31.5]


def test_slices_keep_the_date_and_arithmetic_drops_it():
    days = pickle.loads(pickle.dumps(as_axis(TEXTS, "x")))
    assert start_of(as_axis(days[[0, 2]], "x")) == np.datetime64("2020-01-01")
    assert places_from(days, "x", np.datetime64("2020-01-02")).tolist() == [59, -1, 30]
    assert start_of(2 * days) is None
    assert type(days.max()) is np.float64


def test_durations_single_dates_and_faults():
    assert as_axis(pd.to_timedelta(["12h", "2D"]), "x").tolist() == [0.5, 2]
    assert places_from(pd.Timestamp("2020-01-03"), "x", np.datetime64("2020-01-01")) == 2
    with pytest.raises(InputError, match="not given by date"):
        places_from(TEXTS, "x", None)
    with pytest.raises(InputError, match=r"x\[1\]"):
        as_axis(np.array(["2020-01-01", "NaT"], "M8[D]"), "x")

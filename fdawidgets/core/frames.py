"""Results as DataFrames, without loading pandas until one is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame


def table(columns: Mapping[str, Any]) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(dict(columns))

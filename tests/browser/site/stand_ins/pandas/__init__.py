"""A stand-in for pandas, which PyPI lacks for Pyodide. bqplot needs only these names."""


class DataFrame:
    pass


class Series:
    pass


class Timestamp:
    pass

"""The special functions that the widgets call, slowly and to about ten digits."""

import math

import numpy as np


def _log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _betainc(a, b, x):
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _betainc(b, a, 1 - x)
    term, total, n = 1.0, 1.0, 0
    while term > 1e-14 * total:
        term *= x * (a + b + n) / (a + 1 + n)
        total, n = total + term, n + 1
    return total / a * math.exp(a * math.log(x) + b * math.log1p(-x) - _log_beta(a, b))


def _stdtr(df, t):
    tail = _betainc(df / 2, 0.5, df / (df + t * t)) / 2
    return 1 - tail if t > 0 else tail


def _stdtrit(df, p):
    low, high = -1e3, 1e3
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if _stdtr(df, middle) < p else (low, middle)
    return low


def _ufunc(function):
    return lambda *values: np.vectorize(function, otypes=[float])(*values)[()]


beta = _ufunc(lambda a, b: math.exp(_log_beta(a, b)))
betainc = _ufunc(_betainc)
betaincc = _ufunc(lambda a, b, x: _betainc(b, a, 1 - x))
fdtrc = _ufunc(lambda m, n, f: _betainc(n / 2, m / 2, n / (n + m * f)))
stdtr = _ufunc(_stdtr)
stdtrit = _ufunc(_stdtrit)
xlog1py = _ufunc(lambda x, y: 0.0 if x == 0 else x * math.log1p(y) if y > -1 else -math.inf)

"""A stand-in for SciPy, which PyPI lacks for Pyodide.

Like the real one, it needs another package and compiled code, so the tests see those loaded on demand too.
"""

import contourpy

from scipy import special

__all__ = ["contourpy", "special"]

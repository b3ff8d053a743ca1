"""The two problems that the widgets' models import from here."""

from fdawidgets.compute.regression.on_components import ComponentProblem
from fdawidgets.compute.regression.penalized import PenalizedProblem

__all__ = ["ComponentProblem", "PenalizedProblem"]

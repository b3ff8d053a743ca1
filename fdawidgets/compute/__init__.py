"""The mathematics: arrays in, frozen results out."""
from fdawidgets.compute.waves import Waves as Waves
from fdawidgets.compute.waves import cut_waves as cut_waves
from fdawidgets.compute.averaging import AveragedSpline as AveragedSpline
from fdawidgets.compute.knots import KNOT_METHODS as KNOT_METHODS
from fdawidgets.compute.knots import KnotSearch as KnotSearch
from fdawidgets.compute.knots import KnotSelection as KnotSelection
from fdawidgets.compute.knots import KnotStep as KnotStep
from fdawidgets.compute.knots import select_knots as select_knots
from fdawidgets.compute.knots import steps_frame as steps_frame
from fdawidgets.compute.knots import stopping_step as stopping_step
from fdawidgets.compute.splines import SplineFit as SplineFit
from fdawidgets.compute.splines import fit_spline as fit_spline
from fdawidgets.compute.splines import fixed_knots as fixed_knots

"""Error and coverage of the fits of points against known curves, beside mgcv."""

"""Error of the knot searches against known curves, beside the fixed rule and mgcv."""

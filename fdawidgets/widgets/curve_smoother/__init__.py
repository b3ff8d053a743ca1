"""The CurveSmoother's view, panels and readout."""

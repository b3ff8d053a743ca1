"""The SphereSampler's view, panels and readout."""

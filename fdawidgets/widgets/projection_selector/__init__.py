"""The ProjectionSelector's view, panels and readout."""

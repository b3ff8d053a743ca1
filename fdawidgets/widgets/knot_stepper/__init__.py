"""The KnotStepper's view, panels and readout."""

"""The RegressionExplorer's view, panels and readout."""

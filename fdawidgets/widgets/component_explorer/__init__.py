"""The ComponentExplorer's view, panels and readout."""

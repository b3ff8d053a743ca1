"""The GroupExplorer: its view, its panels, and what can be taken away."""

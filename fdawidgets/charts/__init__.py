"""Charts as plain descriptions, from which both the widgets and matplotlib draw."""

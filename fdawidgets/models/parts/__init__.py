"""What models are built from. Each part brings the settings, stages and actions of one concern."""

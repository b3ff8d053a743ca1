"""What every layer uses: checks of input, progress, and text for people."""

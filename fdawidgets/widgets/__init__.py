"""What each widget looks like."""

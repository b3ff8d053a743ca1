"""The pictures of each widget."""

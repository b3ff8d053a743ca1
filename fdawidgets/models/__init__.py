"""What each widget knows and can do, apart from any toolkit."""

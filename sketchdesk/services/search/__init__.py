"""Running searches."""

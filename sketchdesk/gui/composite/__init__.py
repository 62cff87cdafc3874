"""The Composite page."""

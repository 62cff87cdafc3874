"""Accuracy on a user's own data."""

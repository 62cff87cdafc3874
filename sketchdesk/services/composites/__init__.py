"""Composites that a witness builds by choosing among faces."""

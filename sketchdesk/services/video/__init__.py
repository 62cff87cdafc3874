"""Faces from video."""

"""Importing photos and tables into the gallery."""

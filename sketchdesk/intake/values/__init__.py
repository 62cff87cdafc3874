"""Dates, measures, colours and marks, as people type them."""

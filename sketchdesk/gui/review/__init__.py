"""Sifting and comparing one shortlist, from the workspace or from a review file."""

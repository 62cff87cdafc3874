"""Cases and their reviews."""

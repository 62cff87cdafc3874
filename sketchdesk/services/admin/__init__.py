"""Backups, checks and expungement."""

"""Viewing and editing the enrolled people."""

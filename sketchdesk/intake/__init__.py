"""Folders, tables and NIST files to records."""

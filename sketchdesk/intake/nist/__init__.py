"""ANSI/NIST-ITL transactions."""

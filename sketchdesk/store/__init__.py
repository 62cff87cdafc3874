"""SQLite, template files, originals and the audit log."""

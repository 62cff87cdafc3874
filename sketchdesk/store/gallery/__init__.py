"""People, their photos, and where each detail came from."""

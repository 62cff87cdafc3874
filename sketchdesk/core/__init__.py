"""Records, errors and progress reporting, shared by every layer."""

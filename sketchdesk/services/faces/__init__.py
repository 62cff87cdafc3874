"""From image files to faces, for probes and references alike."""

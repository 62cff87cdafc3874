"""From templates to comparable scores."""

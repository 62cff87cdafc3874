"""Templates, added networks and trained models."""

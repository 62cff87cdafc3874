"""Face models: an aligned face in, a template out."""

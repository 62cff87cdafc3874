"""Features, matchers and fusion: arrays in, arrays out."""

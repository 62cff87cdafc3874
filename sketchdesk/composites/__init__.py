"""Faces of nobody, made from a gallery and steered by a witness: arrays in, arrays out."""

"""Decoding images, finding faces and aligning them."""

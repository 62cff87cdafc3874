"""What is measured on an aligned face."""

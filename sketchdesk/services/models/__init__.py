"""A workspace's models, kept in step with its gallery."""

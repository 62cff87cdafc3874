"""Finding and opening the files of an import."""

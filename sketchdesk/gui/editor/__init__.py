"""The crop panel: corrections to how one image is read."""

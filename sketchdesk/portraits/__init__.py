"""Photos and sketches of people who do not exist, for the demo and the tests."""

from sketchdesk.portraits.studio import Portrait, photo, sketch

__all__ = ["Portrait", "photo", "sketch"]

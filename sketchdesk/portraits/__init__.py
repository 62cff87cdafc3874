"""Photos and sketches of people who do not exist, for the demo and the tests."""

from sketchdesk.portraits.studio import Portrait, photo, sex_and_age, sketch

__all__ = ["Portrait", "photo", "sex_and_age", "sketch"]

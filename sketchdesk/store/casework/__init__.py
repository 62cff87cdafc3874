"""Cases, people sought, frozen runs and reviews."""

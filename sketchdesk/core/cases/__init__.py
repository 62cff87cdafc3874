"""Records of casework: cases, frozen runs, reviews, and what an export may show."""

"""Records of the gallery: people, their details, filters, and receipts of expungements."""

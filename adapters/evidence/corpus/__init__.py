"""A user's own text, and its index."""

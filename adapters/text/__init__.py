"""Names and running text as words."""

"""The one path from names or pairs to links, which `similar`, `genes` and `relate` share."""

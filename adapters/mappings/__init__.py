"""The formats in which mappings are exchanged, and the decisions of a review."""

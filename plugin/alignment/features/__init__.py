"""The pair features that the ranker weighs."""

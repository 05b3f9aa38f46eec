"""Finding the pairs of entities that are worth comparing."""

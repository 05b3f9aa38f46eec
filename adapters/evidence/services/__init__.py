"""Search services that give hit counts."""

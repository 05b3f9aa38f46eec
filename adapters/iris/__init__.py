"""The IRIs of standard vocabularies and of our links, and their short forms."""

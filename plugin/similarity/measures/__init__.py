"""The measures of similarity between terms."""

"""The evidence of relatedness that text gives."""

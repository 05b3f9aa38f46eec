"""The evidence of relatedness that pictures give."""

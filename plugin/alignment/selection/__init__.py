"""Choosing mappings among scored candidates."""

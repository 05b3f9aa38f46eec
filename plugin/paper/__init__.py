"""Gao and Lan's method, which learns one number for each vertex."""

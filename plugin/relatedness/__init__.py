"""Relatedness of concepts from Google distance and KL distance."""

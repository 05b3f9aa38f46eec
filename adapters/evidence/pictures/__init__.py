"""Pictures of concepts, and the file of their visual models."""

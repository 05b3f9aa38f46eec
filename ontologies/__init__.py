"""The bundled example ontologies."""

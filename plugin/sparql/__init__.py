"""ontorank inside rdflib: functions for its queries, and parsers for OBO and SSSOM."""

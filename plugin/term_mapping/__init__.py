"""Mapping typed texts, such as a column of a spreadsheet, to the terms of an ontology."""

"""Training the ranker on reference alignments, and on ontologies aligned with themselves."""

"""The web servers: the review's page, MELT's matcher and the SPARQL endpoint."""

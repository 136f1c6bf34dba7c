"""SemUM: weighted, explained interest profiles in RDF."""

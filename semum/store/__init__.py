"""Snapshots of the RDF store, the IRIs it mints, and the loader of its queries."""

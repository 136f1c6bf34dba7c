"""Background knowledge, and what is derived from it."""

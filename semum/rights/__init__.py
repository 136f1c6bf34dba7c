"""A person's control over their own data: choices, export, withdrawal and erasure."""

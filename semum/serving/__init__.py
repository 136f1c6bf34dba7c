"""What a long-running process adds to the facade, whatever its interface."""

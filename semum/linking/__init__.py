"""From words to concepts."""

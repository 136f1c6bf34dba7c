"""From profiles to ranked items, with reasons."""

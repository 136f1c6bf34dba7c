"""Puts validated records into a draft."""

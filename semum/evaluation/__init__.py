"""Measuring strategies against what people went on to do."""

"""The signals that `auto` blends. Each is a small module behind the interface in `base.py`."""

"""The HTTP interface: parse, check who is asking, call the facade, present."""

from semum.web.factory import create_app

__all__ = ["create_app"]

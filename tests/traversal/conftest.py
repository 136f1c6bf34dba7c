"""The questions are also asked over HTTP."""

from tests.web.conftest import client_of

__all__ = ["client_of"]

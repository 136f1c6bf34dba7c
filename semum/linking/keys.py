"""When two spellings are the same keyword."""

from unicodedata import normalize


def fold(keyword: str) -> str:
    """The keyword's key: after NFKC, case folding and collapsing spaces."""
    return " ".join(normalize("NFKC", normalize("NFKC", keyword).casefold()).split())

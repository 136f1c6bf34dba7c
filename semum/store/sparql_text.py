"""What must be known of a user's query before it runs, which Oxigraph does not tell."""

import re
from string import ascii_lowercase

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from semum.errors import BadOption
from semum.store.vocabulary import PREFIXES

UPDATES_REFUSED = (
    "Updates are refused, so that nothing gets past the shapes. Send the data to /import, or use `semum import`."
)

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD"}
_PREDECLARED = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in PREFIXES.items())
_FORMS = ("SELECT", "CONSTRUCT", "ASK", "DESCRIBE")
_TOKEN = re.compile(
    r"""\#[^\r\n]*
      | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?''' | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | <[^<>"{}|^`\s]*>
      | (?:\\.|[^\s\#"'<>{}()\[\],;*/])+
    """,
    re.VERBOSE | re.DOTALL,
)


def syntax_error(query: str, error: SyntaxError) -> BadOption:
    if _UPDATES.intersection(map(str.upper, _words(query))):
        return BadOption(UPDATES_REFUSED)
    return BadOption(f"The query is not valid SPARQL: {error}")


def refuse_service(query: str, base: str) -> None:
    """With the word respelled everywhere, a query still parses unless the word was the keyword."""
    lower = query.lower()
    if "service" not in lower:
        return
    # An unused spelling, so that no two names become one.
    letter = next((letter for letter in ascii_lowercase if f"servic{letter}" not in lower), None)
    if not letter:
        raise BadOption("The query could not be checked for SERVICE. Rename its terms that start with 'servic'.")
    respelled = re.sub("(?ai)(servic)(e)", lambda word: word[1] + (letter if word[2] == "e" else letter.upper()), query)
    try:
        pyoxigraph.Store().query(respelled, base_iri=base, prefixes=PREFIXES)
    except SyntaxError as error:
        if any(word.upper().startswith("SERVICE") for word in _words(query)):
            raise BadOption("SERVICE is refused: a query never makes the store fetch anything.") from None
        raise syntax_error(query, error) from None
    except RuntimeError:
        pass  # it parsed, but lacks our functions


def dataset_clauses(query: str, base: str) -> tuple[list[NamedNode], list[NamedNode]]:
    """The graphs after FROM, and those after FROM NAMED."""
    default: list[NamedNode] = []
    named: list[NamedNode] = []
    if "from" not in query.lower():
        return default, named
    words = _words(query)
    keywords = [word.upper() for word in words]
    prologue = " ".join(words[: next((n for n, word in enumerate(keywords) if word.partition("?")[0] in _FORMS), 0)])
    for position, keyword in enumerate(keywords[:-1]):
        if keyword == "FROM":
            is_named = keywords[position + 1] == "NAMED"
            name = "".join(words[position + 1 + is_named : position + 2 + is_named])
            (named if is_named else default).append(_resolved(name, prologue, base))
    return default, named


def _resolved(name: str, prologue: str, base: str) -> NamedNode:
    """The IRI that `<relative>` or `prefixed:name` stands for. Turtle has the same prologue and names."""
    try:
        quad: Quad = next(parse(f"{_PREDECLARED} {prologue} [] {name} [] .", RdfFormat.TURTLE, base_iri=base))
    except SyntaxError as error:
        raise BadOption(f"The query is not valid SPARQL: FROM needs an IRI: {error.msg}") from None
    return quad.predicate


def _words(query: str) -> list[str]:
    return [word for word in _TOKEN.findall(query) if not word.startswith("#")]

"""Oxigraph's terms as rdflib's. Importing this is slow, so do it only where rdflib is needed."""

import logging
from collections.abc import Iterable

import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semum.errors import SemumError
from semum.store.vocabulary import PREFIXES, XSD, Term

# rdflib logs a traceback for each ill-typed literal. The shapes report those, with a fix.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def to_rdflib(term: Term) -> rdflib.term.Identifier:
    match term:
        case NamedNode():
            return rdflib.URIRef(term.value)
        case BlankNode():
            return rdflib.BNode(term.value)
        case Literal():
            datatype = None if term.language or term.datatype == XSD.string else term.datatype.value
            return rdflib.Literal(term.value, term.language, datatype, normalize=False)
    raise SemumError(f"RDF 1.2 triple terms are not supported: {str(term)[:200]}")


def to_graph(triples: Iterable[Triple]) -> rdflib.Graph:
    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    for subject, predicate, value in triples:
        graph.add((to_rdflib(subject), to_rdflib(predicate), to_rdflib(value)))
    return graph

import owlrl
from rdflib import OWL, Literal, URIRef

from semum.store import ontology
from semum.store.bridge import to_graph


def test_the_closure_has_all_that_the_full_rules_entail_about_our_terms():
    graph = to_graph(ontology.asserted())
    graph -= [triple for triple in graph if isinstance(triple[2], Literal)]
    terms = {term for term in graph.subjects() if isinstance(term, URIRef)}
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    entailed = {(s, p, o) for s, p, o in graph if s in terms and isinstance(o, URIRef) and o not in (s, OWL.Thing)}
    assert entailed <= set(to_graph(ontology.closure()))

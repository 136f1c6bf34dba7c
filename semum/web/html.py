"""Pages: Jinja templates, which escape all text."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from flask import Response, g, render_template, request
from pyoxigraph import NamedNode, Triple

from semum.store.vocabulary import RDFS, SU, shorten
from semum.web.guard import service


def page(template: str, **context: Any) -> Response:
    """Templates also get the `caller`, and `href(iri)`."""
    caller = g.get("caller", service().anonymous)
    text = render_template(template, caller=caller, href=partial(href, service().base), **context)
    return Response(text, mimetype="text/html")


def see_other(url: str) -> Response:
    """The answer to a form."""
    return Response(status=303, headers={"Location": url})


def href(base: str, iri: str) -> str | None:
    """Where a link to an IRI leads: our own stay on this server, whatever its port. Only http(s) gets a link."""
    if iri.startswith(base):
        return f"{request.script_root}/{iri.removeprefix(base).lstrip('/')}"
    if iri.startswith(SU.iri):
        return f"{request.script_root}/ontology#{iri.removeprefix(SU.iri)}"
    return iri if iri.lower().startswith(("http://", "https://")) else None


def resource_page(triples: Iterable[Triple]) -> Response:
    """A table of properties for each subject. Of a topic, only its label is shown, in the links to it."""
    ordered = sorted(set(triples), key=lambda triple: (str(triple.subject).rstrip(">"), str(triple)))
    labels = {subject: value.value for subject, name, value in ordered if name == RDFS.label}
    base, mentioned = service().base, {value for _, _, value in ordered}
    subjects: dict[Any, list[Any]] = defaultdict(list)

    def shown(term: Any) -> tuple[str, str | None]:
        if not isinstance(term, NamedNode):
            return getattr(term, "value", str(term)), None
        return labels.get(term) or shorten(term.value).removeprefix(base) or base, href(base, term.value)

    for subject, name, value in ordered:
        if name != RDFS.label or subject not in mentioned:
            subjects[subject].append((shown(name), shown(value)))
    sections = [(subject.value.partition("#")[2], shown(subject), rows) for subject, rows in subjects.items()]
    return page("resource.html", sections=sections)

"""Linked Data: the documents behind the store's IRIs."""

from urllib.parse import quote

from flask import Response, request
from pyoxigraph import Triple

from semum.access.caller import Caller
from semum.app import Semum
from semum.ingest.shapes import shape_triples
from semum.linked_data.resources import describe
from semum.linked_data.service import dataset_description
from semum.serving.service import Service
from semum.store.ontology import asserted
from semum.web.formats import DOCUMENTS, document
from semum.web.routing import Allow, route


@route("GET /", Allow.READER, gives=DOCUMENTS, lenient=True)
def home(service: Service, caller: Caller, format: str | None = None) -> Response:
    """The store, which its base names."""
    return void(service, caller, format)


@route("GET /.well-known/void", Allow.ALL, gives=DOCUMENTS, lenient=True)
def void(service: Service, caller: Caller, format: str | None = None) -> Response:
    """The store in VoID, with the counts of what the caller may see."""
    return document(lambda: dataset_description(service.base, service.counts(caller)), format)


@route("GET /ontology", Allow.ALL, gives=DOCUMENTS, lenient=True)
def ontology(format: str | None = None) -> Response:
    """The `su:` vocabulary."""
    return document(asserted, format)


@route("GET /shapes", Allow.ALL, gives=DOCUMENTS, lenient=True)
def shapes(format: str | None = None) -> Response:
    """The SHACL shapes that imports must satisfy."""
    return document(shape_triples, format)


@route("GET /users/<user>", Allow.READER, gives=DOCUMENTS, lenient=True)
def person(semum: Semum, caller: Caller, user: str, format: str | None = None) -> Response:
    """A person's stored profile: interests, labels and weights."""
    return document(lambda: described(semum, caller), format)


@route("GET /<path:path>", Allow.READER, lenient=True)
def resource(semum: Semum, caller: Caller, path: str, format: str | None = None) -> Response:
    """Any other IRI that the store mints."""
    return document(lambda: described(semum, caller), format)


def described(semum: Semum, caller: Caller) -> list[Triple]:
    """The document at the request's own path."""
    segments = quote(request.path.removeprefix("/"), safe="/%").split("/")
    with semum.view(caller) as view:
        return describe(view, "/".join(each if each.strip(".") else each.replace(".", "%2E") for each in segments))

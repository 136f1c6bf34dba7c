"""A real server on loopback, with real clients."""

import json
import re
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urldefrag, urlsplit

import pytest
from rdflib import FOAF, Graph, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, XML, SPARQLWrapper

from semum import Semum

HITCHCOCK = URIRef("http://dbpedia.org/resource/Alfred_Hitchcock")


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    """`semum demo`, in which Grace has published."""
    folder = tmp_path_factory.mktemp("temporary")
    with serving("demo", TMPDIR=str(folder)) as server:
        server.store = Semum(next(folder.glob("semum-demo-*")))
        yield server
    assert server.process.returncode == 0
    assert not list(Path(folder).glob("semum-demo-*"))


def send(server, method, url, body=None, token=None, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    connection.request(
        method, "/" + url.removeprefix(server.url), body, {k.replace("_", "-"): v for k, v in headers.items()}
    )
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_rdflib_reads_a_published_profile_by_its_url(server):
    person = URIRef(f"{server.url}users/grace#me")
    assert (person, FOAF.topic_interest, HITCHCOCK) in Graph().parse(person)


def test_rdflibs_sparql_store(server):
    graph = Graph(SPARQLStore(f"{server.url}sparql"))
    assert list(graph.subjects(FOAF.topic_interest, HITCHCOCK)) == [URIRef(f"{server.url}users/grace#me")]
    private = Graph(SPARQLStore(f"{server.url}sparql", auth=("", server.token)), f"{server.url}users/tippi")
    assert list(private.objects(None, FOAF.primaryTopic)) == [URIRef(f"{server.url}users/tippi#me")]


@pytest.mark.parametrize("method", ["GET", POST])
def test_sparqlwrapper(server, method):
    client = SPARQLWrapper(f"{server.url}sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setCredentials("admin", server.token)
    client.setQuery("SELECT ?person { ?person a foaf:Person }")
    assert len(client.queryAndConvert()["results"]["bindings"]) == len(server.store.people())
    client.setReturnFormat(XML)
    client.setQuery("CONSTRUCT WHERE { <users/grace#me> foaf:topic_interest ?topic }")
    assert (None, FOAF.topic_interest, HITCHCOCK) in client.queryAndConvert()


def test_a_crawl_from_a_published_profile_finds_no_dead_iri(server):
    assert len(crawl(server, f"{server.url}users/grace", None)) > 90


def test_a_crawl_by_an_owner_finds_no_dead_iri(server):
    table = "user,item,topic,keyword,weather\nnew/one,marnie,,zorp,rainy\nnew/one,unlisted,dbr:Jazz,,\n"
    token = server.store.create_token("new/one")
    assert send(server, "POST", "import", table, token, Content_Type="text/csv")[0] == 200
    found = crawl(server, f"{server.url}users/new%2Fone", token)
    kinds = {url.removeprefix(server.url).partition("/")[0] for url in found}
    assert kinds == {"users", "items", "sources", "activities", "concepts", "contexts", "links"}


def crawl(server, start, token):
    seen, waiting = set(), {start}
    while waiting:
        seen.add(url := waiting.pop())
        status, text = send(server, "GET", url, token=token, Accept="application/n-triples")
        assert status == 200, url
        waiting |= {urldefrag(iri).url for iri in re.findall("<([^>]*)>", text) if iri.startswith(server.url)} - seen
    return seen


def test_the_commands_writes_are_served_at_once(server, cli):
    assert send(server, "GET", "users/bea")[0] == 404
    cli(server.store, "publish", "bea")
    assert send(server, "GET", "users/bea")[0] == 200
    cli(server.store, "unpublish", "bea")
    assert send(server, "GET", "users/bea")[0] == 404


def test_tokens_never_reach_the_log(server):
    assert send(server, "GET", f"login?token={server.token}")[0] == 303
    assert send(server, "GET", "users/x%0A%1B", token=server.token)[0] == 404
    log = server.log.read_text()
    assert "GET /login 303" in log
    assert "GET /users/x%0A%1B 404" in log
    assert server.token not in log


def test_an_oversized_upload_is_refused_before_it_is_sent(server):
    status, text = send(server, "POST", "import", token=server.token, Content_Length=str(2**40))
    assert status == 413
    assert "server.upload_bytes" in json.loads(text)["detail"]


def test_a_first_start_makes_the_store_and_prints_a_login_url(serving, tmp_path):
    with serving("--store", tmp_path, "serve", SEMUM_TOKEN="") as server:
        login = next(line for line in server.process.stdout if "token=" in line).strip()
        assert send(server, "GET", login)[0] == 303
        assert Semum(tmp_path).status().base == server.url
    assert login.partition("=")[2] not in server.log.read_text()


def test_making_the_app_opens_nothing_so_that_a_wsgi_server_may_fork(semum, client_of):
    client = client_of(semum)
    assert not semum.store.exists
    assert client.get("/health").json == {"status": "ok"}

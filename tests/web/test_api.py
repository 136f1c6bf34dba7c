import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from semum import bundle
from semum.web.routing import PATH_PARAMETER, all_routes


@pytest.fixture(scope="module")
def admin(demo, client_of):
    return client_of(demo)


def test_the_profile_is_the_commands_json(admin, cli, demo):
    options = {"at": "2025-03-01", "decay": "ahmed", "extend": "class,category", "context": "rainy", "limit": "5"}
    printed = cli(
        demo, "profile", "grace", "--format", "json", *(f"--{name}={value}" for name, value in options.items())
    )
    assert admin.get("/api/users/grace/profile", query_string=options).json == json.loads(printed.stdout)


def test_a_published_profile_is_the_stored_part_of_the_owners(admin, demo, client_of):
    own = [
        each for each in admin.get("/api/users/grace/profile").json["interests"] if "/concepts/" not in each["topic"]
    ]
    published = client_of(demo, None, public=True).get("/api/users/grace/profile?limit=3").json["interests"]
    assert published == [{**each, "weight": pytest.approx(each["weight"], rel=1e-3)} for each in own[:3]]


def test_why_takes_a_label(admin):
    answer = admin.get("/api/users/grace/why?topic=Alfred+Hitchcock&limit=2").json
    assert (answer["topic"], len(answer["evidence"])) == ("http://dbpedia.org/resource/Alfred_Hitchcock", 2)


def test_recommendations_among_candidates(admin):
    path = "/api/users/grace/recommendations?strategy=cosine"
    answer = admin.post(path, json={"candidates": ["marnie", "unheard-of"]}).json
    assert answer["unknown_candidates"] == ["unheard-of"]
    assert "unknown_candidates" not in admin.get(path).json
    [found] = answer["recommendations"]
    assert (found["item"], found["because"][0]["label"]) == ("marnie", "Alfred Hitchcock")
    [bare] = admin.get(f"{path}&candidates=marnie&explain=false").json["recommendations"]
    assert list(bare) == ["item", "label", "score"]
    assert admin.post(path, json={"candidates": []}).json["recommendations"] == []


def test_candidates_may_be_numbers_as_in_a_json_table(semum, client_of):
    admin = client_of(semum)
    admin.post("/import", json=[{"item": id, "label": "A record", "topic": "dbr:Jazz"} for id in (7, "007", 8)])
    admin.post("/import", json={"user": "ann", "topic": "dbr:Jazz"})
    path = "/api/users/ann/recommendations?strategy=cosine&weighting=cf"
    assert [each["item"] for each in admin.post(path, json={"candidates": [7]}).json["recommendations"]] == ["7"]
    assert [each["item"] for each in admin.get(f"{path}&candidates=007").json["recommendations"]] == ["007"]


def test_a_removed_item_is_no_longer_recommended(demo_copy, client_of):
    admin = client_of(demo_copy)
    assert admin.delete("/api/items/marnie").status_code == 204
    assert admin.get("/api/users/grace/recommendations?candidates=marnie").json["recommendations"] == []
    assert admin.delete("/api/items/marnie").status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "/api/users/grace/profile?decai=none", None, 400, "Did you mean 'decay'"),
        ("GET", "/api/users/grace/profile?decay=../weight/cf", None, 400, "is not one of"),
        ("GET", "/api/users/grace/profile?limit=-1", None, 400, "`limit`"),
        ("GET", "/api/users/grace/profile?at=soon", None, 400, "no time"),
        ("GET", "/api/users/grace/why", None, 400, "`topic`"),
        ("GET", "/api/users/grac/profile", None, 404, "Did you mean 'grace'"),
        ("GET", "/nowhere", None, 404, "nothing at"),
        ("GET", "/api/users/grace/rerank", None, 405, "not allowed"),
        ("POST", "/api/users/grace/recomendations", None, 404, "not found"),
        ("PUT", "/sparql", None, 405, "not allowed"),
        ("POST", "/api/users/grace/recommendations", '["marnie"]', 400, "JSON object"),
        ("POST", "/api/users/grace/recommendations", '{"candidates": "marnie"}', 400, "`candidates`"),
        ("POST", "/api/users/grace/recommendations", '{"a":' + "[" * 100_000, 400, "JSON object"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_errors_have_one_shape(admin, method, path, body, status, words):
    response = admin.open(path, method=method, data=body, content_type="application/json")
    assert (response.status_code, response.mimetype) == (status, "application/problem+json")
    assert list(response.json) == ["type", "title", "status", "detail"]
    assert words in response.json["detail"]


def test_every_route_of_the_api_is_in_the_docs(admin):
    docs = "".join(page.read_text() for page in (bundle.QUERIES.parent / "docs").glob("*.md"))
    described = admin.get("/openapi.json").json["paths"]
    paths = [route.path for route in all_routes() if PATH_PARAMETER.sub(r"{\1}", route.path) in described]
    assert [path for path in paths if PATH_PARAMETER.sub("{id}", path) not in docs] == []


def test_schemathesis_finds_no_server_error_and_no_answer_off_its_schema(demo_copy, client_of):
    app = client_of(demo_copy).application
    schema = schemathesis.openapi.from_wsgi("/openapi.json", app)
    schema.validate()

    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(), st.booleans())
        def probe(case, known):
            if known and "user" in (case.path_parameters or {}):
                case.path_parameters["user"] = "grace"
            headers = {"Authorization": "Bearer the-admin"}
            case.call_and_validate(headers=headers, checks=[not_a_server_error, response_schema_conformance])

        probe()

"""The cookbook's queries answer on the demo world, and the manual shows them as they are."""

from pathlib import Path

from semum import Activity

MANUAL = Path(__file__).parents[2] / "docs" / "cookbook.md"


def test_every_query_has_answers_when_pasted_into_the_endpoint(demo_copy, client_of):
    demo_copy.import_data([Activity("grace", keywords=("zzyzx",))])
    client = client_of(demo_copy)
    recipes = client.get("/api/cookbook").json
    assert len(recipes) >= 15
    for recipe in recipes:
        accept = {"Accept": "text/csv, application/n-triples"}
        response = client.post("/sparql", data={"query": recipe["query"]}, headers=accept)
        assert response.status_code == 200, recipe["name"]
        assert len(response.text.splitlines()) > 1, recipe["name"]


def test_the_manual_shows_the_same_queries(demo):
    _, *sections = MANUAL.read_text(encoding="utf-8").split("\n## ")
    expected = [f"{each.title} {each.description} ```sparql {each.query} ```" for each in demo.cookbook()]
    assert [section.split() for section in sections] == [text.split() for text in expected]

"""The cookbook's queries answer on the demo world."""

from semum import Activity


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

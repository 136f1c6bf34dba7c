import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from semum import Activity, BadOption, Follow, Item, SemumError
from semum.store.names import Names, last_part

HERE, THERE = Names(), Names("https://example.org/semum")


@given(st.text(min_size=1) | st.text("ab/#%.2F ", min_size=1).map("https://example.com/".__add__))
@example("..")
@example("http://localhost:8000/users/grace#me")
@example("https://w3id.org/semum#registry")
def test_every_id_comes_back_from_its_iri_here_and_after_a_move(id):
    for mint in Names.person, Names.item, Names.source:
        iri = mint(HERE, id).value
        assert HERE.id_of(iri) == id
        assert HERE.moved(iri, THERE) == mint(THERE, id).value
        assert iri != id or not HERE.is_ours(iri)


def test_a_web_iri_is_used_as_it_is():
    assert HERE.item("https://example.com/a?b=c").value == "https://example.com/a?b=c"
    assert HERE.person("Ann Lee/2").value == "http://localhost:8000/users/Ann%20Lee%2F2#me"


@pytest.mark.parametrize("base", ["example.org", "ftp://example.org/", "https://example.org/#", "https://a b/"])
def test_a_base_is_a_plain_url(base):
    with pytest.raises(BadOption):
        Names(base)


def test_concepts_without_labels_are_named_after_their_iris():
    assert last_part("http://dbpedia.org/resource/AC/DC") == "AC/DC"
    assert last_part("http://dbpedia.org/resource/Category:Film_noir") == "Film noir"
    assert last_part("http://example.org/terms#Bj%C3%B6rk") == "Björk"


def test_moving_the_base_keeps_everything(semum):
    records = [Item("a b", keywords=("knots",)), Activity("ann", keywords=("Knots",)), Follow("ann", "bob")]
    semum.import_data(records)
    semum.init("https://example.org/semum")
    assert not semum.query(
        "ASK { GRAPH ?g { ?s ?p ?o } FILTER CONTAINS(CONCAT(STR(?g), STR(?s), STR(?o)), 'localhost') }"
    )
    assert semum.query("ASK { <https://example.org/semum/users/ann#me> sioc:follows <users/bob#me> }")
    assert [each.item for each in semum.recommend("ann", "cosine")] == ["a b"]
    assert semum.import_data(records).unchanged == 3


def test_a_move_never_makes_two_things_one(semum):
    semum.import_data([Item("1"), Item("https://shop.example/items/1")])
    with pytest.raises(SemumError, match="Choose another base"):
        semum.init("https://shop.example/")
